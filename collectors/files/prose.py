"""Games in running text of any length, found a block at a time."""

from collections.abc import Iterable, Iterator

from bskywordle.collectors.files import limits
from bskywordle.game.parsing import Finding, find_games, last_game_start, normalised


def games_in_prose(blocks: Iterable[str]) -> Iterator[tuple[int, Finding]]:
    """Each game with its line. A block's last game waits for the next, where it may go on."""
    line, held = 1, ""
    for block in blocks:
        text = normalised(held + block)
        cut = last_game_start(text, max(0, len(text) - limits.POST_CHARACTERS))
        yield from ((line + game.line, game) for game in find_games(text[:cut]))
        line += text.count("\n", 0, cut)
        held = text[cut:]
    yield from ((line + game.line, game) for game in find_games(held))
