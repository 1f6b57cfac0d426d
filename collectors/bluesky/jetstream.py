"""Shares from Jetstream, which carries every post on Bluesky and needs no account.

The SDK's client is not used: it reconnects for ever in silence, and counts no bytes.
"""

import json
import logging
import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

import zstandard
from websockets.exceptions import (
    ConnectionClosed,
    ConnectionClosedOK,
    InvalidStatus,
    WebSocketException,
)
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

from bskywordle.collectors.bluesky.posts import (
    POST_COLLECTION,
    POST_URI,
    ParsedPosts,
    post_uri,
    read_time,
)
from bskywordle.collectors.config import host_of, jetstream_addresses
from bskywordle.collectors.keys import account_token
from bskywordle.collectors.retry import (
    PATIENT,
    Patience,
    TransientError,
    backoff,
    bad_status,
    outage,
    server_words,
)
from bskywordle.collectors.transport import (
    CONNECT_SECONDS,
    MAX_REPLY_BYTES,
    USER_AGENT,
    Http,
    proxy_errors,
    tls_context,
    unreachable,
)

BATCH_FRAMES = 2000
BATCH_SECONDS = 1.0
SILENCE_SECONDS = 8.0
"""The real stream has dozens of posts a second, so this long without one is a stall or the end."""

_METHODS = "/xrpc/network.bsky.jetstream"
_MAX_EMPTY_CLOSES = 3
_MAX_ODD_FRAMES = 300  # In a row. One account can write 200 records at once.
_FEW_ODD_FRAMES = 3  # Enough, where no post at all has been understood.
_MAX_GAP = timedelta(minutes=1)
_HOST_OVERLAP = timedelta(seconds=5)  # Two servers see one event at slightly different times.
_EPOCH = datetime.fromtimestamp(0, UTC)

# A dropped connection is handled here; the library would also log its traceback.
logging.getLogger("websockets").addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place in the stream. A sequence number is exact, but only on the host that gave it."""

    time: datetime
    seq: int | None = None
    host: str | None = None

    def seq_on(self, host: str) -> int | None:
        return self.seq if host == self.host else None

    def is_after(self, other: "Cursor") -> bool:
        """Whether there is progress. Another host's copy of the same events is none."""
        return self.time > other.time or (other.host in (None, self.host) and self.seq != other.seq)

    def parameter_for(self, host: str) -> int:
        """The sequence number if it holds on that host, or else the time in microseconds."""
        if (seq := self.seq_on(host)) is not None:
            return seq
        moment = self.time if self.seq is None else self.time - _HOST_OVERLAP
        return (moment - _EPOCH) // timedelta(microseconds=1)


@dataclass(slots=True)
class Batch:
    """About a second of reading. Once `posts` is stored, so is all up to `cursor`."""

    cursor: Cursor
    posts: ParsedPosts = field(default_factory=lambda: ParsedPosts("jetstream"))
    frames: int = 0
    size: int = 0
    """Bytes received."""
    uncompressed: bool = False
    error: str | None = None
    """Why no posts are coming at the moment."""
    skipped: bool = False
    """Whether the server no longer had the events that were asked for."""


class _StaleCursorError(TransientError):
    """The server cannot resume from that sequence number."""


class _ClosedError(TransientError):
    """The server closed the connection in good order."""


class _SilenceError(TransientError):
    """An open connection has sent nothing for too long."""


def read_stream(
    start: Cursor,
    until: datetime | None = None,
    endless: bool = False,
    patience: Patience = PATIENT,
) -> Generator[Batch, None, None]:
    """Batches from `start` on, across reconnections and hosts, and empty ones while nothing comes.

    It ends at `until`, or when the servers have nothing more. It raises `ServiceError` once every
    host has used up its tries. An `endless` stream that has once worked does neither.
    """
    reader = _Reader(start, until, min(CONNECT_SECONDS, patience.reply_seconds))
    hosts = _Hosts(start.host, patience)
    while True:
        before = reader.cursor
        try:
            yield from reader.read_connection(hosts.current)
            return
        except TransientError as error:
            message = hosts.record_failure(error, advanced=reader.cursor.is_after(before))
            if isinstance(error, _StaleCursorError):
                reader.cursor = replace(reader.cursor, seq=None)
        yield reader.flush(message)
        if not (endless and hosts.any_worked) and hosts.are_finished():
            return
        seconds = hosts.seconds_to_wait()
        while seconds > BATCH_SECONDS:  # Empty batches let the caller keep to its deadline.
            time.sleep(BATCH_SECONDS)
            seconds -= BATCH_SECONDS
            yield reader.flush(message)
        time.sleep(seconds)


class _Hosts:
    """Failover: which server to use, and how each has failed since the last event came."""

    def __init__(self, preferred: str | None, patience: Patience) -> None:
        self._addresses = sorted(jetstream_addresses(), key=lambda at: host_of(at) != preferred)
        self._patience = patience
        self._failures: Counter[str] = Counter()
        self._errors: dict[str, TransientError] = {}
        self._at_end = False
        self.current = self._addresses[0]
        self.any_worked = False

    def record_failure(self, error: TransientError, advanced: bool) -> str | None:
        """Move on from a host that gave nothing. Returns a message, unless it ended in order."""
        address = self.current
        if advanced:
            self._failures.clear()
            self._at_end = False
        else:
            place = self._addresses.index(address) + 1
            self.current = self._addresses[place % len(self._addresses)]
        self._failures[address] += 1
        self._errors[address] = error
        if isinstance(error, _SilenceError):
            self._at_end |= not advanced
        elif isinstance(error, _ClosedError):
            self._at_end |= self._failures[address] >= _MAX_EMPTY_CLOSES
        in_order = isinstance(error, _SilenceError | _ClosedError)
        self.any_worked |= advanced or in_order
        return None if in_order else f"Jetstream at {host_of(address)} {error}"

    def are_finished(self) -> bool:
        """Whether one has nothing more and the others were tried. Raises if all are down."""
        tries = min(self._failures[address] for address in self._addresses)
        if tries >= self._patience.tries and not self._at_end:
            each = (f"at {host_of(at)} {self._errors[at]}" for at in self._addresses)
            raise outage(f"Jetstream {', and '.join(each)}", self._patience.tries)
        return self._at_end and tries > 0

    def seconds_to_wait(self) -> float:
        if not (failures := self._failures[self.current]):
            return 0.0
        asked = min(self._errors[self.current].wait, self._patience.rate_limit_seconds)
        return max(backoff(failures) / len(self._addresses), asked)


class _Reader:
    """Turns frames into batches, and keeps the cursor from one connection to the next.

    The cursor passes an odd frame only once a post after it is understood. So a stream in a new
    format is never marked as read.
    """

    def __init__(self, start: Cursor, until: datetime | None, connect_seconds: float) -> None:
        self.cursor = start
        self._until, self._connect_seconds = until, connect_seconds
        self._batch = Batch(start)
        self._resuming = self._any_understood = False
        self._odd_frames, self._oddity = 0, ""

    def read_connection(self, address: str) -> Iterator[Batch]:
        """Returns on reaching `until`; any other end is a `TransientError`."""
        self._odd_frames = 0
        try:
            yield from self._read_frames(address)
        except (_ClosedError, _SilenceError):
            if not self._is_baffled():
                raise
        if self._is_baffled():
            raise TransientError(self._oddity)
        self.cursor = replace(self.cursor, time=self._until or self.cursor.time)
        yield self.flush()

    def flush(self, error: str | None = None) -> Batch:
        batch, self._batch = self._batch, Batch(self.cursor)
        batch.cursor, batch.error = self.cursor, error
        return batch

    def _is_baffled(self) -> bool:
        return self._odd_frames >= (_MAX_ODD_FRAMES if self._any_understood else _FEW_ODD_FRAMES)

    def _read_frames(self, address: str) -> Iterator[Batch]:
        host = host_of(address)
        self._resuming = self.cursor.seq_on(host) is not None
        frames = _frames(address, self.cursor.parameter_for(host), self._connect_seconds)
        with closing(frames):
            flushed_at, silence = time.monotonic(), 0.0
            for frame, size, compressed in frames:
                self._batch.frames += 1
                self._batch.size += size
                self._batch.uncompressed |= bool(size) and not compressed
                if size and (not self._take(frame, host) or self._odd_frames >= _MAX_ODD_FRAMES):
                    return
                if size and not self._odd_frames:
                    silence = 0.0
                waited = time.monotonic() - flushed_at
                if self._batch.frames >= BATCH_FRAMES or waited >= BATCH_SECONDS:
                    if not size or self._is_baffled():
                        silence += BATCH_SECONDS
                    if silence >= SILENCE_SECONDS:
                        raise _SilenceError("went silent")
                    baffled = f"Jetstream at {host} {self._oddity}" if self._is_baffled() else None
                    yield self.flush(baffled)
                    flushed_at = time.monotonic()

    def _take(self, frame: object, host: str) -> bool:
        """Add one frame to the batch, and say whether to go on."""
        last_seq, last_time = self.cursor.seq_on(host), self.cursor.time
        match frame:
            case {"$type": "error"}:
                raise TransientError(f"sent the error {server_words(json.dumps(frame).encode())}")
            case {"payload": {"seq": int(seq)} as event} if seen_at := read_time(
                event.get("witnessedAt") or event.get("time")
            ):
                pass
            case {"payload": {"name": str(notice)}}:
                self._batch.skipped |= notice == "OutdatedCursor"
                if notice == "FutureCursor" and last_seq is not None:
                    raise _StaleCursorError("has started a new sequence")
                return True
            case _:
                self._note_odd("frames", frame)
                return True
        # One host name can front several servers, and another's numbers may skip hours ahead.
        if self._resuming and seen_at > last_time + _MAX_GAP:
            raise _StaleCursorError("has started a new sequence")
        self._resuming = False
        if last_seq is not None and seq <= last_seq:  # Delivery is at least once.
            return True
        if self._until and seen_at >= self._until:
            return False
        self._add_event(dict(event), seen_at)
        if not self._odd_frames:
            self.cursor = Cursor(max(last_time, seen_at), seq, host)
        return True

    def _add_event(self, event: dict[str, Any], seen_at: datetime) -> None:
        posts, uri = self._batch.posts, post_uri(event.get("did"), event.get("rkey"))
        if isinstance(account := event.get("account"), dict):
            if account.get("status") == "deleted":
                posts.deleted[account_token(str(event.get("did")))] = seen_at
        elif event.get("collection") != POST_COLLECTION or not POST_URI.fullmatch(uri):
            self._note_odd("events", event)
        elif event.get("operation") == "delete":
            posts.deleted[uri] = seen_at
        elif posts.add_post(uri, record := event.get("record"), seen_at):
            self._odd_frames, self._any_understood = 0, True
        else:
            self._note_odd("post records", record or event)

    def _note_odd(self, what: str, sample: object) -> None:
        """The sample is told by its keys alone, since its values may be somebody's post."""
        shape = f"with the keys {', '.join(sample)}" if isinstance(sample, dict) else "no objects"
        self._odd_frames += 1
        self._oddity = (
            f"sent {what} that cannot be understood ({server_words(shape.encode(errors='replace'))}"
            "; a newer bskywordle may read them)"
        )


def _frames(
    address: str, cursor: int, connect_seconds: float
) -> Generator[tuple[object, int, bool], None, None]:
    """One connection's frames, each with its size on the wire and whether it came compressed.

    An unreadable frame is None. So is `BATCH_SECONDS` of silence, with size 0.
    """
    with _transient_errors():
        socket, dictionary = _subscribe(address, cursor, connect_seconds)
        decompressor = zstandard.ZstdDecompressor(dict_data=dictionary)
        with socket:
            while True:
                data, frame = b"", None
                with suppress(TimeoutError):
                    data = socket.recv(BATCH_SECONDS, decode=False)
                compressed = data.startswith(zstandard.FRAME_HEADER)
                with suppress(ValueError, RecursionError, zstandard.ZstdError):
                    text = decompressor.decompress(data, MAX_REPLY_BYTES) if compressed else data
                    frame = json.loads(text.decode())
                yield frame, len(data), compressed


@proxy_errors()
def _subscribe(
    address: str, cursor: int, seconds: float, fetches: int = 2
) -> tuple[ClientConnection, zstandard.ZstdCompressionDict | None]:
    """A retired dictionary is fetched again, once. With none, the stream comes uncompressed."""
    query = {"collections": POST_COLLECTION, "kinds": ["commit", "account"], "cursor": cursor}
    dictionary = _zstd_dictionary(address, seconds) if fetches else None
    if dictionary is not None:
        query["zstdDictionary"] = dictionary.dict_id()
    try:
        socket = connect(
            f"{address}{_METHODS}.subscribeEvents?{urlencode(query, doseq=True)}",
            ssl=tls_context() if address.lower().startswith("wss") else None,
            subprotocols=[Subprotocol("xrpc.v1.json")],
            user_agent_header=USER_AGENT,
            open_timeout=seconds,
            close_timeout=0.1,  # The reply to a close would come behind the whole backlog.
            max_size=MAX_REPLY_BYTES,
        )
    except InvalidStatus as error:
        if dictionary is None or b"UnknownZstdDictionary" not in error.response.body:
            raise
        return _subscribe(address, cursor, seconds, fetches - 1)
    return socket, dictionary


def _zstd_dictionary(address: str, seconds: float) -> zstandard.ZstdCompressionDict | None:
    with suppress(TransientError), Http("http" + address[2:], seconds) as client:
        reply = client.get(f"{_METHODS}.getZstdDictionary")
        dictionary = zstandard.ZstdCompressionDict(reply.content)
        if reply.is_success and dictionary.dict_id():
            return dictionary
    return None


@contextmanager
def _transient_errors() -> Iterator[None]:
    try:
        yield
    except InvalidStatus as error:
        headers = {name.lower(): value for name, value in error.response.headers.raw_items()}
        body = bytes(error.response.body)
        refusal = bad_status(error.response.status_code, headers, body)
        raise _StaleCursorError(str(refusal)) if b"CursorTooOld" in body else refusal from None
    except ConnectionClosedOK:
        raise _ClosedError("closed the connection") from None
    except ConnectionClosed as error:
        words = server_words(error.rcvd.reason.encode()) if error.rcvd else ""
        raise TransientError("dropped the connection" + (words and f" ({words})")) from None
    except WebSocketException:
        raise TransientError("did not answer as a WebSocket server") from None
    except OSError as error:
        raise unreachable(error) from None
