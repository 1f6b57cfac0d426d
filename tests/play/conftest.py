import numpy as np
import pytest

from bskywordle.game.words import is_original


@pytest.fixture(scope="session")
def listed_prior():
    """The original answers, all equally likely, whatever the day and the model."""
    return is_original().astype(np.float64)
