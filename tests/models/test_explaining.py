import bskywordle
from bskywordle import Share, decode
from bskywordle.game.offensive import is_offensive, offensive_mask
from bskywordle.game.patterns import PATTERNS, WIN
from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, is_original, word_index
from bskywordle.models.explaining import guesses_behind_patterns
from bskywordle.models.simulation import play_games
from bskywordle.models.storage.files import shipped_model

RUDE = allowed_words()[(offensive_mask() & is_original()).argmax()]


def simulated(answer, size):
    return [record.share for record in bskywordle.simulate_crowd(1900, answer, size, 0)]


def test_explanations_name_the_patterns_and_words_that_matter():
    shares = simulated("flown", 60)
    separators = bskywordle.separating_patterns(shares, "flown", "blown")
    assert [s.bits for s in separators] == sorted((s.bits for s in separators), reverse=True)
    assert separators[0].bits > 3
    for separator in separators:
        assert separator.count == sum(share.rows.count(separator.pattern) for share in shares)
        assert {feedback(word, "flown") for word in separator.guesses} == {separator.pattern}
        painted = any(feedback(word, "blown") == separator.pattern for word in allowed_words())
        assert separator.impossible is not painted
    for share in shares[:10]:
        reading = bskywordle.guesses_behind_grid(share, "flown")
        assert tuple(feedback(word, "flown") for word in reading.guesses) == share.rows


def test_a_likely_game_repeats_a_word_only_where_no_other_fits():
    share = Share(1, ("01010", "12100", "22100", "22022", "22022", "22022"))
    guesses = bskywordle.guesses_behind_grid(share, "robin").guesses[3:]
    fitting = {word for word in allowed_words() if feedback(word, "robin") == "22022"}
    assert len(set(guesses)) == min(3, len(fitting))


def test_an_impossible_row_has_no_guesses_behind_it():
    assert bskywordle.guesses_behind_pattern("02222", "query") == []
    assert bskywordle.guesses_behind_grid(Share(1, ("02222", "22222")), "query") is None
    behind = bskywordle.guesses_behind_pattern("22220", "usurp")
    assert [guess.word for guess in behind] == ["usury", "usure"]


def test_no_offensive_word_is_offered_behind_a_row_or_in_a_simulated_game():
    behind = guesses_behind_patterns(PATTERNS, "plumb", count=10_000)
    assert not any(is_offensive(guess.word) for found in behind.values() for guess in found)
    near = next(
        w for w in allowed_words() if feedback(RUDE, w).count("2") == 4 and not is_offensive(w)
    )
    reading = bskywordle.guesses_behind_grid(Share(1, (feedback(RUDE, near), WIN)), near, 100)
    assert not any(is_offensive(guess.word) for row in reading.rows for guess in row)
    assert not any(is_offensive(word) for game in play_games([near] * 2000, 0) for word in game)


def test_an_offensive_word_is_unlikely_and_shows_only_as_the_first_choice():
    prior = shipped_model().prior.chances(500)
    assert 0 < prior[word_index()[RUDE]] < prior[word_index()["plumb"]] / 100
    assert decode(simulated(RUDE, 60)).leaders(1)[0]["word"] == RUDE
    result = decode([Share(1, (WIN,))], "score", pool="original")
    shown = [row["word"] for row in result.leaders(2315)]
    assert result.rank_of(RUDE) <= 2315
    assert not any(map(is_offensive, shown))


def test_a_win_in_one_with_a_known_opener_is_that_word():
    game = bskywordle.guesses_behind_grid(Share(1575, ("22222",)), "plumb", shared_opener="plumb")
    assert game.guesses == ("plumb",)
