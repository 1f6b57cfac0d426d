"""Queries to Bluesky over plain HTTP. The SDK takes over a second to load, and only logs in."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from bskywordle.collectors.config import appview_address, host_of
from bskywordle.collectors.retry import (
    PATIENT,
    Patience,
    RefusedError,
    TransientError,
    asked_wait,
    bad_status,
    error_name,
    json_object,
    retry,
    wait_out_rate_limit,
)
from bskywordle.collectors.transport import Http
from bskywordle.errors import ServiceError

Params = dict[str, Any]
Reply = dict[str, Any]

AT_ONCE = 4
REQUESTS_PER_SECOND = 5.0  # The AppView publishes no limit. This is half of a PDS's.
_BURST = 64  # A day's feeds, about as many requests as one page of the app makes.


def check_status(service: str, response: httpx.Response) -> None:
    status, body = response.status_code, response.read()
    # A 403 that names no error comes from Bluesky's proxy, and says nothing about the request.
    if status in (400, 401) or (status == 403 and error_name(body)):
        raise RefusedError(service, status, body)
    if not response.is_success:
        raise bad_status(status, response.headers, body)


def read_reply(body: bytes, key: str) -> Reply:
    """A reply that has a list under `key`, as plain data: one odd post must not cost a page."""
    reply = json_object(body)
    if not isinstance(reply.get(key), list):
        raise TransientError(f"sent a reply with no list of {key!r}")
    return reply


class AppView(Http):
    """The public AppView, which needs no login. It is asked at a modest rate."""

    def __init__(self, patience: Patience = PATIENT) -> None:
        address = appview_address()
        self.name = f"Bluesky at {host_of(address)}"
        self.bytes_read = 0
        self._patience = patience
        super().__init__(address, patience.reply_seconds)
        self._threads = ThreadPoolExecutor(AT_ONCE)
        self._paid_until = self._quota_back_at = 0.0

    def close(self) -> None:
        self._threads.shutdown(wait=False)
        super().close()

    def query(self, method: str, key: str, params: Params) -> Reply:
        [reply] = self.query_each(method, key, [params])
        if isinstance(reply, ServiceError):
            raise reply
        return reply

    def query_each(
        self, method: str, key: str, requests: Sequence[Params]
    ) -> list[Reply | ServiceError]:
        """A reply or a failure for each of a few requests. A rate limit holds them all back."""
        outcomes: dict[int, Reply | ServiceError] = {}
        path = f"/xrpc/{method}"

        def attempt() -> None:
            waiting = [index for index in range(len(requests)) if index not in outcomes]
            self._await_turn(len(waiting))
            sent = {i: self._threads.submit(self.get, path, requests[i]) for i in waiting}
            failures = []
            for index, response in sent.items():
                try:
                    outcomes[index] = self._read(response.result(), key)
                except RefusedError as refusal:
                    outcomes[index] = refusal
                except TransientError as error:
                    failures.append(error)
            if failures:
                raise max(failures, key=lambda error: error.wait)

        try:
            retry(attempt, self.name, self._patience)
        except ServiceError as error:
            outcomes = dict.fromkeys(range(len(requests)), error) | outcomes
        return [outcomes[index] for index in range(len(requests))]

    def _read(self, response: httpx.Response, key: str) -> Reply:
        self.bytes_read += len(response.content)
        if wait := asked_wait(response.status_code, response.headers):
            self._quota_back_at = max(self._quota_back_at, time.monotonic() + wait)
        if response.status_code == 401:
            remedy = "Set BSKYWORDLE_APPVIEW_URL to an AppView that needs no login."
            raise RefusedError(self.name, 401, response.content, remedy)
        check_status(self.name, response)
        return read_reply(response.content, key)

    def _await_turn(self, requests: int) -> None:
        """A token bucket: `_BURST` requests may go at once, and the rest at the steady rate."""
        wait_out_rate_limit(self._quota_back_at - time.monotonic(), self.name, self._patience)
        now = time.monotonic()
        full_at = now - _BURST / REQUESTS_PER_SECOND
        self._paid_until = max(self._paid_until, full_at) + requests / REQUESTS_PER_SECOND
        if self._paid_until > now:
            time.sleep(self._paid_until - now)
