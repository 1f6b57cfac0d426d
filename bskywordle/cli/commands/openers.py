"""`bskywordle openers`."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

import typer

from bskywordle import play
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.cli.play_options import WordsOption, listed_words
from bskywordle.play.terms import Measure

EXAMPLES = """Examples:

bskywordle openers --rank entropy

bskywordle openers --rank median --answers-only --limit 5 --json

bskywordle openers slate

bskywordle openers slate crane

bskywordle openers --answer query

bskywordle openers --letters"""


def openers(
    chosen: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD]...", help="Profile this opener, or compare several side by side."
        ),
    ] = None,
    rank: Annotated[
        Measure | None,
        typer.Option(help="The measure to rank by. By default, the expected words left."),
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many rows to show; 0 is all.")] = 20,
    answers_only: Annotated[
        bool, typer.Option("--answers-only", help="Compare only words that can be the answer.")
    ] = False,
    words: WordsOption = None,
    answer: Annotated[
        str | None,
        typer.Option(metavar="WORD", help="Show the guesses that narrow this answer down most."),
    ] = None,
    letters: Annotated[
        bool, typer.Option("--letters", help="Show the answers' letters by position.")
    ] = False,
    mixes: Annotated[
        bool, typer.Option("--mixes", help="Show mean guesses by vowels and by S, T and R.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Rank the first guesses, profile one, or compare several."""
    from bskywordle.cli.views import openers as view
    from bskywordle.play.clues import read_words

    named = dict.fromkeys(read_words(" ".join(chosen or ())))
    if sum((bool(named), rank is not None, answer is not None, letters, mixes)) > 1:
        raise typer.BadParameter("Choose one of WORD, --rank, --answer, --letters and --mixes.")
    answers, rows = listed_words(words), limit or None
    among: dict[str, Any] = {"answers": answers, "answers_only": answers_only}
    report: dict[str, Any]
    if profiles := [play.profile_opener(word, **among) for word in named]:
        report, show = asdict(profiles[0]), partial(view.show_profiles, profiles, rows)
        if len(profiles) > 1:
            compared = [asdict(one.opener) | {"ranks": one.ranks} for one in profiles]
            report = {"answers": profiles[0].answers, "openers": compared}
    elif answer is not None:
        found = play.narrowest_guesses(answer, limit=rows, **among)
        report = {"answer": answer.strip().lower(), "guesses": list(map(asdict, found))}
        show = partial(view.show_narrowest, answer.strip(), found)
    elif letters:
        counts = play.letter_positions(answers)
        report, show = {"letters": counts}, partial(view.show_letters, counts)
    elif mixes:
        cells = play.letter_mixes(**among)
        report, show = {"mixes": list(map(asdict, cells))}, partial(view.show_mixes, cells)
    else:
        by = rank or "expected"
        best = play.rank_openers(by, limit=rows, **among)
        report = {"ranking": by, "openers": list(map(asdict, best))}
        show = partial(view.show_ranking, by, best)
    if as_json:
        print_json(report)
    else:
        show()
