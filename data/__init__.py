"""The word lists and the shipped model."""

from pathlib import Path

FOLDER = Path(__file__).parent
