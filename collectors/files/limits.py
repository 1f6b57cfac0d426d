"""How much a reader accepts. Each limit is far above real use; docs/files.md lists them."""

POST_CHARACTERS = 100_000
RECORD_CHARACTERS = 1_000_000
"""A line of a table, a list or JSON Lines, or one record of a JSON document."""
NESTING = 100

FILE_BYTES = 4_000_000_000
UPLOAD_BYTES = 20_000_000
"""Both apply to a file as it is, and again to what it decompresses to."""

EXPANSION = 500
EXPANSION_GRACE_BYTES = 20_000_000
"""Past the grace, a file may decompress to at most `EXPANSION` times its own size."""
