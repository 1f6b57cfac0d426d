"""Removing the shares whose posts Bluesky no longer serves."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from bskywordle.collectors.bluesky.posts import POST_URI
from bskywordle.collectors.bluesky.xrpc import AppView
from bskywordle.collectors.config import appview_address, find_login, is_default
from bskywordle.collectors.retry import BRIEF, RefusedError
from bskywordle.errors import ServiceError
from bskywordle.game.calendar import newest_puzzle
from bskywordle.phrases import counted
from bskywordle.progress import track, warn
from bskywordle.store import Store
from bskywordle.store.bookmarks import load_bookmark, save_bookmark
from bskywordle.store.deletion import StoredPost, forget_deletions, remove_deleted, stored_posts

if TYPE_CHECKING:
    from bskywordle.collectors.bluesky.client import Connection

_MIN_POST_AGE = timedelta(hours=1)  # The AppView may not yet have a post that Jetstream has sent.
_POSTS_PER_REQUEST = 25
_MAX_PART_GONE = 1 / 3
_ALWAYS_PLAUSIBLE = 2
_MIN_AUTHORS_IN_BLANK_REPLY = 20
_BOOKMARK = "pruned_to"
_NEWEST_PER_SOLVE, _OLDER_PER_SOLVE = 100, 250


@dataclass(slots=True)
class Pruned:
    dry_run: bool
    posts_checked: int = 0
    posts_gone: int = 0
    posts_too_new: int = 0
    shares_removed: int = 0


@dataclass(slots=True)
class _Survey:
    """Which posts the server still has. Nothing is removed until the whole can be judged."""

    checked: int = 0
    gone: dict[str, datetime] = field(default_factory=dict)
    any_blank_reply: bool = False
    error: ServiceError | None = None

    def ask(self, server: "AppView | Connection", batches: Iterable[Sequence[StoredPost]]) -> None:
        self.error = None
        try:
            for batch in batches:
                self._ask_once(server, [post.uri for post in batch])
        except ServiceError as error:
            self.error = error

    def _ask_once(self, server: "AppView | Connection", uris: list[str]) -> None:
        posts = server.query("app.bsky.feed.getPosts", "posts", {"uris": uris})["posts"]
        served = [post.get("uri") if isinstance(post, dict) else None for post in posts]
        # Absence is what deletes a share, so a reply that is off in any way proves nothing.
        if any(uri not in uris for uri in served):
            raise ServiceError(f"{server.name} sent posts that nobody asked for. Try again later.")
        authors = {uri.rpartition("/")[0] for uri in uris}
        self.any_blank_reply |= not served and len(authors) >= _MIN_AUTHORS_IN_BLANK_REPLY
        self.checked += len(uris)
        self.gone |= {uri: datetime.now(UTC) for uri in uris if uri not in served}

    def doubt(self) -> str | None:
        """Why a failing server is likelier than so many deletions, if it is."""
        too_many = len(self.gone) > max(_ALWAYS_PLAUSIBLE, _MAX_PART_GONE * self.checked)
        if not (too_many or self.any_blank_reply):
            return None
        run = "" if too_many else f", {_MIN_AUTHORS_IN_BLANK_REPLY} people's in a row"
        return (
            f"{len(self.gone):,} of {counted(self.checked, 'post')} look deleted{run}. A fault at "
            "Bluesky is likelier, so nothing was removed. Try again later; if they really are "
            "gone, run `bskywordle prune --force`."
        )


def prune(store: Store, puzzles: range, dry_run: bool = False, force: bool = False) -> Pruned:
    """Check every stored post of `puzzles`. An implausible loss is believed only with `force`."""
    posts, too_new = _checkable(stored_posts(store, puzzles, chats=True))
    survey = _survey_all(posts) if posts else _Survey()
    done = Pruned(dry_run, survey.checked, len(survey.gone), too_new)
    if doubt := not force and survey.doubt():
        if not dry_run:
            raise ServiceError(doubt)
        warn(doubt)
    if not dry_run:
        done.shares_removed = remove_deleted(store, survey.gone)
    if survey.error:
        raise ServiceError(f"{survey.error} Removed {counted(done.shares_removed, 'share')}.")
    return done


def prune_next(store: Store, seconds: float) -> int:
    """Check older posts from where the last call stopped, and then the newest. Count removals."""
    forget_deletions(store, datetime.now(UTC))
    # A chat's files are the user's own, and nothing about them is sent unasked.
    posts, _ = _checkable(stored_posts(store, range(newest_puzzle() + 1), chats=False))
    newest, older = posts[:_NEWEST_PER_SOLVE], posts[_NEWEST_PER_SOLVE:]
    place = tuple(load_bookmark(store, _BOOKMARK) or ())
    turn = sorted(older, key=lambda post: post.place >= place)[:_OLDER_PER_SOLVE]
    survey, deadline = _Survey(), time.monotonic() + seconds
    with AppView(BRIEF) as appview:
        batches = _batches(turn + newest)
        survey.ask(appview, (batch for batch in batches if time.monotonic() < deadline))
    if checked := turn[: survey.checked]:
        save_bookmark(store, _BOOKMARK, checked[-1].place)
    if survey.error and not survey.checked:
        raise survey.error
    if doubt := survey.doubt():
        warn(doubt)
        return 0
    return remove_deleted(store, survey.gone)


def _checkable(stored: list[StoredPost]) -> tuple[list[StoredPost], int]:
    """Those that the AppView should have, and how many more are too new for that."""
    # A URI with a handle in place of a DID would come back under another name, and look deleted.
    posts = [post for post in stored if POST_URI.fullmatch(post.uri)]
    latest = datetime.now(UTC) - _MIN_POST_AGE
    old = [post for post in posts if post.posted_at is None or post.posted_at <= latest]
    return old, len(posts) - len(old)


def _survey_all(posts: list[StoredPost]) -> _Survey:
    """A login also hides posts across a block, so it is used only if a chosen PDS demands it."""
    survey, description = _Survey(), f"Checking {counted(len(posts), 'post')}"
    with AppView() as appview:
        survey.ask(appview, track(_batches(posts), description))
    denied = isinstance(survey.error, RefusedError) and survey.error.status != 400
    if denied and not is_default(appview_address()) and (login := find_login()):
        from bskywordle.collectors.bluesky.client import connect

        warn(
            "The service answers only with a login, so a post hidden from you by a block counts "
            "as gone. To avoid that, set BSKYWORDLE_APPVIEW_URL to a public AppView."
        )
        with connect(login) as connection:
            survey.ask(connection, track(_batches(posts[survey.checked :]), description))
    return survey


def _batches(posts: list[StoredPost]) -> list[list[StoredPost]]:
    return [posts[at : at + _POSTS_PER_REQUEST] for at in range(0, len(posts), _POSTS_PER_REQUEST)]
