"""Runs the command line as `python -m bskywordle`."""

from bskywordle.cli.app import main

main()
