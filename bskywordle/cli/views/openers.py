"""How the opener studies look in the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rich.text import Text

from bskywordle.cli.output import console, pattern_tiles, table
from bskywordle.cli.views.charts import bar_table, heat_cell
from bskywordle.phrases import counted
from bskywordle.play.openers import LetterMix, Narrowing, Opener, OpenerProfile, side_by_side
from bskywordle.play.terms import MEASURES, Measure

_WORDS_PER_GROUP = 8


def show_ranking(by: Measure, openers: Sequence[Opener]) -> None:
    title = f"Openers by {MEASURES[by].label.lower()}"
    result = table("#", "Word", *(one.short for one in MEASURES.values()), left=2, title=title)
    result.collapse_padding = True  # Ten columns must fit in 80 characters.
    for opener in openers:
        word = opener.word.upper() + "*" * opener.is_answer
        result.add_row(str(opener.rank), word, *map(opener.figure, MEASURES))
    legend = "; ".join(f"{one.short} {one.label.lower()}" for one in MEASURES.values())
    console().print(result)
    console().print(f"\n* can be the answer; {legend}.", style="dim")


def show_profiles(profiles: Sequence[OpenerProfile], max_groups: int | None) -> None:
    """Their figures side by side. Of a single opener, also what it leaves."""
    screen, first = console(), profiles[0]
    title = f"Against {counted(first.answers, 'answer')}, with each figure's rank"
    figures = table("Measure", *(one.opener.word.upper() for one in profiles), title=title)
    for label, cells in side_by_side(profiles).items():
        figures.add_row(label, *(Text(cell.text, "bold" * cell.leads) for cell in cells))
    screen.print(figures)
    if len(profiles) > 1:
        return
    groups = table("Colours", "Words left", left=2, title="The largest groups")
    for group in first.groups[:max_groups]:
        size, shown = len(group.words), group.words_to_show[:_WORDS_PER_GROUP]
        cell = f"{size:>4,}  {' '.join(shown).upper()}{' ...' * (size > len(shown))}"
        groups.add_row(pattern_tiles(group.pattern), cell)
    for part in (
        "",
        bar_table("Words left", "Answers", _doubling_bins(first.histogram)),
        "",
        groups,
    ):
        screen.print(part)


def _doubling_bins(histogram: Mapping[int, int]) -> dict[str, int]:
    bins: Counter[int] = Counter()
    for left, answers in histogram.items():
        bins[left.bit_length() - 1] += answers
    return {f"{2**n}-{2 ** (n + 1) - 1}" if n else "1": bins[n] for n in range(max(bins) + 1)}


def show_narrowest(answer: str, guesses: Sequence[Narrowing]) -> None:
    title = f"If the answer is {answer.upper()}"
    result = table("Rank", "Guess", "Colours", "Words left", left=3, title=title)
    for guess in guesses:
        cells = guess.word.upper(), pattern_tiles(guess.pattern), f"{guess.words_left:,}"
        result.add_row(str(guess.rank), *cells)
    console().print(result)


def show_letters(letters: Mapping[str, Sequence[int]]) -> None:
    most = max(map(max, letters.values()))
    result = table("Letter", *"12345", title="Answers with each letter, by position")
    for letter, counts in letters.items():
        result.add_row(letter.upper(), *(heat_cell(f"{n:>5,}", n / most) for n in counts))
    console().print(result)


def show_mixes(mixes: Sequence[LetterMix]) -> None:
    means = {(mix.vowels, mix.s_t_r): mix.mean_guesses for mix in mixes}
    best, worst = min(means.values()), max(means.values())
    cells = {
        mix: heat_cell(f"{mean:.3f}", (worst - mean) / (worst - best or 1))
        for mix, mean in means.items()
    }
    headings = (f"{count} of S, T, R" for count in range(4))
    result = table("Vowels", *headings, title="Simulated guesses, by the opener's distinct letters")
    for vowels in sorted({vowels for vowels, _ in means}):
        result.add_row(str(vowels), *(cells.get((vowels, count), "-") for count in range(4)))
    console().print(result)
