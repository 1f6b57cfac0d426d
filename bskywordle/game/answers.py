"""A puzzle's true answer."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Answer:
    puzzle: int
    word: str
    alternative: str | None = None
    """The word that some players had instead, on the few days with two answers."""

    def accepts(self, word: str) -> bool:
        return word in (self.word, self.alternative)


def words_of(answers: Mapping[int, Answer]) -> dict[int, str]:
    return {number: answer.word for number, answer in answers.items()}
