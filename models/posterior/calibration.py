"""Moved to bskywordle.models.model."""

from bskywordle.models.model import Calibration

__all__ = ["Calibration"]
