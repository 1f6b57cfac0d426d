from . import play as play
from . import plots as plots
from .errors import BskywordleError as BskywordleError
from .game.parsing import parse_shares as parse_shares
from .game.shares import Share as Share
from .jobs.backtest import backtest as backtest
from .jobs.backtest import compare_models as compare_models
from .jobs.history import History as History
from .jobs.history import load_history as load_history
from .jobs.history import read_shares as read_shares
from .jobs.history import report as report
from .jobs.report import Report as Report
from .jobs.train import train as train
from .jobs.training_table import training_table as training_table
from .models.decoding import decode as decode
from .models.explaining import guesses_behind_grid as guesses_behind_grid
from .models.explaining import guesses_behind_pattern as guesses_behind_pattern
from .models.explaining import separating_patterns as separating_patterns
from .models.habits.habit import Habit as Habit
from .models.habits.learning import learn_habits as learn_habits
from .models.registry import current_model as current_model
from .models.result import Candidate as Candidate
from .models.result import Result as Result
from .models.simulation import simulate_crowd as simulate_crowd

__version__: str
