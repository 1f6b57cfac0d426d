"""How many posts a second the Jetstream reader gets through, from the socket to the store.

A second process serves a made-up stream on loopback: one post in 1,500 is a share, and for every
ten posts there is a delete of some post that the store never held.
"""

import json
import math
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import Connection
from pathlib import Path

import zstandard
from websockets.datastructures import Headers
from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from benchmarks.measure import report
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words
from bskywordle.jobs.collect.jetstream import JetstreamReader
from bskywordle.jobs.collect.reader import Tally
from bskywordle.jobs.options import Budget, Source
from bskywordle.store import open_store

POSTS = 150_000
POSTS_PER_SHARE = 1500
POSTS_PER_DELETE = 10
TARGET = 10_000


def stream_frames() -> list[bytes]:
    chance, words = random.Random(1), list(allowed_words())
    start = datetime.now(UTC) - timedelta(minutes=30)
    share = Share(todays_puzzle(UTC), ("01000", "02201", "22222")).to_text()
    events: list[dict[str, object]] = []
    for index in range(POSTS):
        at = (start + timedelta(milliseconds=10 * index)).isoformat()
        text = " ".join(chance.choices(words, k=25)) if index % POSTS_PER_SHARE else share
        record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": at, "langs": ["en"]}
        if index % 2:
            record["reply"] = {"root": _reference(chance), "parent": _reference(chance)}
        post = {"operation": "create", "record": record, "cid": _reference(chance)["cid"]}
        events.append(_commit(chance, at) | post)
        if index % POSTS_PER_DELETE == 0:
            events.append(_commit(chance, at) | {"operation": "delete"})
    return [
        json.dumps({"$type": "message", "payload": event | {"seq": seq}}).encode()
        for seq, event in enumerate(events, start=1)
    ]


def _commit(chance: random.Random, at: str) -> dict[str, object]:
    return {
        "$type": "network.bsky.jetstream.subscribeEvents#commit",
        "did": f"did:plc:{chance.randbytes(12).hex()}",
        "time": at,
        "rev": chance.randbytes(6).hex(),
        "collection": "app.bsky.feed.post",
        "rkey": chance.randbytes(6).hex(),
    }


def _reference(chance: random.Random) -> dict[str, str]:
    uri = (
        f"at://did:plc:{chance.randbytes(12).hex()}/app.bsky.feed.post/{chance.randbytes(6).hex()}"
    )
    return {"uri": uri, "cid": f"bafyrei{chance.randbytes(26).hex()}"}


def serve_stream(pipe: Connection) -> None:
    """Everything is framed beforehand, so that the server takes no time from the reader."""
    frames = stream_frames()
    dictionary = zstandard.train_dictionary(65_536, list(frames[:2000]))
    compressor = zstandard.ZstdCompressor(dict_data=dictionary)
    packed = [compressor.compress(frame) for frame in frames]
    wire = b"".join(Frame(Opcode.BINARY, frame).serialize(mask=False) for frame in packed)

    def give_dictionary(connection: ServerConnection, request: Request) -> Response | None:
        if "getZstdDictionary" not in request.path:
            return None
        body = dictionary.as_bytes()
        return Response(200, "OK", Headers({"Content-Length": str(len(body))}), body)

    def send_all(connection: ServerConnection) -> None:
        connection.socket.sendall(wire)
        for _ in connection:
            pass

    with serve(
        send_all, "127.0.0.1", 0, process_request=give_dictionary, ping_interval=None
    ) as server:
        pipe.send((server.socket.getsockname()[1], sum(map(len, packed))))
        server.serve_forever()


def main() -> None:
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve_stream, args=(theirs,), daemon=True)
    server.start()
    port, size = ours.recv()
    os.environ["BSKYWORDLE_JETSTREAM_URL"] = f"ws://127.0.0.1:{port}"
    tally = Tally(Source.JETSTREAM)
    with tempfile.TemporaryDirectory() as home, open_store(Path(home)) as store:
        start, cpu_start = time.perf_counter(), time.process_time()
        JetstreamReader(store, Budget(math.inf, (size - 1) / 1e6)).follow(tally)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    server.kill()
    if (tally.posts_read, tally.added.total()) != (POSTS, POSTS // POSTS_PER_SHARE):
        sys.exit(f"The reader lost or repeated something. {tally.summary()}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{tally.so_far()}; {POSTS / cpu_seconds:,.0f} posts a CPU second.")
    print(f"Peak memory: {peak / (1e6 if sys.platform == 'darwin' else 1e3):,.0f} MB")
    met = report("Jetstream reader", POSTS / seconds, TARGET, "posts a second", at_least=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
