"""Changing the day of a chat that was uploaded to Decode: `python -m benchmarks.uploading`.

The chat has five simulated regulars on 60 days, and the store knows none of their answers.
"""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import report
from bskywordle.game.calendar import puzzle_date
from bskywordle.game.words import original_answers
from bskywordle.jobs.solve.crowd import Decoding, load_decoder
from bskywordle.jobs.solve.from_files import upload_crowds
from bskywordle.jobs.solve.upload import decode_upload
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models import decoding
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store import open_store

_DAYS, _PLAYERS = range(1500, 1560), 5


def main() -> None:
    chat = "\n".join(
        f"[{puzzle_date(day)} 08:30] Player {number}: {record.share.to_text()}"
        for day, word in zip(_DAYS, original_answers()[::30], strict=False)
        for number, record in enumerate(simulate_crowd(day, word, _PLAYERS, 0, regulars=_PLAYERS))
    )
    crowds = upload_crowds(chat.encode())
    load_decoder(Decoding())
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder)) as store:
        crowds = crowds.placed(store)

        def cost(day: int) -> tuple[int, float]:
            start = time.process_time()
            with patch.object(decoding, "Decoder", wraps=decoding.Decoder) as decoder:
                decode_upload(store, crowds, day, Spoilers())
            return decoder.call_count, time.process_time() - start

        print("The latest day: {} decodes, {:.2f} CPU seconds".format(*cost(_DAYS[-1])))
        decodes, seconds = max(map(cost, _DAYS[-2::-7]))
        report(f"Another day, in {seconds:.2f} CPU seconds", decodes, 1, "decodes")


if __name__ == "__main__":
    main()
