"""What a service's failure means, and how long to keep trying."""

import math
import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from json import loads
from typing import Any, TypeVar

from bskywordle.collectors.config import without_secrets
from bskywordle.errors import ServiceError
from bskywordle.progress import notify

T = TypeVar("T")

FIRST_WAIT_SECONDS = 0.5
_MAX_BACKOFF_SECONDS = 60.0
_MAX_QUOTE_LENGTH = 200
_MARKUP = re.compile(r"<(script|style)\b.*?(</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Patience:
    tries: int = 6
    reply_seconds: float = 15.0
    rate_limit_seconds: float = 330.0
    """The longest wait. Bluesky's limits last five minutes, except the daily ones."""
    total_seconds: float = math.inf
    """No try begins after this long. Waiting out a rate limit does not count."""


PATIENT = Patience()
BRIEF = Patience(tries=1, reply_seconds=3.0, rate_limit_seconds=0.0)


class TransientError(Exception):
    """A failure that may pass. Its text goes after the service's name: "answered HTTP 503"."""

    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = wait


class RefusedError(ServiceError):
    """The server understood and said no, so the same request is not worth repeating."""

    def __init__(self, service: str, status: int, body: bytes, remedy: str = "") -> None:
        self.status, self.name = status, error_name(body)
        self.reason = f"HTTP {status} {server_words(body)}".strip()
        remedy = remedy or "Try again later, or upgrade bskywordle."
        super().__init__(f"{service} refused the request ({self.reason}). {remedy}")


def retry(attempt: Callable[[], T], service: str, patience: Patience = PATIENT) -> T:
    """The result of the first `attempt` that raises no `TransientError`."""
    failures, seconds = 0, 0.0
    while True:
        began = time.monotonic()
        try:
            return attempt()
        except TransientError as error:
            failures += 1
            pause = backoff(failures)
            seconds += time.monotonic() - began + pause
            if failures >= patience.tries or seconds > patience.total_seconds:
                raise outage(f"{service} {error}", failures) from None
            wait_out_rate_limit(error.wait, service, patience)
        time.sleep(pause)


def outage(failure: str, tries: int) -> ServiceError:
    if tries == 1:
        return ServiceError(f"{failure}.")
    return ServiceError(
        f"{failure}, after {tries} tries. Try again later, or run `bskywordle doctor`."
    )


def bad_status(status: int, headers: Mapping[str, str], body: bytes) -> TransientError:
    words = server_words(body)
    reason = f"answered HTTP {status} ({words})" if words else f"answered HTTP {status}"
    return TransientError(reason, asked_wait(status, headers))


def json_object(body: bytes) -> dict[str, Any]:
    """The object in a reply, or an empty one. Numbers are floats, so that none is too long."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := loads(body.decode(errors="replace"), parse_int=float), dict):
            return reply
    return {}


def error_name(body: bytes) -> str:
    return str(json_object(body).get("error") or "")


def server_words(body: bytes) -> str:
    """The server's own reason for a failure, as one short line with no secret in it."""
    if reply := json_object(body):
        text = ": ".join(str(reply[key]) for key in ("error", "message") if reply.get(key))
    else:
        text = _MARKUP.sub(" ", body[:20_000].decode(errors="replace"))
    line = " ".join(without_secrets(text).split())
    return "".join(filter(str.isprintable, line[:_MAX_QUOTE_LENGTH]))


def backoff(failures: int) -> float:
    """Seconds to wait after that many failures in a row, jittered so that clients spread out."""
    doubled = FIRST_WAIT_SECONDS * 2.0 ** min(failures - 1, 16)
    return min(doubled, _MAX_BACKOFF_SECONDS) * random.uniform(0.8, 1.0)


def wait_out_rate_limit(seconds: float, service: str, patience: Patience) -> None:
    if seconds > patience.rate_limit_seconds:
        raise ServiceError(
            f"{service} has set a rate limit. Try again in {math.ceil(seconds / 60):,} minutes."
        )
    if seconds > 0:
        notify(f"{service} has set a rate limit; waiting {math.ceil(seconds)} s.")
        time.sleep(seconds)


def asked_wait(status: int, headers: Mapping[str, str]) -> float:
    """The seconds that a response's headers ask a client to wait; 0 if they are unreadable."""
    now = time.time()
    if status >= 400 and (retry_after := headers.get("retry-after", "").strip()):
        if retry_after.replace(".", "", 1).isdecimal():
            return float(retry_after[:20])
        with suppress(ValueError, OverflowError):
            return max(parsedate_to_datetime(retry_after).timestamp() - now, 0.0)
    reset = headers.get("ratelimit-reset", "").partition(".")[0][:20]
    if reset.isdecimal() and (status == 429 or headers.get("ratelimit-remaining") == "0"):
        return max(int(reset) - now, 0.0)
    return 0.0
