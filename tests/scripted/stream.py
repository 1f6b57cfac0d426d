"""Jetstream: the past from a cursor, zstd frames, and the ways in which a connection ends."""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from urllib.parse import parse_qs, urlsplit

import zstandard
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response
from websockets.sync.server import serve

from tests.scripted.posts import Post, stamp

_TYPE = "network.bsky.jetstream.subscribeEvents#"


@cache
def dictionary():
    now = datetime.now(UTC)
    samples = [frame(created(Post(f"words {n}", now)) | {"seq": n}).encode() for n in range(300)]
    return zstandard.train_dictionary(2048, samples)


def frame(payload):
    return json.dumps({"$type": "message", "payload": payload}, ensure_ascii=False)


def notice(name):
    return frame({"$type": f"{_TYPE}info", "name": name})


def _commit(post, operation, at):
    return {
        "$type": f"{_TYPE}commit",
        "did": post.did,
        "time": stamp(at),
        "witnessedAt": stamp(at),
        "rev": "3l3qo2vutsw2b",
        "operation": operation,
        "collection": "app.bsky.feed.post",
        "rkey": post.rkey,
    }


def created(post):
    return _commit(post, "create", post.at) | {"record": post.record}


def deleted(post, at):
    return _commit(post, "delete", at)


def account_changed(did, status, at):
    account = {"did": did, "seq": 1, "time": stamp(at), "active": False, "status": status}
    return {"$type": f"{_TYPE}account", "did": did, "time": stamp(at), "account": account}


def _witnessed(event):
    return datetime.fromisoformat(event.get("witnessedAt", event["time"]))


def refusal(status, name, message=""):
    body = json.dumps({"error": name, "message": message})
    return _response(status, body.encode(), "application/json")


def _response(status, body, content_type):
    headers = Headers({"Content-Type": content_type, "Content-Length": str(len(body))})
    return Response(status, "Scripted", headers, body)


def close(connection):
    connection.close()


def cut(connection):
    connection.socket.shutdown(socket.SHUT_RDWR)


def too_slow(connection):
    connection.send(json.dumps({"$type": "error", "error": "ConsumerTooSlow"}))


def stall(connection):
    """Stay connected and send nothing."""
    for _ in connection:
        pass


class Jetstream:
    """`refusals` answer the next handshakes; `endings` are (events to send, how to end)."""

    def __init__(self, first_seq=1000, tls=None):
        self.events = []
        self.refusals, self.endings = deque(), deque()
        self.queries = []
        self.junk = []
        self.encode = frame
        self.compresses = True
        self.live = True
        """Whether chatter keeps coming after the last event, as on the real stream."""
        self.oldest = None
        self.early_start = timedelta()
        """The real server can start up to an hour before a recent time, without a word."""
        self._first_seq, self._lock = first_seq, threading.Lock()
        self._closing = threading.Event()
        self._server = serve(
            self._subscribe,
            "127.0.0.1",
            0,
            subprotocols=["xrpc.v1.json"],
            process_request=self._ask,
            ssl=tls,
        )
        self.host = f"127.0.0.1:{self._server.socket.getsockname()[1]}"
        self.url = f"ws://{self.host}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def cursors(self):
        return [int(query["cursor"][0]) for query in self.queries]

    def add(self, *payloads):
        with self._lock:
            for payload in payloads:
                self.events.append(payload | {"seq": self._first_seq + len(self.events)})

    def post(self, posts):
        self.add(*map(created, posts))

    def close(self):
        self._closing.set()
        self._server.shutdown()

    def _ask(self, connection, request):
        url = urlsplit(request.path)
        if url.path == "/xrpc/network.bsky.jetstream.getZstdDictionary" and self.compresses:
            return _response(200, dictionary().as_bytes(), "application/octet-stream")
        if url.path != "/xrpc/network.bsky.jetstream.subscribeEvents":
            return refusal(404, "MethodNotImplemented")
        self.queries.append(query := parse_qs(url.query))
        if self.refusals:
            return self.refusals.popleft()
        if self.oldest and int(query["cursor"][0]) < self.oldest:
            return refusal(400, "CursorTooOld")
        return None

    def _subscribe(self, connection):
        query = parse_qs(urlsplit(connection.request.path).query)
        compressor = zstandard.ZstdCompressor(dict_data=dictionary())

        def send(text):
            packed = "zstdDictionary" in query
            data = text if isinstance(text, bytes) else text.encode()
            connection.send(compressor.compress(data) if packed else text)

        limit, ending = self.endings.popleft() if self.endings else (None, None)
        with suppress(ConnectionClosed):
            for junk in self.junk:
                connection.send(junk)
            place = self._place(int(query["cursor"][0]), send)
            for sent in count():
                if sent == limit or not self._await_event(place + sent):
                    break
                send(self.encode(self.events[place + sent]))
            if ending:
                ending(connection)

    def _place(self, cursor, send):
        kept = [event["seq"] >= (self.oldest or 0) for event in self.events]
        if cursor < 1e15:
            if cursor > self._first_seq + len(self.events):
                send(notice("FutureCursor"))
            wanted = [event["seq"] >= cursor for event in self.events]
        else:
            since = datetime.fromtimestamp(0, UTC) + timedelta(microseconds=cursor)
            wanted = [_witnessed(event) >= since - self.early_start for event in self.events]
        if any(want and not keep for want, keep in zip(wanted, kept, strict=False)):
            send(notice("OutdatedCursor"))
        pairs = enumerate(zip(wanted, kept, strict=False))
        return next((index for index, pair in pairs if all(pair)), len(kept))

    def _await_event(self, index):
        while index >= len(self.events):
            if self._closing.wait(0.02):
                return False
            if self.live:
                self.post([Post("Good morning", datetime.now(UTC))])
        return True
