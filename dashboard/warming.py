"""Work done before the first page, where the terminal can show its progress."""

from bskywordle import play
from bskywordle.errors import StorageError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.models.decoding import decode
from bskywordle.models.explaining import separating_patterns
from bskywordle.models.registry import current_model
from bskywordle.models.simulation import simulate_crowd
from bskywordle.terminal import activity, warn


def warm_up() -> None:
    """Load the model, build any missing table and compile the loops that the pages use."""
    try:
        with activity("Loading the model"):
            model = current_model()
            records = simulate_crowd(todays_puzzle(), "start", 3, seed=0, model=model)
            shares = [record.share for record in records]
            decode(shares, model=model)
            separating_patterns(shares, "start", "stare", model=model)
            play.suggest(play.read_clues(["stare=22220"]))
            play.rank_openers(limit=1)
    except StorageError as error:  # The history needs no model, and other pages repeat this.
        warn(str(error))
