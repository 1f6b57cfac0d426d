"""A report in a reader's words, for the terminal, the pages, the feed and the post."""

from bskywordle.jobs.report import Report
from bskywordle.phrases import counted

ESTIMATED = "The words are estimates, read from the colours alone."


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
        return "The grids never made the decoder 99% sure."
    first = "grid" if report.grids_to_sure == 1 else f"{report.grids_to_sure:,} grids"
    wrong = " of a wrong word" if report.correct is False else ""
    return f"The first {first} made the decoder 99% sure{wrong}."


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
        return "No words can be read until the answer is known, or the decoder is sure of it."
    named = report.trap or report.guesses or report.openers
    return None if named else "These grids are too few to show which words people tried."


def summary(report: Report) -> str:
    """The day with no word in it."""
    opening = f"{day_name(report)}{f': {told}' if (told := verdict(report)) else ''}."
    return f"{opening} {scores_sentence(report)} {sureness_sentence(report)}"
