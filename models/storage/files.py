"""A model on disk: a folder of JSON files, the ranker as UBJSON, and a card that lists them."""

import hashlib
import json
import tempfile
from dataclasses import asdict, fields
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bskywordle.errors import StorageError
from bskywordle.folders import replacing
from bskywordle.models.habits.parameters import HabitParameters
from bskywordle.models.methods import Method
from bskywordle.models.model import Calibration, Model
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.posterior.prior import Prior
from bskywordle.models.posterior.screen import Screen
from bskywordle.models.ranker import Ranker
from bskywordle.models.storage.metadata import (
    CARD,
    SHIPPED_FOLDER,
    ModelCard,
    read_card,
    write_card,
)
from bskywordle.table_cache import cached_table, fingerprint
from bskywordle.validation import checked

_RANKER = "ranker.ubj"
_WORD_TABLE = 10_000  # An array this large holds a logarithm for each word, and needs few digits.


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED_FOLDER)


def checked_model(model: object) -> Model:
    """The model that a caller gave, or the shipped one."""
    if model is None:
        return shipped_model()
    remedy = "Leave it out for the shipped one, or pass bskywordle.current_model()."
    return checked(model, Model, "model", remedy)


def save_model(model: Model, folder: Path, seed: int, **notes: Any) -> None:
    """`notes` go on the card. That is written last, so a folder with a card holds a whole model."""
    settings = {
        "log_openers": _to_lists(np.log(model.openers)),
        "calibration": asdict(model.calibration),
        "habits": asdict(model.habits),
        "temperature": model.ranker.temperature,
    }
    contents = {
        "player.json": _to_json(_saved_arrays(model.player)),
        "screen.json": _to_json(_saved_arrays(model.screen)),
        "prior.json": _to_json(_saved_arrays(model.prior)),
        "settings.json": _to_json(settings),
        _RANKER: model.ranker.trees,
    }
    for name, content in contents.items():
        with replacing(folder / name) as file:
            file.write(content)
    card = ModelCard(
        version=model.version,
        created_at=datetime.now(UTC).isoformat(timespec="seconds"),
        default_method=model.default_method.value,
        trained_on=sorted(model.trained_on),
        seed=seed,
        simulated=model.simulated,
        importance=model.ranker.importance(),
        checksums={name: _checksum(content) for name, content in contents.items()},
        features=dict(model.ranker.features),
        **notes,
    )
    write_card(folder, card)


def load_model(folder: Path) -> Model:
    card = read_card(folder)
    settings = json.loads(_read(folder, "settings.json", card))

    def arrays(name: str) -> dict[str, Any]:
        return _from_json(name, _read(folder, name, card))

    return Model(
        player=PlayerModel(**arrays("player.json")),
        screen=Screen(**arrays("screen.json")),
        prior=Prior(**arrays("prior.json")),
        openers=np.exp(settings["log_openers"]),
        calibration=msgspec.convert(settings["calibration"], Calibration),
        habits=msgspec.convert(settings.get("habits", {}), HabitParameters),  # Format 1 has none.
        ranker=Ranker(_read(folder, _RANKER, card), settings["temperature"], card.features),
        default_method=Method(card.default_method),
        version=card.version,
        trained_on=frozenset(card.trained_on),
        simulated=card.simulated,
    )


def as_saved(model: Model) -> Model:
    """`model` as it would come back from disk, where its numbers are rounded."""
    with tempfile.TemporaryDirectory() as folder:
        save_model(model, Path(folder), seed=0)
        return load_model(Path(folder))


def _read(folder: Path, name: str, card: ModelCard) -> bytes:
    """Compiled code trusts a model's shapes, so nothing unverified may reach it."""
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise card.damaged(f"{name} cannot be read ({error.strerror})") from error
    if _checksum(content) != card.checksums.get(name):
        raise card.damaged(f"{name} does not match its checksum in {CARD}")
    return content


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _saved_arrays(part: PlayerModel | Screen | Prior) -> dict[str, Any]:
    names = [field.name for field in fields(part) if field.metadata.get("saved", True)]
    return {name: _to_lists(getattr(part, name)) for name in names}


def _to_lists(array: np.ndarray[Any, Any]) -> Any:
    return array.round(2 if array.size > _WORD_TABLE else 7).tolist()


def _from_json(name: str, content: bytes) -> dict[str, Any]:
    """The arrays in a file. They are cached as one record, since parsing is 5% of a solve."""

    def parse() -> np.ndarray[Any, Any]:
        arrays = {key: np.array(lists) for key, lists in json.loads(content).items()}
        layout = [(key, array.dtype, array.shape) for key, array in arrays.items()]
        return np.array([tuple(arrays.values())], dtype=layout)

    record = cached_table(name, fingerprint(_checksum(content)), parse)
    return {key: np.array(record[key][0]) for key in record.dtype.names or ()}


def _to_json(value: object) -> bytes:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
    except ValueError as error:
        raise StorageError("A fit gave no finite result. Train on other data.") from error
