"""`python -m benchmarks.rebuild CORPUS --into FOLDER`."""

import argparse
import sys
from pathlib import Path

from benchmarks.rebuild.shipped import rebuild
from bskywordle.cli.terminal import show_progress
from bskywordle.cli.views.backtest import show_backtests
from bskywordle.errors import BskywordleError

parser = argparse.ArgumentParser(description="Build the shipped model, and measure it.")
parser.add_argument("corpus", type=Path, help="the corpus's folder")
parser.add_argument("--into", type=Path, required=True, help="where to write the model")
arguments = parser.parse_args()
show_progress()
try:
    show_backtests([rebuild(arguments.corpus, arguments.into)])
except (BskywordleError, OSError) as error:
    sys.exit(str(error))
