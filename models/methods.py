"""The methods and pools, and which methods can run here. Light enough for `--help`."""

from enum import StrEnum
from functools import cache

from bskywordle.errors import BskywordleError
from bskywordle.progress import warn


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


def usable_method(requested: Method | None, default: Method) -> Method:
    """Without XGBoost, asking for it is an error, and a default of it becomes `posterior`."""
    if requested is Method.XGBOOST:
        require_xgboost()
    if requested is None and default is Method.XGBOOST and not _loads_or_warns():
        return Method.POSTERIOR
    return requested or default


def require_xgboost() -> None:
    try:
        import xgboost  # noqa: F401
    except Exception as error:  # XGBoostError cannot be named: its own package failed to import.
        raise BskywordleError(
            f"XGBoost cannot be loaded ({type(error).__name__}), so training and the method "
            "xgboost are not available. On macOS, run `brew install libomp`. Elsewhere, install "
            "bskywordle again."
        ) from error


@cache
def _loads_or_warns() -> bool:
    try:
        require_xgboost()
    except BskywordleError as error:
        warn(f"using the method posterior. {error}")
        return False
    return True
