"""Moved to bskywordle.table_cache."""

from bskywordle.table_cache import cached_table, fingerprint

__all__ = ["cached_table", "fingerprint"]
