"""Trying each thing that a solve needs, once and briefly. It shows no word and no secret."""

import platform
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from bskywordle.collectors.bluesky.feeds import PageRequest, read_pages
from bskywordle.collectors.bluesky.jetstream import Cursor, read_stream
from bskywordle.collectors.bluesky.xrpc import AppView
from bskywordle.collectors.config import find_login, without_secrets
from bskywordle.collectors.nyt import Nyt
from bskywordle.collectors.retry import BRIEF, RefusedError
from bskywordle.errors import BskywordleError, ExitCode, NoDataError, ServiceError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.jobs.collect.jetstream import reading_order
from bskywordle.models.registry import current_model, current_version
from bskywordle.phrases import counted
from bskywordle.store import open_store, store_path, transaction
from bskywordle.store.answers import load_answers
from bskywordle.store.feeds import load_regulars
from bskywordle.store.shares import crowd_sizes
from bskywordle.version import VERSION

STREAM_SECONDS = 4.0
_BLUESKYS_OWN_ACCOUNT = "did:plc:z72i7hdynmk6r22z27h6tvur"
_REMEDIES = {
    "feeds": "BSKYWORDLE_APPVIEW_URL, or try again later. Jetstream stands in for today's puzzle",
    "jetstream": "BSKYWORDLE_JETSTREAM_URL, or try again later",
    "login": "BSKYWORDLE_SERVICE_URL, or try again later",
    "nyt": "BSKYWORDLE_NYT_URL, or try again later. Until then, results stay unchecked",
}


@dataclass(frozen=True, slots=True)
class Finding:
    ok: bool | None
    """None if it was not tried."""
    message: str
    exit_code: ExitCode = ExitCode.OK


@dataclass(frozen=True, slots=True)
class Checkup:
    version: str
    checks: dict[str, Finding]
    exit_code: ExitCode
    """That of a solve."""


def check_up() -> Checkup:
    dids: list[str] = []
    store = _finding("store", lambda: _try_store(dids))
    services: dict[str, Callable[[], str | None]] = {
        "feeds": lambda: _try_feeds(dids[:3] or [_BLUESKYS_OWN_ACCOUNT]),
        "jetstream": _try_stream,
        "login": _try_login,
        "nyt": _try_nyt,
    }
    with ThreadPoolExecutor(len(services)) as threads:
        findings = threads.map(_finding, services, services.values())
        checks = {"store": store, "model": _finding("model", _try_model)}
        checks |= dict(zip(services, findings, strict=True))
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    return Checkup(f"bskywordle {VERSION}, {system}", checks, _exit_code(checks, bool(dids)))


def _exit_code(checks: dict[str, Finding], knows_regulars: bool) -> ExitCode:
    """A solve needs the store, the model, and any one source. It can do without the NYT."""
    codes = [finding.exit_code for name, finding in checks.items() if name != "nyt"]
    for fatal in (ExitCode.STORAGE, ExitCode.BAD_LOGIN, ExitCode.BAD_INPUT):
        if fatal in codes:
            return fatal
    has_stand_in = checks["login"].ok or (knows_regulars and checks["feeds"].ok)
    return ExitCode.OK if has_stand_in else checks["jetstream"].exit_code


def _finding(name: str, attempt: Callable[[], str | None]) -> Finding:
    try:
        message = attempt()
    except ServiceError as error:
        remedy = f"Check the network, any proxy and {_REMEDIES[name]}."
        return Finding(False, f"{error} {remedy}", error.exit_code)
    except BskywordleError as error:
        return Finding(False, str(error), error.exit_code)
    except OSError as error:
        return Finding(False, f"{error}. Check free space and permissions.", ExitCode.STORAGE)
    except Exception as error:  # The surprise is what a bug report needs, and the other lines too.
        surprise = without_secrets(f"{type(error).__name__}: {error}")[:300]
        return Finding(False, f"{surprise}. Please report this.", ExitCode.BAD_INPUT)
    return Finding(True, message) if message else Finding(None, "None is set, and none is needed.")


def _try_store(dids: list[str]) -> str:
    """It adds the regulars to `dids`, the latest players first."""
    with open_store() as store, transaction(store):
        regulars = sorted(load_regulars(store), key=lambda regular: -regular.last_puzzle)
        dids += (regular.did for regular in regulars)
        shares, answers = sum(crowd_sizes(store).values()), len(load_answers(store))
    return (
        f"{store_path()} has {counted(shares, 'public share')}, {counted(answers, 'answer')} "
        f"and {counted(len(dids), 'regular')}."
    )


def _try_model() -> str:
    if (ranker := current_model().ranker).trees:
        ranker.booster()  # XGBoost needs a system library, which a Mac may lack.
    return f"The model {current_version()} loads."


def _try_feeds(dids: list[str]) -> str:
    with AppView(BRIEF) as appview:
        pages = read_pages(appview, [PageRequest(did, 5) for did in dids])
    errors = [page for page in pages if isinstance(page, ServiceError)]
    gone = [e for e in errors if isinstance(e, RefusedError) and "not found" in e.reason.lower()]
    if len(errors) == len(pages) and not gone:
        raise errors[0]
    return f"{appview.name} serves feeds with no login."


def _try_stream() -> str:
    """It starts where a solve would, so that the stream's past is tried too."""
    start = reading_order(todays_puzzle(UTC), [], datetime.now(UTC))[0].start
    deadline, error = time.monotonic() + STREAM_SECONDS, None
    with closing(read_stream(Cursor(start), patience=BRIEF)) as batches:
        for batch in batches:
            if batch.posts.posts_read and batch.cursor.host:
                frames = "uncompressed, at 2.7 times the traffic" if batch.uncompressed else ""
                return f"Jetstream at {batch.cursor.host} sends posts, {frames or 'compressed'}."
            error = batch.error or error
            if batch.frames and time.monotonic() >= deadline:
                break
    if error:
        raise ServiceError(f"{error}.")
    raise NoDataError("Jetstream connects, but sends no posts. Try again later.")


def _try_login() -> str | None:
    if not (login := find_login()):
        return None
    from bskywordle.collectors.bluesky.client import connect
    from bskywordle.collectors.bluesky.search import search_shares

    with connect(login, BRIEF) as connection:
        next(search_shares(connection, todays_puzzle(UTC), 1), None)
    return f"{connection.name} accepts the login, and searches."


def _try_nyt() -> str:
    with Nyt(BRIEF) as nyt:
        if not nyt.word(puzzle := todays_puzzle()):
            raise ServiceError(f"{nyt.name} has no answer for puzzle {puzzle} (HTTP 404).")
    return f"{nyt.name} has the answer to puzzle {puzzle}."
