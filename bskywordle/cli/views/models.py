"""How models and trainings look in the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rich.text import Text

from bskywordle.cli.output import console, table
from bskywordle.models.storage.metadata import ModelCard
from bskywordle.phrases import counted
from bskywordle.spreadsheets import printable

if TYPE_CHECKING:
    from bskywordle.jobs.train import Training
    from bskywordle.models.evaluation.comparison import Comparison

_UNLISTED = ("trained_on", "importance", "checksums")
_STYLES = {"better": "green", "worse": "red"}


def card_report(card: ModelCard, current: str) -> dict[str, Any]:
    shown = {name: value for name, value in asdict(card).items() if name not in _UNLISTED}
    return shown | {"current": card.version == current, "puzzles": len(card.trained_on)}


def show_models(reports: Sequence[Mapping[str, Any]]) -> None:
    listing = table("Model", "Made", "Default method", "Note", "Puzzles trained on", left=4)
    for report in reports:
        notes = ["current"] * report["current"] + ["simulated data"] * report["simulated"]
        notes += [f"{name}={value}" for name, value in report["params"].items()]
        notes += [f"feature {name}" for name in report["features"]]
        listing.add_row(
            printable(report["version"]),
            printable(report["created_at"][:10]),
            report["default_method"],
            printable(", ".join(notes)),
            f"{report['puzzles']:,}",
            style="bold" if report["current"] else None,
        )
    console().print(listing)


def show_training(training: "Training") -> None:
    numbers, new = training.trained_on, training.version
    console().print(
        f"Trained {new} on {counted(len(numbers), 'puzzle')}, {numbers[0]} to {numbers[-1]}."
    )
    show_comparison(training.comparison)
    for effect in training.effects:
        console().print(effect.conclusion)
    old = printable(training.comparison.old.version)
    if training.made_current:
        console().print(f"{new} is now current. To go back: bskywordle models use {old}")
    else:
        console().print(f"{old} stays current. To use {new} anyway: bskywordle models use {new}")


def show_comparison(comparison: "Comparison") -> None:
    screen = console()
    if comparison.simulated:
        screen.print(Text("These are simulated grids: not real accuracy.", "magenta"))
    if comparison.description:
        screen.print(printable(comparison.description))
    if comparison.puzzles:
        figures = table("", "Accuracy", "Log loss")
        for row in comparison.rows():
            figures.add_row(*map(printable, row))
        screen.print("", figures, "")
    screen.print(Text(printable(comparison.conclusion), _STYLES.get(str(comparison.verdict), "")))
    if comparison.habits and comparison.verdict == "too_close":
        screen.print(
            "Habits already give the regulars' openers to both models. To compare them on "
            "strangers, add --no-habits."
        )
