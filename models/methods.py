"""The names of the methods and pools. Light enough for `--help`."""

from enum import StrEnum


class Method(StrEnum):
    SCORE = "score"
    RERANK = "rerank"
    POSTERIOR = "posterior"
    XGBOOST = "xgboost"


class Pool(StrEnum):
    """The words that `score` and `rerank` rank."""

    LIKELY = "likely"
    ORIGINAL = "original"
    ALL = "all"
