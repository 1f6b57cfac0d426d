"""How the assistant's advice and hints look in the terminal."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from bskywordle.cli.output import console, pattern_tiles, table, word_tiles
from bskywordle.jobs.play import PuzzlePrior
from bskywordle.phrases import counted, percent
from bskywordle.play import Advice, Clues, Hints, Sacrifice
from bskywordle.play.terms import SCORES


def show_advice(
    advice: Advice,
    sacrifices: Sequence[Sacrifice] | None,
    clues: Clues,
    prior: PuzzlePrior,
    max_words: int | None,
) -> None:
    shown = advice.words_to_show
    words = Text(" ").join(_marked(left.word, left.likely) for left in shown[:max_words])
    if more := len(shown) - len(shown[:max_words]):
        words.append(f" and {more:,} more (--limit 0 shows all)", "dim")
    if note := advice.withheld_note:
        words.append(f"\n{note}", "dim")
    left = Text(f"{counted(advice.words_left, 'word')} left, {advice.likely_left:,} likely (*)")
    extra = [] if sacrifices is None else ["", _sacrifices(sacrifices)]
    _show(clues, prior, left, words, "", _suggestions(advice), *extra)


def show_hints(hints: Hints, clues: Clues, prior: PuzzlePrior) -> None:
    lines = [
        f"Hint {one.level}: {one.text} ({percent(one.probability)} sure)" for one in hints.hints
    ]
    more = f"For another, use --hint {len(lines) + 1}. The last is --hint {hints.levels}."
    lines.append(hints.stop or more)
    if not prior.crowd:
        lines.append("Hints rest on your clues alone. Add --crowd today for surer ones.")
    _show(clues, prior, Text(f"{counted(hints.words_left, 'word')} left"), *lines)


def _show(clues: Clues, prior: PuzzlePrior, heading: Text, *parts: RenderableType) -> None:
    screen = console()
    if prior.source:
        screen.print(prior.source)
    for turn in clues.turns:
        screen.print(word_tiles(turn.guess, turn.pattern), pattern_tiles(turn.pattern))
    if prior.source or clues.turns:
        screen.print()
    screen.print("Solved." if clues.solved else heading, style="bold")
    for part in () if clues.solved else parts:
        screen.print(part)


def _marked(word: str, likely: bool = False, obscure: bool = False) -> Text:
    name = Text(f"{word.upper()}*", "bold") if likely else Text(word.upper())
    return name.append(" (obscure)" * obscure, "dim")


def _suggestions(advice: Advice) -> RenderableType:
    score = SCORES[advice.ranking]
    title = f"Next guess, by {advice.ranking}{', in hard mode' * advice.hard_mode}"
    result = table("Rank", "Word", score.label, "Is the answer", left=2, title=title)
    for one in advice.suggestions:
        result.add_row(
            str(one.rank),
            _marked(one.word, one.likely, one.obscure),
            "-" if one.score is None else format(one.score, score.style),
            percent(one.probability) if one.probability else "no",
        )
    return result if advice.suggestions else "No guesses are left."


def _sacrifices(found: Sequence[Sacrifice]) -> RenderableType:
    if not found:
        return "No sacrifice word would help."
    result = table("Rank", "Word", "Tests", "Bits", left=3, title="Sacrifice words")
    if scored := found[0].points is not None:
        result.add_column("Points", justify="right")
    for one in found:
        cells = _marked(one.word, obscure=one.obscure), one.letters.upper(), f"{one.entropy:.3f}"
        result.add_row(str(one.rank), *cells, *[str(one.points)] * scored)
    return result
