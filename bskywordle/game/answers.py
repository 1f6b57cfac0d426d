"""A puzzle's true answer."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Answer:
    puzzle: int
    word: str
    alternative: str | None = None
    """The word that some players had instead, on the few days with two answers."""

    def accepts(self, word: str) -> bool:
        return word in (self.word, self.alternative)
