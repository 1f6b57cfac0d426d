from bskywordle.game.answers import Answer
from bskywordle.store.answers import answers_before, load_answers, save_answers


def test_answers_count_as_changed_only_when_they_are(store):
    answers = [Answer(241, "aroma", "agora"), Answer(242, "caulk")]
    assert save_answers(store, answers, "file") == 2
    assert save_answers(store, [Answer(241, "aroma"), Answer(242, "caulk")], "file") == 0
    assert list(load_answers(store).values()) == answers
    assert save_answers(store, [Answer(242, "shake")], "file") == 1


def test_the_decoder_is_given_only_earlier_answers(store):
    save_answers(store, [Answer(1, "crane"), Answer(2, "plumb"), Answer(3, "query")], "file")
    assert answers_before(store, 2) == {1: "crane"}
