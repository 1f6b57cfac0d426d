import json
from itertools import count

import pytest

from bskywordle.collectors.files.answers import read_answers
from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from tests.samples import ANSWERS, parquet

EXPECTED = [Answer(1575, "plumb"), Answer(1577, "query")]


@pytest.mark.parametrize(
    "content",
    [
        ANSWERS,
        ANSWERS.encode("utf-8-sig"),
        ANSWERS.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ANSWERS.replace("\n", "\r"),
        ANSWERS.replace(",", ";").upper(),
        ANSWERS.replace(",", " , "),
        ANSWERS.replace("plumb", "plumb\0"),
        f"Réponses,,\n\n{ANSWERS},,\n\n".encode("cp1252"),
        'Wordle #,Word\n"1,575",plumb\n1577.0,query\n1577,query',
        "date,answer\n11/10/2025,plumb\n13/10/2025,query",
        "date,answer\n10/11/25,plumb\n10/13/25,query",
        'solution,date\nquery,45943\nplumb,"Oct 11, 2025"',
        "puzzle,date,answer,alt_answer\n1575,11/10/2025,plumb,N/A\n,2025-10-13,query,",
        "puzzle,answer,true_answer\n1575,plump,plumb\n1577,query,query",
        json.dumps({"1575": "plumb", "2025-10-13": "query"}),
        json.dumps({"puzzle": {"0": 1575, "1": 1577}, "answer": {"0": "plumb", "1": "query"}}),
        parquet([{"puzzle": 1575.0, "answer": "plumb"}, {"puzzle": 1577.0, "answer": "query"}]),
        "1575,plumb\n1577,query",
        "plumb\t2025-10-11\nquery\t2025-10-13",
        "My list\n\n1;11 Oct 2025;1575;PLUMB\n2;13 Oct 2025;1577;QUERY",
        "1575,plumb,4\n1577,query,4",
        "#,Answer\n1575,plumb\n1577,query",
        "#,Date,Answer\n1,2025-10-11,plumb\n2,2025-10-13,query",
        "date,problem #,answer\nOct. 13,1577,QUERY\nOct. 11,1575,PLUMB",
        "Wordle No,Tries,Wordle Answer\n1575,3,plumb\n1577,4,query",
        ",Nummer,Lösung\n0,1575,plumb\n1,1577,query",
        "Word #,Word\n1575,plumb\n1577,query",
        "Day,Word\n1575,plumb\n1577,query",
        "Day,Date,Wordle\nSat,2025-10-11,plumb\nMon,2025-10-13,query",
        "Past answers\n1575 plumb\n1577 query",
        "Wordle #1,575: PLUMB\nOctober 13, 2025 - QUERY",
        "Oct 11 2025 Day 1575 PLUMB\n2025-10-13 query",
        "Wordle #1575 (October 11): PLUMB\nWordle 1577 (13/10): query",
        "October 2025\nPLUMB #1575 10/11/25\nQUERY* 1577",
        "March 2025\n1575 - plumb - 2025-10-11\n13-Oct-25 query",
        "1. Wordle 1575: PLUMB (tough)\nToday's, no. 1577: query",
        "Game,Date,Answer\nWordle,2025-10-11,plumb\nWordle,2025-10-13,query",
        "date,word,difficulty\n2025-10-11,plumb,1575\n2025-10-13,query,12",
        "No,date,word\n1575,2025-10-11,plumb\n9,2025-10-13,query\n8,2025-10-13,query",
        "word,score,is_solution,wordle_id\nplump,9,0,1575\nplumb,8,1,1575\nquery,7,1,1577",
        "Puzzle;Word;Solution\n1575;plump;FALSE\n1575;plumb;TRUE\n1577;query;TRUE",
        "date,candidate,correct\n2025-10-11,plump,\n2025-10-11,plumb,x\n2025-10-13,query,x",
        "puzzle,answer,true_answer,correct\n1575,plump,plumb,false\n1577,query,query,true",
        "puzzle,guess,answer\n1575,crane,plumb\n1577,crane,query",
    ],
    ids=count(),
)
def test_files_as_people_save_them(saved, report, content):
    assert read_answers(saved(content), report) == EXPECTED
    assert report.problems == []


def test_a_second_answer(saved, report):
    answers = read_answers(saved("puzzle,answer,alt_answer\n241,aroma,agora"), report)
    assert answers == [Answer(241, "aroma", "agora")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1576,,qqqqq", "'qqqqq' is not a word"),
        ("1576,,", "no answer"),
        ("#N/A,,crane", "is not a puzzle number"),
        ("99999,,crane", "does not exist yet"),
        (",2020-01-01,crane", "does not exist"),
        ("1576,2025-10-20,crane", "is that of 2025-10-12"),
        (",01/02/2025,crane", "could be 2025-01-02 or 2025-02-01"),
        ("1575,,crane", "a second, different answer"),
        ("1,576,2025-10-12,crane", "4 cells under 3 headings"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(saved, report, row, cause):
    assert read_answers(saved(ANSWERS + row), report) == EXPECTED
    [problem] = report.problems
    assert problem.place == "line 4"
    assert cause in problem.cause


def test_a_short_year_may_come_first(saved, report):
    answers = read_answers(saved("23/11/01,plumb\n23/11/22,query"), report)
    assert [answer.puzzle for answer in answers] == [865, 886]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("puzzle,answer\n", "needs an answer, and a puzzle's number or date"),
        ("answer\nplumb\n", "needs an answer, and a puzzle's number or date"),
        ("23/11/22,plumb\n24/11/22,query", "23/11/22 could be 2022-11-23 or 2023-11-22"),
        ("word,count\nplumb,3\nquery,5", "needs an answer, and a puzzle's number or date"),
        ("1575,plump\n1575,plumb\n1577,query\n1577,quern", "several words for most puzzles"),
        ("puzzle,date,word\n1576,2025-10-11,plumb\n1578,2025-10-13,query", "Delete the column"),
        ("1575 4 plumb", "'1575 / 4' is not a puzzle number"),
        ("1575 crane plumb", "'crane plumb' is not a word"),
        ("October 11 PLUMB", "'October 11' is not a date"),
        ("1,1575,plumb\n2,1577,query", "could both hold the puzzle"),
        ("1575,crane,plumb\n1577,slate,query", "could both hold the answer"),
    ],
)
def test_a_file_that_is_lacking_or_ambiguous_gets_a_message(saved, report, content, message):
    with pytest.raises(InputError, match=message):
        read_answers(saved(content), report)
