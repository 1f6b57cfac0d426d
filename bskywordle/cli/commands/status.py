"""`bskywordle status`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bskywordle.cli.job_options import Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, console, print_json, table
from bskywordle.phrases import puzzle_list
from bskywordle.spreadsheets import printable

if TYPE_CHECKING:
    from bskywordle.jobs.record import Accuracy
    from bskywordle.jobs.status import Holdings

EXAMPLES = """Examples:

bskywordle status

bskywordle status --json"""


def status(
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Only this chat.")] = None,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what the store holds, how often each record is right, and the gaps. It shows no word."""
    from bskywordle.jobs.status import store_status
    from bskywordle.store import open_store

    [today] = named_puzzles("today", timezone)
    with open_store() as store:
        found = store_status(store, today, group)
    if as_json:
        print_json(asdict(found))
        return
    print(printable(f"Store: {found.store}\nCache: {found.cache}"))
    print(f"Known answers: {found.answers:,}\nKnown regulars: {found.regulars:,}\n")
    parts = {f'"{found.group}"' if found.group else "Public": found.real}
    parts |= {f'"{name}"': part for name, part in found.chats.items()}
    parts["Simulated"] = found.simulated
    shown = {printable(name): _figures(part) for name, part in parts.items() if not part.is_empty}
    if shown:
        summary = table("", *shown)
        for label in _figures(found.real):
            summary.add_row(label, *(figures[label] for figures in shown.values()))
        console().print(summary)
    else:
        print("No shares yet. Run `bskywordle solve`, or `bskywordle import FILE`.")
    if found.empty_days:
        print(f"\nEmpty days, on which nobody posted: {puzzle_list(found.empty_days)}.")
    for advice in found.advice:
        print(f"\n{advice}")


def _figures(part: "Holdings") -> dict[str, str]:
    return {
        "Shares": f"{part.shares:,}",
        "Puzzles with shares": f"{part.puzzles:,}",
        "Puzzles solved": f"{part.solved:,}",
        "Right": f"{part.right:,}",
        "Wrong": f"{part.wrong:,}",
        "Unchecked": f"{part.unchecked:,}",
        "Accuracy": "-" if part.accuracy is None else f"{part.accuracy:.1%}",
        "Solved live": _solved(part.live),
        "Solved afterwards": _solved(part.replayed),
        "Replaced": f"{part.replaced:,}",
        "Provisional, not counted": f"{part.provisional:,}",
        "Trials, not counted": f"{part.trials:,}",
        "Latest solved": "-" if part.latest_solved is None else str(part.latest_solved),
    }


def _solved(part: "Accuracy") -> str:
    return f"{part.solved:,}" + ("" if part.accuracy is None else f" ({part.accuracy:.1%} right)")
