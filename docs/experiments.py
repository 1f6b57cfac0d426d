# ---
# jupyter:
#   jupytext:
#     text_representation:
#       extension: .py
#       format_name: percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From a score to a player model
#
# Can the coloured squares alone give away a Wordle answer? Marcos Huerta's Bluesky solver, which
# built on a Kaggle project by Ben Hamner, showed that they can. This notebook repeats its
# experiments, and then sets bskywordle's player model, and a method of yours, beside them.
#
# **By default the history is simulated.** No person played these games, and the answers are not the
# real ones. To use your own store, change `DEMO` to `False`. It needs some weeks of shares, with
# their answers.

# %%
import plotly.graph_objects as go
import polars as pl
import xgboost

import bskywordle
from bskywordle import plots

DEMO = True

history = bskywordle.load_history(demo=DEMO)
answers = history.past_answers

# The classic score's first 100 words for each of the last 200 puzzles, and always the true answer.
LISTED = 100
puzzles = sorted(set(history.shares["puzzle"]) & set(answers))[-200:]
table = bskywordle.training_table(history, puzzles, method="score", candidates=LISTED)
truths = table.filter("is_answer")

label = "simulated games" if table["simulated"].any() else "your shares"
print(f"Puzzles: {len(truths)}. Grids: {truths['grids'].sum():,}. All figures are from {label}.")

# %% [markdown]
# ## 1. The score, pattern by pattern
#
# A row of tiles, or *pattern*, could have come from several guesses. For each candidate answer, the
# score adds up how common those guesses are in English, once for each pattern seen. If no guess can
# paint a pattern, the candidate pays a penalty. Here is the largest crowd that the score gets
# right, with a point each time a few more patterns have appeared.

# %%
day = truths.sort("rank", "grids", descending=[False, True]).row(0, named=True)
crowd = history.crowd(day["puzzle"])[: day["grids"]]
leaders = table.filter(puzzle=day["puzzle"])["word"].head(5).to_list()

sizes = sorted({round(len(crowd) ** (step / 24)) for step in range(25)})
steps = [bskywordle.decode(crowd[:size], "score") for size in sizes]
emergence = go.Figure(
    [
        go.Scatter(
            x=[len(step.pattern_counts) for step in steps],
            y=[step.features.filter(word=word)["norm_score"].item() for step in steps],
            name=word.upper(),
            line={"width": 4 if word == day["word"] else 1},
        )
        for word in leaders
    ]
)
emergence.update_layout(
    title=f"Wordle {day['puzzle']}: the answer is {day['word'].upper()}",
    title_subtitle_text=f"Source: {len(crowd):,} grids from {label}.",
    xaxis_title="Distinct patterns seen",
    yaxis_title="Score, in standard deviations",
)

# %% [markdown]
# ## 2. A day on which the score loses to a near twin
#
# Two words that differ in one letter allow nearly the same patterns, so the score can hardly tell
# them apart. Of the days that it got wrong, take the one whose winner is most like the answer.

# %%
winners = table.filter(rank=1).select("puzzle", winner="word")
days = truths.join(winners, on="puzzle").with_columns(
    letters_alike=pl.sum_horizontal(
        pl.col("word").str.slice(at, 1) == pl.col("winner").str.slice(at, 1) for at in range(5)
    )
)
lost = days.sort(pl.col("rank") > 1, "letters_alike", "grids").row(-1, named=True)
answer, twin = lost["word"], lost["winner"]
shares = history.crowd(lost["puzzle"])[: lost["grids"]]
by_score = bskywordle.decode(shares, "score")
print(f"The score chose {twin.upper()}. The answer, {answer.upper()}, was at rank {lost['rank']}.")
plots.candidates(by_score, answer=answer, label=label)

# %% [markdown]
# ## 3. The four features
#
# | Feature | Meaning | The answer's is |
# |---|---|---|
# | `norm_score` | The score, in standard deviations over the candidates | High |
# | `impossible_pattern_count` | Rows that no guess can paint against the word | Zero |
# | `fraction_found` | The part of the word's possible patterns that somebody posted | High |
# | `ks_statistic` | How far the first rows are from those that the usual openers would give | Low |

# %%
FEATURES = ["norm_score", "impossible_pattern_count", "fraction_found", "ks_statistic"]
by_score.features.filter(pl.col("word").is_in([answer, twin])).select("word", *FEATURES)

# %% [markdown]
# The last feature works because people open with the same few words:

# %%
plots.first_rows(by_score, rival=answer if answer != twin else None, label=label)

# %% [markdown]
# ## 4. A plain classifier on those four
#
# XGBoost learns from the earlier two thirds of the puzzles whether a row is the answer. On each
# later puzzle it picks one of the score's first 100 words. The table holds the true answer even
# when the score ranked it lower, so those rows are removed from the test and the day is a miss.

# %%
first_test = truths["puzzle"][len(truths) * 2 // 3]
early = table.filter(pl.col("puzzle") < first_test)
late = table.filter(pl.col("puzzle") >= first_test, pl.col("rank") <= LISTED)
later_puzzles = late["puzzle"].unique().sort().to_list()


def matrix(rows: pl.DataFrame) -> xgboost.DMatrix:
    values, labels = rows.select(FEATURES).to_numpy(), rows["is_answer"].to_numpy()
    return xgboost.DMatrix(values, labels, feature_names=FEATURES)


settings = {"objective": "binary:logistic", "max_depth": 3, "learning_rate": 0.1}
classifier = xgboost.train(settings, matrix(early), num_boost_round=100)
late = late.with_columns(chance=classifier.predict(matrix(late)))
picks = late.sort("chance", descending=True, maintain_order=True).unique("puzzle", keep="first")
classifier.get_score(importance_type="total_gain")

# %% [markdown]
# ## 5. The player model beside it
#
# The four features ignore how often a pattern occurs, and which row follows which. The player model
# uses both: it asks how likely people were to paint these very grids, if a word is the answer.
# Simulated games were played by that same model, which flatters it.

# %%
modelled = bskywordle.training_table(history, later_puzzles, method="posterior", candidates=1)
choices = {
    "The score alone": late.filter(rank=1),
    "XGBoost on four features": picks,
    "The player model": modelled.filter(rank=1),
}
accuracy = {name: chosen["is_answer"].mean() for name, chosen in choices.items()}
print(f"Right on the later puzzles ({len(later_puzzles)}, {label}):")
for name, rate in accuracy.items():
    print(f"{rate:6.0%}  {name}")

# %% [markdown]
# The day of the near twin again, by the player model:

# %%
by_model = bskywordle.decode(shares, "posterior", answers)
by_model  # noqa: B018

# %%
plots.candidates(by_model, answer=answer, label=label)

# %%
plots.race(shares, answers, label=label)

# %% [markdown]
# ## 6. A method of your own
#
# A method is a function. It gets a crowd and the answers of earlier puzzles, and gives each word a
# score. This one keeps the words with the fewest impossible rows. Of those it prefers the word that
# allows the fewest patterns, since the patterns seen are then the least surprising. Change it.


# %%
def mine(shares, past_answers):
    words = bskywordle.decode(shares, "score").features.filter("in_pool")
    unused = words.filter(~pl.col("word").is_in(list(past_answers.values())))
    scores = unused["fraction_found"] - unused["impossible_pattern_count"]
    return dict(zip(unused["word"], scores, strict=True))


methods = {"mine": mine, "rerank": "rerank", "posterior": "posterior"}
report = bskywordle.backtest(history, later_puzzles, grids=[3, 10, 30, 100], method=methods)
plots.accuracy(report)

# %% [markdown]
# Every method had the same crowds, so the differences are paired:

# %%
for found in report.differences:
    if (found.method, found.against) == ("mine", "rerank"):
        gain = found.accuracy
        print(f"{found.grids:3} grids: {gain.difference:+.0%} against rerank, {found.verdict}")

report.choices.filter(method="mine", correct=False).select("puzzle", "grids", "answer", "chosen")

# %% [markdown]
# ## 7. The day's report
#
# The grids also tell how the day went. The words are estimates, read from the colours.

# %%
told = bskywordle.report(lost["puzzle"], history)
print(f"Wordle {told.puzzle} ({label}): {told.grids:,} grids, mean score {told.mean_score:.2f}.")
print("Likely guesses:", ", ".join(f"{one.word.upper()} {one.share:.0%}" for one in told.guesses))
told.to_dict()
