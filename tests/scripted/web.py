"""A PDS with search and posting, a public AppView with feeds, and the NYT endpoint."""

import base64
import json
import threading
import time
from bisect import insort
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from bskywordle.game.calendar import puzzle_on
from tests.scripted.posts import stamp

HANDLE, PASSWORD = "reader.test", "abcd-efgh-ijkl-mnop"
DID = "did:plc:reader"
_CID = "bafyreib2rxk3rybk3aobmv5cjuql3bm2twh4jo5uxgf5kpqcsgz7soitae"


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    content_type: str = "application/json"
    missing_bytes: int = 0
    drips: str | None = None
    """The part that comes a byte at a time and never ends: "headers" or "body"."""


def error(status, name="Failure", message="scripted", **headers):
    named = {key.replace("_", "-"): str(value) for key, value in headers.items()}
    return Reply(status, {"error": name, "message": message}, named)


FORBIDDEN = Reply(403, b"<html>Forbidden</html>", content_type="text/html")


def drop(call):
    """Close the connection without a word."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        url = urlsplit(self.path)
        reply = self.server.owner.answer(Call(url.path, parse_qs(url.query), self.headers, body))
        if reply is None:
            return
        if reply.drips:
            self._drip(b"X-Slow: " if reply.drips == "headers" else b"\r\n")
            return
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.server.owner.bytes_sent += len(data)
        self.send_response(reply.status)
        length = len(data) + reply.missing_bytes
        for name, value in (
            {"Content-Type": reply.content_type, "Content-Length": length} | reply.headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        self.do_GET()

    def _drip(self, start):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + start)
        while not self.server.owner.closing.wait(0.02):
            self.wfile.write(b"x")

    def log_message(self, *arguments):
        pass


@dataclass
class Call:
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def param(self, name, default=None):
        return self.query.get(name, [default])[0]


class WebServer:
    """`script[method]` holds replies, or functions of the call, to give before the normal ones."""

    def __init__(self):
        self.script = defaultdict(deque)
        self.calls = defaultdict(list)
        self.bytes_sent = 0
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self._server.handle_error = lambda *arguments: None  # Clients get killed on purpose.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, call):
        method = self.method_of(call)
        self.calls[method].append(call)
        step = self.script[method].popleft() if self.script[method] else getattr(self, method)
        return step(call) if callable(step) else step

    def hang(self, call):
        self.closing.wait()


class Nyt(WebServer):
    def __init__(self):
        super().__init__()
        self.words = {}

    @property
    def asked(self):
        return [puzzle_on(self._day(call)) for call in self.calls["word"]]

    def method_of(self, call):
        return "word"

    def word(self, call):
        day = self._day(call)
        if (puzzle := puzzle_on(day)) not in self.words:
            return Reply(404, {"status": "ERROR"})
        record = {"id": 7, "solution": self.words[puzzle], "print_date": day.isoformat()}
        return Reply(body=record | {"days_since_launch": puzzle, "editor": "An Editor"})

    def _day(self, call):
        return date.fromisoformat(call.path.removeprefix("/svc/wordle/v2/").removesuffix(".json"))


class Pds(WebServer):
    """Search honours `since` and `until`, gives the latest first, and stops at `cap` hits."""

    _METHODS = (
        ("createSession", "login"),
        ("refreshSession", "refresh"),
        ("searchPosts", "search"),
        ("getPosts", "get_posts"),
        ("getAuthorFeed", "feed"),
        ("getRecord", "get_record"),
        ("createRecord", "create_record"),
        ("uploadBlob", "upload_blob"),
    )

    def __init__(self):
        super().__init__()
        self.posts = []
        self.records = {}
        """What the account has posted, by record key."""
        self.session_extras = {}
        self.cap = None
        self.access_seconds = 7200
        self.tokens = set()
        self._offsets = {}

    def method_of(self, call):
        return dict(self._METHODS)[call.path.rpartition(".")[2]]

    def login(self, call):
        sent = json.loads(call.body)
        if (sent["identifier"], sent["password"]) != (HANDLE, PASSWORD):
            return error(401, "AuthenticationRequired")
        return self._session()

    def refresh(self, call):
        return self._session() if call.token in self.tokens else error(400, "ExpiredToken")

    def search(self, call):
        if not call.token:
            return FORBIDDEN
        if call.token not in self.tokens:
            return error(400, "InvalidToken")
        since, until = (datetime.fromisoformat(call.param(name)) for name in ("since", "until"))
        hits = [post for post in self.posts if since <= post.at < until]
        hits = sorted(hits, key=lambda post: post.at, reverse=True)[: self.cap]
        start = self._offsets[call.param("cursor")] if call.param("cursor") else 0
        end = start + min(int(call.param("limit")), 100)
        cursor = None
        if end < len(hits):
            cursor = f"opaque+/= {len(self._offsets)} {threading.get_ident()}"
            self._offsets[cursor] = end
        return page(hits[start:end], cursor)

    def feed(self, call):
        return error(401, "AuthMissing")

    def get_posts(self, call):
        if len(call.query["uris"]) > 25:
            return error(400, "InvalidRequest")
        return page([post for post in self.posts if post.uri in call.query["uris"]])

    def get_record(self, call):
        if (rkey := call.param("rkey")) not in self.records:
            return error(400, "RecordNotFound")
        return Reply(body=_reference(rkey) | {"value": self.records[rkey]})

    def create_record(self, call):
        sent = json.loads(call.body)
        if call.token not in self.tokens:
            return error(400, "InvalidToken")
        if sent["rkey"] in self.records:
            return error(500, "InternalServerError")
        self.records[sent["rkey"]] = sent["record"]
        return Reply(body=_reference(sent["rkey"]))

    def upload_blob(self, call):
        link = {"$link": "bafkreibme22gw2h7y2h7tg2fhqotaqjucnbc24deqo72b6mkl2egezxhvy"}
        blob = {"$type": "blob", "ref": link, "mimeType": "image/png", "size": len(call.body)}
        return Reply(body={"blob": blob})

    def _session(self):
        access, refresh = self._token(self.access_seconds), self._token(90 * 86400)
        identity = {"handle": HANDLE, "did": DID} | self.session_extras
        return Reply(body=identity | {"accessJwt": access, "refreshJwt": refresh})

    def _token(self, seconds):
        claims = {"sub": DID, "exp": int(time.time()) + seconds}
        parts = ({"alg": "none"}, claims | {"jti": str(time.time_ns())}, "signature")
        encoded = (base64.urlsafe_b64encode(json.dumps(part).encode()) for part in parts)
        token = ".".join(part.decode().rstrip("=") for part in encoded)
        self.tokens.add(token)
        return token


class AppView(WebServer):
    """Feeds, newest first. A cursor holds between runs, and after new posts, as the real one's."""

    def __init__(self):
        super().__init__()
        self.feeds = defaultdict(list)
        """By DID: (time, item), newest first."""
        self.views = {}
        self.gone, self.private = set(), set()
        self.served = Counter()
        """How often each post was sent in a feed."""

    @property
    def asked(self):
        return [call.param("actor") for call in self.calls["feed"]]

    def post(self, posts):
        for post in posts:
            self.views[post.uri] = view(post)
            self._add(post.did, post.at, {"post": self.views[post.uri]})

    def repost(self, did, post, at):
        reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": stamp(at)}
        self._add(did, at, {"post": view(post), "reason": reason | {"by": {"did": did}}})

    def _add(self, did, at, item):
        insort(self.feeds[did], (at.timestamp(), item), key=lambda entry: -entry[0])

    def method_of(self, call):
        return "feed" if call.path.endswith("getAuthorFeed") else "get_posts"

    def feed(self, call):
        if (did := call.param("actor")) in self.gone:
            return error(400, "InvalidRequest", "Profile not found")
        before, limit = float(call.param("cursor", "at inf")[3:]), int(call.param("limit"))
        if not 0 < limit <= 100:
            return error(400, "InvalidRequest", "limit must be from 1 to 100")
        rest = [entry for entry in self.feeds[did] if entry[0] < before]
        items = [item for _, item in rest[:limit]]
        self.served.update(item["post"]["uri"] for item in items)
        for item in items:
            for profile in (item["post"]["author"], item.get("reason", {}).get("by", {})):
                if profile.get("did") in self.private:
                    profile["labels"] = [{"src": profile["did"], "val": "!no-unauthenticated"}]
        cursor = {"cursor": f"at {rest[limit - 1][0]}"} if len(rest) > limit else {}
        return Reply(body={"feed": items} | cursor)

    def get_posts(self, call):
        posts = [self.views[uri] for uri in call.query["uris"] if uri in self.views]
        return Reply(body={"posts": [p for p in posts if p["author"]["did"] not in self.gone]})


def _reference(rkey):
    return {"uri": f"at://{DID}/app.bsky.feed.post/{rkey}", "cid": _CID}


def view(post):
    return {
        "uri": post.uri,
        "cid": _CID,
        "author": {"did": post.did, "handle": "someone.test"},
        "record": post.record,
        "indexedAt": stamp(post.at),
    }


def page(posts, cursor=None, **headers):
    body = {"posts": [view(post) for post in posts]} | ({"cursor": cursor} if cursor else {})
    return Reply(body=body, headers={key.replace("_", "-"): headers[key] for key in headers})
