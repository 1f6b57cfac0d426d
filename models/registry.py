"""The models that the user has, and which of them is current."""

from bskywordle.models.model import Model, shipped_model


def current_model() -> Model:
    return shipped_model()
