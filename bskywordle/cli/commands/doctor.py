"""`bskywordle doctor`."""

from dataclasses import asdict

import typer

from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.spreadsheets import printable

EXAMPLES = """Examples:

bskywordle doctor

It exits with the code that solve would."""

_MARKS = {True: "ok", False: "FAILED", None: "-"}


def doctor(as_json: JsonFlag = False) -> None:
    """Try each thing that a solve needs, and say what is wrong. It shows no word and no secret."""
    from bskywordle.jobs.doctor import check_up

    checkup = check_up()
    if as_json:
        print_json(asdict(checkup))
    else:
        print(checkup.version)
        for name, finding in checkup.checks.items():
            print(printable(f"{name:<10} {_MARKS[finding.ok]:<6} {finding.message}"))
        print("Mend what failed first." if checkup.exit_code else "A solve can run.")
    raise typer.Exit(checkup.exit_code)
