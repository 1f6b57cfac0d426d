"""Requests that need a login, through the atproto SDK, with one session across runs."""

import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx
from atproto import Client, Request, Session, SessionEvent
from atproto.exceptions import AtProtocolError
from atproto_client.models.dot_dict import DotDict  # type: ignore[import-untyped]

from bskywordle.collectors.bluesky.xrpc import Params, Reply, check_status, read_reply
from bskywordle.collectors.config import HOW_TO_LOG_IN, Login, host_of, is_default, pds_address
from bskywordle.collectors.keys import digest
from bskywordle.collectors.retry import (
    PATIENT,
    Patience,
    RefusedError,
    TransientError,
    asked_wait,
    retry,
    wait_out_rate_limit,
)
from bskywordle.collectors.transport import Http
from bskywordle.errors import LoginError
from bskywordle.folders import home_folder, replacing

T = TypeVar("T")

_APPVIEW_PROXY = {"atproto-proxy": "did:web:api.bsky.app#bsky_appview"}
_SESSION_ERRORS = ("ExpiredToken", "InvalidToken", "AccountTakedown", "AccountDeactivated")


def session_path() -> Path:
    return home_folder() / "session.json"


def connect(login: Login, patience: Patience = PATIENT) -> "closing[Connection]":
    return closing(Connection(login, patience))


class Connection:
    """A connection to the login's PDS. It logs in, if it must, on its first request."""

    def __init__(self, login: Login, patience: Patience) -> None:
        self._login, self._patience = login, patience
        self._address = pds_address()
        self.name = f"Bluesky at {host_of(self._address)}"
        self._owner = digest("session", self._address, login.handle.lower())
        self._query_headers = _APPVIEW_PROXY
        self._next_query_at = 0.0
        transport = Http(self._address, patience.reply_seconds)
        request = Request(transport=transport, event_hooks={"response": [self._on_response]})
        self._client = Client(self._address, request)
        self._client.on_session_change(self._on_session_change)
        self.did = ""
        """The account's DID, once there is a session."""
        self._resume_session()

    def close(self) -> None:
        self._client.request.close()

    def query(self, method: str, key: str, params: Params) -> Reply:
        """The reply to an `app.bsky` query, which has a list under `key`."""
        wait_out_rate_limit(self._next_query_at - time.monotonic(), self.name, self._patience)

        def query(client: Client) -> Reply:
            response = self._query_appview(method, DotDict(params))
            wait = asked_wait(response.status_code, response.headers)
            self._next_query_at = time.monotonic() + wait
            return read_reply(response.content, key)

        return self.call(query)

    def _query_appview(self, method: str, params: Any) -> Any:
        """A PDS outside Bluesky's network cannot find Bluesky's AppView, and is left to its own."""
        try:
            return self._client.invoke_query(method, params, headers=self._query_headers)
        except (RefusedError, TransientError) as error:
            about_proxy = "proxy" in str(error) or "InternalServerError" in str(error)
            if self._query_headers and about_proxy and not is_default(self._address):
                with suppress(RefusedError, TransientError):
                    response = self._client.invoke_query(method, params)
                    self._query_headers = {}
                    return response
            raise

    def call(self, request: Callable[[Client], T]) -> T:
        """The result of `request`, with retries, and one new login if the session is denied."""
        if not self.did:
            self._log_in()
        logged_in_again = False
        while True:
            try:
                return self._retry(request)
            except RefusedError as refusal:
                if refusal.status == 400 and refusal.name not in _SESSION_ERRORS:
                    raise
                if logged_in_again:
                    raise LoginError(
                        f"{self.name} denied access ({refusal.reason}). {HOW_TO_LOG_IN}"
                    ) from None
            self._log_in()
            logged_in_again = True

    def _retry(self, request: Callable[[Client], T]) -> T:
        def attempt() -> T:
            try:
                return request(self._client)
            except (ValueError, RecursionError, AtProtocolError):  # Their text can quote a token.
                raise TransientError("sent an unreadable reply") from None

        return retry(attempt, self.name, self._patience)

    def _log_in(self) -> None:
        handle, password = self._login.handle, self._login.password
        # A saved session may have moved the client to a PDS that the account has since left.
        self._client.update_base_url(self._address)
        try:
            self._retry(lambda sdk: sdk.login(handle, password, fetch_bsky_profile=False))
        except RefusedError as refusal:
            raise LoginError(
                f"{self.name} refused the login of {handle} ({refusal.reason}). {HOW_TO_LOG_IN}"
            ) from None

    def _resume_session(self) -> None:
        """Adopt the saved session, if it is whole and belongs to this handle and service."""
        try:
            saved = json.loads(session_path().read_bytes())
            session = Session.decode(saved["session"])
            if saved["owner"] != self._owner or not session.access_jwt_payload.exp:
                return
        except (OSError, ValueError, LookupError, TypeError, AttributeError, AtProtocolError):
            return
        self._client.login(session_string=session.encode(), fetch_bsky_profile=False)

    def _on_response(self, response: httpx.Response) -> None:
        check_status(self.name, response)
        if response.request.method == "GET":  # The SDK's parser refuses a page for one odd post.
            response.headers["content-type"] = "application/octet-stream"

    def _on_session_change(self, event: SessionEvent, session: Session) -> None:
        self.did = session.did
        if not is_default(self._address):  # The SDK has moved to the host that the session names.
            self._client.update_base_url(self._address)
        if event is not SessionEvent.IMPORT:
            with replacing(session_path()) as file:
                file.write(json.dumps({"owner": self._owner, "session": session.encode()}).encode())
