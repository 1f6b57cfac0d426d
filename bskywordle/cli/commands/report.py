"""`bskywordle report`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bskywordle.cli.job_options import Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, console, print_json, table
from bskywordle.errors import InputError
from bskywordle.spreadsheets import printable

if TYPE_CHECKING:
    from bskywordle.jobs.report import Report

EXAMPLES = """Examples:

bskywordle report

bskywordle report yesterday --json

bskywordle report 1575 --group Family"""


def report(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[N | DATE]",
            help="A number, a date, today or yesterday. By default, the latest solved day.",
        ),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="Report on this chat, not the public crowd.")
    ] = None,
    spoil: Annotated[
        bool, typer.Option("--spoil", help="Show the words even if the puzzle is still live.")
    ] = False,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Show how hard a day was, and which words its crowd probably tried."""
    from bskywordle.jobs.report import asked_report
    from bskywordle.jobs.spoilers import Spoilers
    from bskywordle.store import open_store

    puzzle, *more = named_puzzles(target, timezone) if target else [None]
    if more:
        raise InputError("A report is of one day. For many, run `bskywordle export record`.")
    with open_store() as store:
        found = asked_report(store, puzzle, group, Spoilers(hide_live=not spoil))
    if as_json:
        print_json(found.to_dict())
    else:
        _show(found)


def _show(found: "Report") -> None:
    from bskywordle.cli.views.charts import bar_table
    from bskywordle.jobs import report_phrases as phrases

    screen, verdict = console(), phrases.verdict(found)
    parts = phrases.day_name(found), found.date.isoformat(), found.group
    title = ", ".join(filter(None, parts)) + (f": {found.answer.upper()}" if found.answer else "")
    screen.print(printable(title), style="bold")
    screen.print(
        phrases.scores_sentence(found), "", bar_table("Score", "Games", found.scores), "", sep="\n"
    )
    screen.print(
        f"It was {verdict}. " if verdict else "", phrases.difficulty_sentence(found), sep=""
    )
    screen.print(phrases.sureness_sentence(found))
    if trap := phrases.trap_sentence(found):
        screen.print(f"The trap: {trap}")
    for heading, words in (("Wrong guess", found.guesses), ("Opener", found.openers)):
        listed = table(heading, "Played by")
        for each in words:
            listed.add_row(each.word.upper(), f"about {each.share:.0%}")
        if words:
            screen.print("", listed)
    hidden = "People are still playing this one, so its words are hidden. --spoil shows them."
    screen.print(
        f"\n{hidden if found.hidden else phrases.why_no_words(found) or phrases.ESTIMATED}"
    )
