"""A report in a reader's words, for the terminal, the pages, the feed and the post."""

from bskywordle.jobs.report import Report
from bskywordle.phrases import counted

ESTIMATED = "The words are estimates, read from the colours alone."
_PENDING = "The grids have yet to be read."


def day_name(report: Report) -> str:
    return f"Wordle {report.puzzle}{' (simulated)' * report.simulated}"


def verdict(report: Report) -> str | None:
    """Such as "a very hard day". None if that cannot be told."""
    words = report.difficulty.words
    return f"{'an' if words[0] in 'ae' else 'a'} {words} day" if report.difficulty.told else None


def scores_sentence(report: Report) -> str:
    lost = f"{report.lost:.0%} lost, which scores 7" if report.lost else "none lost"
    return (
        f"{counted(report.grids, 'game')}, with a mean score of {report.mean_score:.2f}: {lost}, "
        f"and {report.hard_mode:.0%} in hard mode."
    )


def difficulty_sentence(report: Report) -> str:
    hard = report.difficulty
    if not hard.told or hard.harder_than is None:
        return f"There are {hard.words} how hard it was."
    return (
        f"Allowing for who played, it took {hard.level:.1f} guesses, give or take "
        f"{max(hard.margin or 0, 0.1):.1f}. The usual is {hard.usual:.1f}, and "
        f"{round(hard.harder_than * hard.days)} of the {hard.days} days before it were easier."
    )


def sureness_sentence(report: Report) -> str:
    if report.grids_to_sure is None:
        return _PENDING if report.pending else "The grids never made the decoder 99% sure."
    first = "grid" if report.grids_to_sure == 1 else f"{report.grids_to_sure:,} grids"
    wrong = " of a wrong word" if report.correct is False else ""
    return f"The first {first} made the decoder 99% sure{wrong}."


def given_away(report: Report) -> str | None:
    if report.grids_to_sure is None or report.correct is False:
        return None
    return f"{counted(report.grids_to_sure, 'grid')} gave it away"


def spread(report: Report) -> str:
    """Such as "3: 25% · 4: 50% · X: 25%"."""
    parts = {score: games / report.grids for score, games in report.scores.items() if games}
    return " · ".join(f"{s}: {'<1%' if p < 0.01 else f'{p:.0%}'}" for s, p in parts.items())


def trap_sentence(report: Report) -> str | None:
    if report.trap is None:
        return None
    word = report.trap.word.upper() if report.trap.word else "One word"
    return (
        f"{word} was the last wrong guess of about {report.trap.players:,.0f} of "
        f"{counted(report.grids, 'player')}."
    )


def why_no_words(report: Report) -> str | None:
    """For a report whose words are not hidden."""
    if report.answer is None:
        unknown = "No words can be read until the answer is known, or the decoder is sure of it."
        return _PENDING if report.pending else unknown
    named = report.trap or report.guesses or report.openers
    return None if named else "These grids are too few to show which words people tried."


def title(report: Report) -> str:
    return ": ".join(filter(None, (day_name(report), verdict(report))))


def description(report: Report) -> str:
    """The day with no word in it, for a link's card or a feed."""
    played = f"{counted(report.grids, 'player')}, {report.mean_score:.1f} guesses on average"
    return ". ".join(filter(None, (played, f"Scores {spread(report)}", given_away(report)))) + "."
