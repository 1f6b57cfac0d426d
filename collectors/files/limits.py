"""How much a reader accepts. Each limit is far above real use; docs/files.md lists them."""

MAX_POST_CHARACTERS = 100_000
MAX_RECORD_CHARACTERS = 1_000_000
"""A line of a table, a list or JSON Lines."""
MAX_VALUE_CHARACTERS = 10_000_000
"""One string, tag or row that a parser has to hold whole."""

MAX_FILE_BYTES = 4_000_000_000
MAX_UPLOAD_BYTES = 20_000_000
"""Both apply to a file as it is, and again to what it decompresses to."""

MAX_EXPANSION = 500
EXPANSION_GRACE_BYTES = 20_000_000
"""Past the grace, a file may decompress to at most `MAX_EXPANSION` times its own size."""

MAX_REPOSITORY_BYTES = 200_000_000
"""A Bluesky account's export, which is held whole."""
MAX_PARQUET_ROWS = 50_000_000
MAX_ANSWER_ROWS = 100_000
