"""The fuzzer's targets on seeded mutations, quick enough for every run."""

import random

import pytest

from tests.fuzz.seeds import PIECES, SEEDS
from tests.fuzz.targets import TARGETS


def mutated(data, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 0, 1, 4, 40, 4000))
        piece = chance.choice((b"", chance.randbytes(1), data[start:end] * 2, *PIECES))
        data = data[:start] + piece + data[end:]
    return data


@pytest.mark.parametrize(
    ("name", "runs"),
    [("post", 2000), ("posts", 200), ("upload", 200), ("answers", 200), ("words", 100)],
)
def test_any_input_gives_a_sound_result_or_a_message(name, runs):
    chance = random.Random(0)
    for _ in range(runs):
        TARGETS[name](mutated(chance.choice(SEEDS[name]), chance))
