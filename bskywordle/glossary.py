"""What features, methods and data sets are called on screen, and what they mean."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Term:
    label: str
    meaning: str
    style: str = ",.2f"


FEATURES = {
    "log_likelihood": Term(
        "Likelihood",
        "How well the grids fit the way people play, if this is the answer: a natural logarithm, "
        "with the best word at 0.",
        ",.1f",
    ),
    "prior": Term("Prior", "The word's chance of being the answer before any grid is seen.", ".4%"),
    "norm_score": Term(
        "Score",
        "How common the words are that would give the patterns seen, less a penalty for each "
        "impossible pattern, in standard deviations. Higher is better.",
    ),
    "impossible_pattern_count": Term(
        "Impossible rows",
        "Rows that no allowed guess can give against this word, with one less for a pattern that "
        "recurs. The true answer has none, unless a grid was faked or misfiled.",
        ",",
    ),
    "fraction_found": Term(
        "Patterns found",
        "Of the patterns that this word allows, the share that somebody posted. Higher is better.",
        ".0%",
    ),
    "ks_statistic": Term(
        "First-row gap",
        "The gap between the first rows seen and those that people's usual openers would give "
        "against this word (the KS statistic). Lower is better.",
        ".3f",
    ),
    "score": Term(
        "Raw score",
        "The summed English frequency of the guesses behind each pattern, before the penalty.",
        ".4f",
    ),
}
_RANKER_INPUTS = {
    "log_prior": FEATURES["prior"],
    "screen": Term("Quick fit", "A likelihood that judges each row alone."),
    "grids": Term("Crowd size", "How many grids there are."),
}

METHODS = {
    "xgboost": "Trees that reorder the posterior's leaders, with the classic features as well.",
    "posterior": "The prior, times the chance that people would have played these very grids.",
    "rerank": "The score, with close calls settled by the other classic features.",
    "score": "How common the words are that would give the patterns seen.",
}

SETS = {
    "reddit": Term("Reddit", "Real games from r/wordle: keen players, and no lost games."),
    "tweets": Term("Tweets", "Real posts on Twitter in 2022, fakes and misfiled grids included."),
    "regulars": Term("Regulars", "Real games from r/wordle, decoded with each player's habits."),
    "chats": Term("Casual chats", "Real games from casual group chats. The same people recur."),
    "leagues": Term("Leagues", "Real games from two groups whose members share an opener."),
    "stitched": Term(
        "Stitched (reconstructed)",
        "Reconstructed, not posted: WordleBot's real counts of each round's guesses, joined into "
        "games.",
    ),
}


def feature_term(name: str) -> Term:
    """Also for a feature that a solve from another version stored."""
    known = FEATURES | _RANKER_INPUTS
    return known.get(name) or Term(name.replace("_", " ").capitalize(), "")
