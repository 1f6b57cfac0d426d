import pytest

from bskywordle.collectors.files.words import read_word_list
from bskywordle.errors import InputError

WORDS = ["plumb", "crane", "query"]


@pytest.mark.parametrize(
    "content",
    [
        "plumb\ncrane\nquery\nplumb",
        "PLUMB\r\n\r\n Crane \r\nquery\r\n".encode("utf-16"),
        "plumb\rcrane\rquery".encode("utf-8-sig"),
        "# Favourites\n1. plumb\n2. crane\n3. query",
        "plumb, crane; query",
        "plumb\ncrane\n# the other 100 words\nquery 3",
        "plumb\n# from here\ncrane 1 2\nquery 3 4",
        "plumb 1,200\ncrane 3.5\nquery 2",
        "Favourites;\nRank;Word\n1;plumb\n;\n2;crane\n3;query",
        "plumb # first\ncrane\t#great start\n# answer\nquery // never",
        "words,score\nplumb,3\ncrane,4\nquery,5",
        "# Mine\nentry;count\nplumb;3\ncrane;4\nquery;5",
        "#,Words,Notes\n1,plumb,great\n2,crane,\n3,query,never",
        "Opener,Level\nplumb,great\ncrane,solid\nquery,weird",
        "guess score\nplumb 3\ncrane 4\nquery 5",
        '["plumb", "crane", "query"]',
        "['plumb', 'crane', 'query']",
    ],
)
def test_files_as_people_save_them(saved, caplog, content):
    assert read_word_list(saved(content)) == WORDS
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("plumb\nqqqqq\ncrane\nquery", "line 2: 'qqqqq' is not a word"),
        ("My first guess\nplumb\ncrane\nquery", "line 1: 'My first guess' is not a list"),
        ("Valid words\nplumb\ncrane\nquery", "line 1: 'valid words' was taken for a title"),
    ],
)
def test_what_is_left_out_is_reported(saved, caplog, content, warning):
    assert read_word_list(saved(content)) == WORDS
    assert warning in caplog.text


def test_a_last_row_that_may_be_a_sum_is_pointed_out(saved, caplog):
    assert read_word_list(saved("word,count\nplumb,2\nTotal,2")) == ["plumb", "total"]
    assert "line 3: TOTAL" in caplog.text


def test_a_file_without_words(saved):
    with pytest.raises(InputError, match=r"Found no words .*line 1"):
        read_word_list(saved("banana"))
