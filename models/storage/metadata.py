"""What is known of a saved model without loading it. Light enough for `models list`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from bskywordle.data import FOLDER
from bskywordle.errors import StorageError
from bskywordle.folders import replacing
from bskywordle.models.methods import Method

SHIPPED = "shipped"
SHIPPED_FOLDER = FOLDER / "model"
CARD = "model.json"
FORMAT = 2


@dataclass(frozen=True)
class ModelCard:
    version: str
    created_at: str
    default_method: str
    trained_on: list[int]
    """The puzzles whose grids or answers the model was fitted or tuned on."""
    seed: int
    simulated: bool = False
    importance: dict[str, float] = field(default_factory=dict)
    """Each ranker input's share of the trees' gain."""
    comparison: dict[str, Any] | None = None
    """For a retrained model: how it and the one before it did on the test puzzles."""
    checksums: dict[str, str] = field(default_factory=dict)
    features: dict[str, str] = field(default_factory=dict)
    """The user's own ranker inputs: SQL expressions by name. New in format 2."""
    params: dict[str, Any] = field(default_factory=dict)
    """The XGBoost parameters that the user chose. New in format 2."""
    effects: list[dict[str, Any]] = field(default_factory=list)
    """Whether each feature helped. Older cards have none."""

    def damaged(self, cause: str) -> StorageError:
        return _damaged(self.version, cause)


def write_card(folder: Path, card: ModelCard) -> None:
    with replacing(folder / CARD) as file:
        file.write(json.dumps({"format": FORMAT, **asdict(card)}).encode())


def read_card(folder: Path) -> ModelCard:
    name = SHIPPED if folder == SHIPPED_FOLDER else folder.name
    try:
        content = json.loads((folder / CARD).read_bytes())
        if content["format"] <= FORMAT:
            card = msgspec.convert(content, ModelCard)
            Method(card.default_method)
            return card
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(name, f"its {CARD} cannot be read") from error
    raise StorageError(
        f"The model {name} was made by a newer bskywordle. Upgrade, or run "
        f"`bskywordle models use {SHIPPED}`."
    )


def _damaged(name: str, cause: str) -> StorageError:
    remedy = f"Run `bskywordle models use {SHIPPED}`, or train again."
    if name == SHIPPED:
        remedy = "Install bskywordle again."
    return StorageError(f"The model {name} is damaged: {cause}. {remedy}")
