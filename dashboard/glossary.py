"""Moved to `bskywordle.glossary`."""

from bskywordle.glossary import FEATURES, METHODS, SETS, Term, feature_term

__all__ = ["FEATURES", "METHODS", "SETS", "Term", "feature_term"]
