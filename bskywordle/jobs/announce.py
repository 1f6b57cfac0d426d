"""The announce job: a post on Bluesky that tells a day, with no word in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bskywordle.collectors.bluesky.posts import post_uri
from bskywordle.collectors.config import is_address, require_login
from bskywordle.errors import InputError, NoDataError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.jobs import report_phrases as phrases
from bskywordle.jobs.record import accuracy_of
from bskywordle.jobs.report import Report, record_reports
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.phrases import counted, percent, puzzle_list
from bskywordle.progress import notify
from bskywordle.store import Store
from bskywordle.store.bookmarks import load_bookmark, save_bookmark
from bskywordle.store.solves import Solve, current_solves, first_live_puzzle

MAX_POST_LENGTH = 300  # Bluesky counts graphemes, and a text never has more of them than `len`.
_RECENT_DAYS = 7
_POSTED = "announced"  # The bookmark of the latest days posted. One that was deleted stays so.


@dataclass(frozen=True, slots=True)
class Announcement:
    puzzle: int
    text: str
    link: str | None
    dry_run: bool
    posted: bool = False
    """Whether this run made the post."""
    uri: str | None = None
    url: str | None = None


def announce(
    store: Store, puzzles: range | None = None, link: str | None = None, dry_run: bool = False
) -> list[Announcement]:
    """Post the public crowd's latest checked day among `puzzles`, unless it has a post already.

    With no `puzzles`, the recent days that were caught up come before it, oldest first.
    """
    if link is not None and not is_address(link):
        raise InputError(
            "--link is not a web address. Give one such as https://example.com/wordle/."
        )
    solves = current_solves(store)
    latest = _latest_checked(solves, puzzles)
    record = [solve for solve in solves if not (solve.simulated or solve.provisional)]
    days = [*(_caught_up(store, record, latest) if puzzles is None else ()), latest]
    reports = record_reports(store, days, Spoilers(hide_all=True))
    drafts = [
        (Announcement(day.puzzle, post_text(day, report, record, link), link, dry_run), report)
        for day in days
        for report in [reports.get(day.id)]
    ]
    if dry_run:
        return [draft for draft, _ in drafts]
    return [one for one in _post(store, drafts) if one.posted or one.puzzle == latest.puzzle]


def post_text(
    solve: Solve, report: Report | None, record: Sequence[Solve], link: str | None
) -> str:
    """The post. Its only word of five letters is "grids", so none can be taken for the answer."""
    when = " anew" if solve.replaced else "" if solve.live else " afterwards"
    odds = "no odds" if solve.probability is None else f"{percent(solve.probability)} sure"
    if solve.misfit_leads:
        odds += " (the grids fit no word well)"
    decoded = (
        f"Decoded{when} from {counted(solve.grids_used, 'grid')}: {odds}, and "
        f"{'correct' if solve.correct else 'it missed'}."
    )
    lines = [f"Wordle {solve.puzzle}."]
    if report:
        lines = [f"{phrases.title(report)}, {report.mean_score:.1f} guesses on average."]
        lines.append(phrases.spread(report))
        decoded += f" {few}." if (few := phrases.given_away(report)) else ""
    so_far = [earlier for earlier in record if earlier.puzzle <= solve.puzzle]
    text = "\n".join([*lines, decoded, _record_line(so_far), *filter(None, [link])])
    # Only the link's label can be too long. The post holds the whole address apart from its text.
    return text if len(text) <= MAX_POST_LENGTH else f"{text[: MAX_POST_LENGTH - 1]}…"


def _record_line(record: Sequence[Solve]) -> str:
    """Live solves count apart, or a back-fill would pass for a long run of days."""
    parts = []
    for live, name in ((True, "live"), (False, "afterwards")):
        part = accuracy_of(solve for solve in record if solve.live == live)
        if checked := part.right + part.wrong:
            parts.append(f"{part.right:,} of {checked:,} {name}")
    return f"Record: {', '.join(parts)}."


def _latest_checked(solves: Sequence[Solve], puzzles: range | None) -> Solve:
    """A post cannot be corrected, so it waits until the solve is final and checked."""
    wanted = [solve for solve in solves if puzzles is None or solve.puzzle in puzzles]
    real = [solve for solve in wanted if not solve.simulated]
    ready = [solve for solve in real if solve.correct is not None and not solve.provisional]
    if not real:
        which = f" of {puzzle_list(puzzles)}" if puzzles else ""
        simulated = " A simulated result is never announced." if wanted else ""
        raise NoDataError(
            f"There is no public record{which} to announce.{simulated} "
            "Run `bskywordle solve` first."
        )
    if (last := real[-1]) not in ready:
        until, command = "checked against its answer", "answers sync"
        if last.provisional:
            until, command = "final: its solve is provisional", "solve"
        waiting = (
            f"Puzzle {last.puzzle} is not announced until it is {until}. "
            f"Run `bskywordle {command} {last.puzzle}`."
        )
        if not ready:
            raise NoDataError(waiting)
        notify(waiting)
    return ready[-1]


def _caught_up(store: Store, record: Sequence[Solve], latest: Solve) -> list[Solve]:
    """The days before the first live solve were filled in, and never missed."""
    first = max(todays_puzzle() - _RECENT_DAYS, first_live_puzzle(store) or latest.puzzle)
    days = set(range(first, latest.puzzle)) - set(load_bookmark(store, _POSTED) or ())
    return [solve for solve in record if solve.puzzle in days and solve.correct is not None]


def _post(
    store: Store, drafts: Sequence[tuple[Announcement, Report | None]]
) -> Iterator[Announcement]:
    login = require_login("Posting without --dry-run")
    from bskywordle.collectors.bluesky.client import connect
    from bskywordle.collectors.bluesky.posting import Card, post_once
    from bskywordle.jobs.preview import preview_image

    with connect(login) as connection:
        for draft, report in drafts:
            card = Card(f"Wordle {draft.puzzle}", "", None)
            if report:
                card = Card(
                    phrases.title(report), phrases.description(report), preview_image(report)
                )
            post = post_once(connection, draft.puzzle, draft.text, draft.link, card)
            posted = sorted({*(load_bookmark(store, _POSTED) or ()), draft.puzzle})
            save_bookmark(store, _POSTED, posted[-2 * _RECENT_DAYS :])
            yield replace(
                draft,
                text=post.text,
                posted=post.is_new,
                uri=post_uri(post.did, post.rkey),
                url=f"https://bsky.app/profile/{post.did}/post/{post.rkey}",
            )
