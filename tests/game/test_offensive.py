"""The offensive words. No test spells one: they come from the library, or by checksum."""

import csv

from better_profanity import Profanity

from bskywordle.data import FOLDER
from bskywordle.game.offensive import checksum, is_offensive, offensive_mask
from bskywordle.game.words import allowed_words


def test_the_mask_marks_the_offensive_words():
    assert offensive_mask().tolist() == [is_offensive(word.upper()) for word in allowed_words()]
    assert 250 < offensive_mask().sum() < 300


def test_plurals_of_the_librarys_words_are_offensive():
    listed = {str(word) for word in Profanity().CENSOR_WORDSET}
    plurals = [word for word in allowed_words() if word not in listed and word[:4] in listed]
    assert sum(is_offensive(word) for word in plurals if word.endswith("s")) > 15


def test_each_checksum_names_one_allowed_word():
    added = (FOLDER / "offensive_checksums.txt").read_text("ascii").split()
    named = [word for word in allowed_words() if checksum(word) in added]
    assert sorted(map(checksum, named)) == added
    assert all(map(is_offensive, named))


def test_ordinary_words_are_not_offensive():
    ordinary = "fated hives waded pawns weeds slope screw organ prick spice night grape cumin"
    assert not any(map(is_offensive, ordinary.split()))


def test_no_past_answer_is_offensive(corpus):
    with (corpus / "answers.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 1900
    assert not any(is_offensive(row[key]) for row in rows for key in ("answer", "alt_answer"))
