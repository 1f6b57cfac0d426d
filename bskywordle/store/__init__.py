"""The SQLite store: one module for each kind of thing kept, all functions of an open `Store`."""

from bskywordle.store.database import Store, open_store, store_path, transaction

__all__ = ["Store", "open_store", "store_path", "transaction"]
