"""What NYT WordleBot's daily counts say about words, and the untrained player built from them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from bskywordle.arrays import Floats
from bskywordle.features.traits import standardised
from bskywordle.game.patterns import MAX_GUESSES, PATTERN_COUNT
from bskywordle.game.words import allowed_words, is_original, word_index
from bskywordle.models.player.player import STAGES, PlayerModel
from bskywordle.models.player.policy import KINDS, STYLES

COMMON_BLOCKS = 96  # 6,144 words, which make over 98% of the guesses after the first.
_FADING_DAYS = 365  # How fast a day's openers stop describing the first or the latest days.
_STARTING_INSIGHT = 0.01


@dataclass(frozen=True)
class WordleBot:
    openers: Floats
    """[word]: its share of first guesses, over all days and modes."""
    openers_by_era: Floats
    """[era, hard mode, word]"""
    traits: Floats
    """[word, trait]: how readily it is played at each stage of a game."""
    readiness: Floats
    """[word]: how readily it is played from the third guess on."""


def summarise_counts(
    counts: pl.LazyFrame, answers: Mapping[int, str], fit_on: Collection[int]
) -> WordleBot:
    """`counts` has WordleBot's columns. A day's own answer says nothing of taste, and is left out.

    Openers come from all days. Later guesses lean towards the answer, so only `fit_on` gives those.
    """
    plays = (
        counts.filter(pl.col("word") != pl.col("puzzle").replace_strict(answers, default=""))
        .with_columns(pl.col("word").replace_strict(word_index(), default=None))
        .drop_nulls("word")
        .collect()
    )
    players, firsts = pl.col("players"), plays.filter(pl.col("round") == 1)
    ages = (pl.col("puzzle") - pl.col("puzzle").min(), pl.col("puzzle").max() - pl.col("puzzle"))
    by_era = [
        [
            _shares(firsts.filter(hard_mode=hard), players * (age / -_FADING_DAYS).exp())
            for hard in (False, True)
        ]
        for age in ages
    ]
    plays = plays.filter(pl.col("puzzle").is_in(list(fit_on)))
    # A log for each day, or a word would look popular for having been next to one day's answer.
    stages = [
        np.log(1 + _totals(plays.filter(hard_mode=hard, round=number), measure))
        for hard in (False, True)
        for number in (1, 2, 3, 4, 6)
        for measure in (players.log1p(), players.sqrt())
    ]
    late = _totals(plays.filter(pl.col("round") >= 3), players.sqrt())
    return WordleBot(
        openers=_shares(firsts, players),
        openers_by_era=np.array(by_era),
        traits=_whitened(np.column_stack(stages)),
        readiness=standardised(np.log(1 + late)),
    )


def _totals(plays: pl.DataFrame, measure: pl.Expr) -> Floats:
    words, amounts = plays.select("word", measure.cast(pl.Float64).alias("amount"))
    return np.bincount(words.to_numpy(), amounts.to_numpy(), len(allowed_words())).astype(float)


def _shares(plays: pl.DataFrame, measure: pl.Expr) -> Floats:
    totals = _totals(plays, measure) + 1
    return np.asarray(totals / totals.sum())


def _whitened(columns: Floats) -> Floats:
    """Uncorrelated columns with the same span, which the optimiser handles far better."""
    return np.asarray(np.linalg.qr(standardised(columns))[0] * np.sqrt(len(columns)))


def untrained_player(bot: WordleBot) -> PlayerModel:
    """WordleBot's openers and vocabulary, with every other choice left even."""
    often = bot.readiness + standardised(np.log(bot.openers)) / 2
    return PlayerModel(
        order=np.lexsort((-often, ~is_original())),
        openers=np.log(bot.openers_by_era),
        propensities=np.zeros((2, STAGES, len(often))),
        block_weights=np.ones((KINDS, COMMON_BLOCKS)),
        style_odds=np.zeros((STYLES, MAX_GUESSES, KINDS)),
        row_odds=np.zeros((PATTERN_COUNT, KINDS)),
        supply_slope=np.zeros(KINDS),
        doubt_slope=np.zeros((MAX_GUESSES, KINDS)),
        insight=np.full((2, MAX_GUESSES), _STARTING_INSIGHT),
    )
