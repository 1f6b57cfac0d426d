"""Moved to bskywordle.features.tables."""

from bskywordle.features.tables import english_frequency, feedback_table, pattern_mass

__all__ = ["english_frequency", "feedback_table", "pattern_mass"]
