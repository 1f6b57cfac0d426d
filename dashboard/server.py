"""Serving the app through waitress."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waitress import create_server

from bskywordle import play
from bskywordle.collectors.files.limits import MAX_UPLOAD_BYTES
from bskywordle.dashboard.app import create_app
from bskywordle.dashboard.guards import host_name, is_loopback
from bskywordle.dashboard.waiting import page_display
from bskywordle.errors import InputError, StorageError
from bskywordle.jobs.solve.crowd import Decoding, load_decoder
from bskywordle.progress import activity, use_display, warn

_MAX_REQUEST_BYTES = 2 * MAX_UPLOAD_BYTES  # An upload grows by a third on its way, as base 64.
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True, slots=True)
class Listener:
    url: str
    server: Any

    def serve(self) -> None:
        """Answer requests until Ctrl-C."""
        use_display(page_display)
        self.server.run()


def read_base_path(text: str) -> str:
    """`dash/wordle/` as `/dash/wordle`, and `/` as the empty string."""
    parts = [part for part in text.split("/") if part]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise InputError(f"{text!r:.80} is not a base path. Give a path such as /dash/wordle/.")
    return "".join(f"/{part}" for part in parts)


def read_public_host(text: str) -> str:
    name = host_name(text)
    if not re.fullmatch(r"[\w.:-]+", name, re.ASCII):
        raise InputError(f"{text!r:.80} is not a host name. Give a name such as example.org.")
    return name


@contextmanager
def listening(
    home: Path,
    host: str,
    port: int,
    demo: bool = False,
    base_path: str = "",
    public_hosts: Sequence[str] = (),
) -> Iterator[Listener]:
    """The dashboard, bound to its address. Port 0 takes any free one."""
    app = create_app(
        home, demo=demo, local=is_loopback(host), base_path=base_path, public_hosts=public_hosts
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page load always queues.
    try:
        server = create_server(
            app.server,
            host=host,
            port=port,
            url_prefix=base_path,  # It also takes requests from which a proxy has removed it.
            ident="bskywordle",
            max_request_body_size=_MAX_REQUEST_BYTES,
            inbuf_overflow=_MAX_REQUEST_BYTES,  # Or else an upload would pass through a file.
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is no address of this machine"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    try:
        yield Listener(f"{_origin(server)}{base_path}/", server)
    finally:
        server.close()


def _origin(server: Any) -> str:
    """A name such as localhost may be bound at several addresses, and the first will do."""
    several = getattr(server, "effective_listen", None)
    host, port = several[0] if several else (server.effective_host, server.effective_port)
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def warm_up() -> None:
    """Load the model and its tables now, while the terminal can show progress."""
    try:
        with activity("Loading the model"):
            load_decoder(Decoding())
            play.suggest(play.read_clues(["stare=22220"]))
            play.rank_openers(limit=1)
    except StorageError as error:  # The history needs no model, and other pages repeat this.
        warn(str(error))
