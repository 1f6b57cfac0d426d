"""Importing 100,000 posts and a million: `python -m benchmarks.importing [POSTS...]`.

The posts are made up, in the shape of Bluesky's: each has a URI, an author and a time, some have
remarks around the share, and a tenth are clones.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import report, run_command
from bskywordle.game.patterns import PATTERNS, WIN, can_happen
from bskywordle.game.shares import Share

_ROWS = [pattern for pattern in PATTERNS if can_happen(pattern) and pattern != WIN]
_REMARKS = ("{}", "{}", "{}", "Phew, that was close.\n\n{}\n\n#Wordle", "{}\nA lucky start today")
_SECONDS_A_MILLION = 60
_MEGABYTES = 500


def write_posts(path: Path, count: int) -> None:
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            rows = (*chance.choices(_ROWS, k=chance.randint(2, 5)), WIN)
            text = chance.choice(_REMARKS).format(
                Share(500 + number * 1000 // count, rows).to_text()
            )
            post = {
                "uri": f"at://did:plc:{chance.getrandbits(96):024x}/app.bsky.feed.post/3k{number}",
                "text": text if number % 10 else text.replace("Wordle", "Wordle (ES)"),
                "created_at": "2025-10-11T08:30:00.000Z",
            }
            file.write(json.dumps(post, ensure_ascii=False) + "\n")


def main() -> None:
    for count in [int(argument) for argument in sys.argv[1:]] or [100_000, 1_000_000]:
        with tempfile.TemporaryDirectory() as folder:
            posts = Path(folder) / "posts.jsonl"
            write_posts(posts, count)
            seconds, megabytes = run_command("import", posts, env={"BSKYWORDLE_HOME": folder})
        report(f"import of {count:,} posts", seconds, _SECONDS_A_MILLION * count / 1e6, "s")
        report(f"import of {count:,} posts, memory", megabytes, _MEGABYTES, "MB")


if __name__ == "__main__":
    main()
