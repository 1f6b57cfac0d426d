"""`bskywordle review`."""

from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle import play
from bskywordle.cli.job_options import Zone
from bskywordle.cli.output import JsonFlag, console, pattern_tiles, print_json, table, word_tiles
from bskywordle.cli.play_options import AllWordsFlag, HardFlag, one_puzzle
from bskywordle.errors import InputError
from bskywordle.phrases import percent

EXAMPLES = """Examples:

bskywordle review train horse tower

bskywordle review audio night might fight right tight --answer light --hard --json"""


def review(
    guesses: Annotated[
        list[str], typer.Argument(metavar="WORD...", help="The guesses, in the order played.")
    ],
    answer: Annotated[
        str | None,
        typer.Option(metavar="WORD", help="The answer of a lost game. By default, the last guess."),
    ] = None,
    hard: HardFlag = False,
    all_words: AllWordsFlag = False,
    puzzle: Annotated[
        str | None,
        typer.Option(
            metavar="N | DATE",
            help="The puzzle: a number, a date, today or yesterday. "
            "By default, the last with this answer, or today's.",
        ),
    ] = None,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Judge a finished game turn by turn, for skill and for luck."""
    from bskywordle.jobs.play import review_with_history
    from bskywordle.jobs.spoilers import Spoilers
    from bskywordle.play.review import MissingAnswerError
    from bskywordle.store import open_store

    number = one_puzzle(puzzle, timezone) if puzzle else None
    with open_store() as store:
        today = one_puzzle("today", timezone)
        try:
            result = review_with_history(
                store,
                guesses,
                answer,
                Spoilers(),
                puzzle=number,
                today=today,
                hard_mode=hard,
                all_words=all_words,
            )
        except MissingAnswerError as error:
            raise InputError(f"{error} Use --answer WORD.") from None
    if as_json:
        print_json(asdict(result))
    else:
        _show(result)


def _show(game: "play.Review") -> None:
    screen = console()
    screen.print(
        f"Wordle {game.puzzle}: {game.outcome}. "
        f"Skill {game.skill * 100:.0f}, luck {game.luck * 100:.0f}, each out of 100.",
        style="bold",
    )
    if game.answer_assumed:
        screen.print("The last guess is assumed to be the answer. If it was not, give --answer.")
    screen.print()
    turns = table("Guess", "", "Best guess", "Left", "Likely", "Skill", "Luck", left=3)
    for turn in game.turns:
        turns.add_row(
            word_tiles(turn.guess, turn.pattern),
            pattern_tiles(turn.pattern),
            turn.best_guess.upper(),
            f"{turn.words_left:,}",
            f"{turn.likely_left:,}",
            f"{turn.skill * 100:.0f}",
            "-" if turn.luck is None else f"{turn.luck * 100:.0f}",
        )
    screen.print(turns)
    ignored = [(turn.guess, turn.ignored_clues) for turn in game.turns if turn.ignored_clues]
    screen.print("\nClues ignored:" if ignored else "\nNo clue was ignored.")
    for guess, clues in ignored:
        screen.print(f"  {guess.upper()}: {'; '.join(clues)}")
    told = game.giveaway
    screen.print(
        f"\nPosted, this grid gives away {told.bits:.1f} of the answer's {told.prior_bits:.1f} "
        f"bits. For its readers, {game.answer.upper()} goes from {_odds(told.probability_before)} "
        f"to {_odds(told.probability_after)}."
    )


def _odds(probability: float) -> str:
    return f"1 in {1 / probability:,.0f}" if 1e-9 < probability < 0.1 else percent(probability)
