"""A day of a paste or an upload, decoded as `solve --from` would decode it. Nothing is stored."""

import random
from dataclasses import dataclass, replace
from itertools import filterfalse

from bskywordle.collectors.files.report import Unused
from bskywordle.game.calendar import puzzle_date
from bskywordle.game.offensive import is_offensive
from bskywordle.game.shares import Rejection, ShareRecord
from bskywordle.game.words import original_answers
from bskywordle.jobs.chats.sorter import SeveralChatsError
from bskywordle.jobs.solve.crowd import Decoding, decode_day, summarise
from bskywordle.jobs.solve.explanation import DecodeInputs, Explanation, explain
from bskywordle.jobs.solve.from_files import FileCrowds
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store import Store

_EXAMPLE_PUZZLE, _EXAMPLE_GRIDS = 1575, 12  # The puzzle is only a label.
_EXAMPLE_SENDER = "Simulated player"


@dataclass(frozen=True, slots=True)
class UploadedDay:
    explanation: Explanation
    records: list[ShareRecord]
    unused: list[Unused]
    inferred_days: int
    """The earlier days whose answers were decoded too, because the store lacks them."""


def example_chat(seed: int) -> str:
    """A chat export. Its senders' names mark it as simulated, however often it is pasted."""
    answer = random.Random(seed).choice(list(filterfalse(is_offensive, original_answers())))
    records = simulate_crowd(_EXAMPLE_PUZZLE, answer, _EXAMPLE_GRIDS, seed)
    return "\n".join(
        f"[{puzzle_date(_EXAMPLE_PUZZLE)} 08:{4 * number:02}] {_EXAMPLE_SENDER} {number}: "
        + record.share.to_text()
        for number, record in enumerate(records, start=1)
    )


def one_crowd(store: Store, crowds: FileCrowds, chat: str | None) -> tuple[FileCrowds, list[str]]:
    """The crowd to decode. Of several chats it is `chat` or the first, and their names follow."""
    try:
        return crowds.placed(store), []
    except SeveralChatsError as several:
        names = several.names
        return crowds.placed(store, chat if chat in names else names[0]), names


def decode_upload(
    store: Store, crowds: FileCrowds, puzzle: int, spoilers: Spoilers, real_answers: bool = True
) -> UploadedDay:
    """`crowds` come from `one_crowd`. Without `real_answers`, the store's are not used."""
    day, records = crowds.day(puzzle), crowds.crowd(puzzle).records
    if all((record.sender or "").startswith(_EXAMPLE_SENDER) for record in records):
        day, real_answers = replace(day, simulated=True), False
    decoded = decode_day(store, day, Decoding(), None if real_answers else {})
    solve, details = summarise(decoded.result, day.rejected, day.simulated)
    inputs = DecodeInputs(day.shares, decoded.model, decoded.past_answers, decoded.habits)
    explanation = explain(replace(solve, group=day.group), details, inputs, spoilers)
    unused = _unused(crowds, puzzle, records[0].simulated)
    return UploadedDay(explanation, records, unused, len(decoded.inferred_answers))


def _unused(crowds: FileCrowds, puzzle: int, simulated: bool) -> list[Unused]:
    """A grid of a day that has no shares goes with the nearest day that has.

    The other days' shares are odd ones out if they are fewer than this day's.
    """

    def is_nearest(day: int | None) -> bool:
        return day is None or puzzle == min(crowds.sizes, key=lambda other: abs(other - day))

    def left_out(record: ShareRecord, reason: Rejection) -> Unused:
        return Unused(reason, "", record.sender, record.share.to_text(), puzzle)

    odd_days = sorted(crowds.sizes) if crowds.sizes.total() < 2 * crowds.sizes[puzzle] else []
    odd = (record for day in odd_days if day != puzzle for record in crowds.records[day])
    unlike = (record for record in crowds.records[puzzle] if record.simulated != simulated)
    return [
        *(left_out(record, Rejection.OTHER_PUZZLE) for record in odd),
        *(game for game in crowds.unused(puzzle) if is_nearest(game.puzzle)),
        *(left_out(record, Rejection.SIMULATED) for record in unlike),
    ]
