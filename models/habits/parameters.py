"""The parameters of habits. Fitting starts from the defaults, which format 1 models use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FixedWordParameters:
    """For one turn: how people keep a word, and change it."""

    loyalty_low: float
    loyalty_middle: float
    loyalty_high: float
    """How often a player of each type plays their word."""
    odds_low: float
    odds_middle: float
    odds_high: float
    """The prior odds of each type, against having no word."""
    change_rate: float
    """How fast type and word are drawn anew, for each square root of a day."""


@dataclass(frozen=True)
class HabitParameters:
    opener: FixedWordParameters = FixedWordParameters(0.42, 0.89, 0.995, 0.25, 0.22, 0.85, 0.0085)
    later: FixedWordParameters = FixedWordParameters(0.3, 0.7, 0.95, 0.2, 0.2, 0.1, 0.02)
    unusual_fixed: float = 0.015
    unusual_free: float = 0.7
    """The parts of fixed and of other openers that are any word, not a popular opener."""
    previous_answer: float = 0.03
    """The part of fixed openers that are the previous day's answer."""
    opener_pseudo_games: float = 15.0
    """The weight of other people's openers, against one that the player has used before."""
    opener_memory: float = 0.95
    """What an earlier opener's weight is multiplied by, for each game since."""
    clue_effect: float = 0.1
    """How much each coloured tile lowers the log chance of a fixed word in the next row."""
    second_pseudo_games: float = 1.0
    """The weight of all second guesses, against one played before after the same first row."""
    straying_rate: float = 0.35
    """How often a guess with no asterisk ignores hard mode's rule, among all players."""
    straying_pseudo_count: float = 1.0
    straying_effect: float = 1.0
    """How far a player's own rate moves the log odds of such a guess."""
