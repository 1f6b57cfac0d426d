"""Play: a board to colour, advice, hints and a review. The board stays in the browser's tab."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from bskywordle import play
from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.pages import play_results as results
from bskywordle.dashboard.pages.play_results import edit_button
from bskywordle.dashboard.visit import Visit, current_visit
from bskywordle.errors import BskywordleError, InputError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.patterns import MAX_GUESSES, WORD_LENGTH
from bskywordle.game.spellings import parse_puzzles
from bskywordle.game.words import allowed_word
from bskywordle.jobs import play as jobs
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.store import open_store

Board = Mapping[str, Any]
"""What assets/play.js keeps: the rows as they are shown, the settings, and the boxes' texts."""

_NEW_BOARD = {"rows": [], "rank": "best", "hard": False, "all_words": False, "boxes": {}}
_NO_HINTS = {"asked": 0, "hints": []}
_LOOSE = {
    "grey": "Grey letters, such as ain",
    "green": "Green letters, such as t1,w3",
    "yellow": "Yellow letters, such as r2",
}
_MAX_SUGGESTIONS = 8
_MAX_SACRIFICES = 6


def render(visit: Visit) -> ui.Child:
    lead = "Enter your guesses, and tap each tile until it has the game's colour."
    outputs = [ui.stack(id=f"play-{name}") for name in ("review", "advice", "left")]
    loose = "Letters that you know, without their guesses. A number is a position, from 1 to 5."
    hints = ui.card(
        "Hints",
        ui.stack(id="play-hints"),
        edit_button("Give me a hint", action="hint"),
        lead="From the crowd's stored grids, one at a time. A hint never names the word.",
        name="hints",
    )
    sacrifices = ui.card(
        "Sacrifice words",
        _boxes(want="Letters to test", want_at="Positions, such as t1"),
        ui.stack(id="play-sacrifices"),
        lead="Guesses that test letters, and do not try to win.",
        name="sacrifices",
    )
    finished = ui.card(
        "Finished?",
        _word_entry("answer", "The answer, if you lost", "Review"),
        ui.stack(id="play-review-refusal"),
        edit_button("Review by the words alone", action="answer", by_words=True),
        lead="See your skill and your luck. A review by the words alone colours the board for you.",
        name="finished",
    )
    return [
        ui.page_heading("Play", lead, _boxes(puzzle="Puzzle or date, if not today")),
        dcc.Store(id="play-board", data=_NEW_BOARD, storage_type="session"),
        dcc.Store(id="play-given", data=_NO_HINTS, storage_type="session"),
        *(dcc.Store(id=name) for name in ("play-refused", "play-coloured")),
        ui.columns(
            ui.stack(_board(), finished, ui.card("Loose clues", _boxes(**_LOOSE), lead=loose)),
            ui.stack(*outputs, ui.columns(hints, sacrifices)),
            kind="narrow-first playing",
        ),
    ]


def _board() -> Component:
    rows = [
        html.Div([_tile(row, place) for place in range(WORD_LENGTH)], id={"line": row})
        for row in range(MAX_GUESSES)
    ]
    controls = [
        edit_button("Undo", undo=True),
        edit_button("Clear", action="clear"),
        edit_button("I won", won=True),
        edit_button("Hard mode", "switch", {"id": "play-hard", "role": "switch"}, toggle="hard"),
    ]
    parts = [
        _word_entry("guess", "Type a guess", "Add"),
        html.Div(id="play-refusal", className="notice", role="alert"),
        html.Div(rows, className="board"),
        ui.stack(id="play-objections"),
        html.Div(controls, className="actions centred"),
    ]
    return html.Section(parts, className="card game-board")


def _tile(row: int, place: int) -> Component:
    return edit_button("", "empty", {"id": {"row": row, "place": place}}, tile=[row, place])


def _box(name: str, label: str, **more: Any) -> Component:
    """Not a `dcc.Input`, which sets its own text and caret, and so loses keys that come fast."""
    more |= ui.attributes(data_box=name, aria_label=label)
    return html.Textarea(placeholder=label, rows=1, wrap="off", spellCheck="false", **more)


def _boxes(**labels: str) -> Component:
    return html.Div([_box(*box) for box in labels.items()], className="actions boxes")


def _word_entry(name: str, label: str, action: str) -> Component:
    button = edit_button(action, "button primary", action=name)
    return html.Div([_box(name, label), button], className="actions entry")


def register(app: Dash) -> None:
    tiles, board = {"row": ALL, "place": ALL}, Input("play-board", "data")
    looks = [Output(tiles, name) for name in ("children", "className", "aria-label", "disabled")]
    hard = Output("play-hard", "aria-checked")
    ui.in_browser(app, "play", "paint", *looks, hard, board, State(tiles, "id"))
    for change in ("play-refused", "play-coloured"):
        ui.in_browser(app, "play", "edit", Input(change, "data"), prevent_initial_call=True)
    # "spoilers" also changes when the connection returns.
    inputs = board, Input("spoilers", "data")
    marks = Output({"line": ALL}, "className"), Output("play-refused", "data")
    app.callback(*_children("objections"), *marks, *inputs)(_check)
    app.callback(*_children("advice", "left", "sacrifices"), *inputs)(_advise)
    given = "play-given", "data"
    app.callback(*_children("hints"), Output(*given), Input(*given), *inputs)(_hint)
    coloured = Output("play-coloured", "data")
    app.callback(*_children("review", "review-refusal"), coloured, *inputs)(_review)


def _children(*names: str) -> list[Output]:
    return [Output(f"play-{name}", "children") for name in names]


def _turns(board: Board) -> tuple[play.Turn, ...]:
    return tuple(play.Turn(row["guess"], row["pattern"]) for row in board["rows"])


def _clues(board: Board) -> play.Clues:
    return play.read_clues(_turns(board), **{name: _typed(board, name) for name in _LOOSE})


def _typed(board: Board, box: str) -> str:
    return str(board["boxes"].get(box, "")).strip()


def _puzzle(board: Board) -> int:
    return parse_puzzles(_typed(board, "puzzle") or "today")[-1]


def _spoilers() -> Spoilers:
    """The demo's answers are not the game's, so none may shape advice."""
    visit = current_visit()
    return Spoilers(hide_all=True) if visit.demo else visit.spoilers


def _prior(board: Board, with_crowd: bool = False) -> jobs.PuzzlePrior:
    find = jobs.stored_crowd_prior if with_crowd else jobs.prior_with_history
    with open_store(current_visit().home) as store:
        return find(store, _puzzle(board), _spoilers())


def _check(board: Board, _: object) -> Any:
    """Mark the rows that hard mode forbids, and send back a word that the game would refuse."""
    turns, refused = _turns(board), None
    for turn in turns:
        try:
            allowed_word(turn.guess)
        except InputError as error:
            refused = {"refused": turn.guess, "message": str(error)}
    objections = play.Clues(turns).hard_mode_objections() if board["hard"] else []
    marks = ["broken" if objection else "" for objection in objections]
    notices = [ui.notice(objection) for objection in objections if objection]
    return notices, marks + [""] * (MAX_GUESSES - len(marks)), refused or no_update


def _advise(board: Board, _: object) -> Any:
    try:
        clues, prior = _clues(board), _prior(board)
        rules = {"hard_mode": board["hard"], "all_words": board["all_words"]}
        rules["prior"] = prior.weights
        advice = play.suggest(clues, board["rank"], limit=_MAX_SUGGESTIONS, **rules)
    except BskywordleError as error:
        return results.no_advice_card(str(error)), None, None
    sync = None if current_visit().demo else prior.sync_hint
    cards = results.advice_card(advice, board["all_words"]), results.words_left_card(advice, sync)
    wanted = _typed(board, "want"), _typed(board, "want_at")
    if not advice.suggestions:
        return *cards, ui.note("The game is over.")
    if not (any(wanted) or clues.facts()):
        return *cards, ui.note("Enter a guess, or name the letters to test.")
    try:
        found = play.sacrifice_words(clues, *wanted, limit=_MAX_SACRIFICES, **rules)
    except InputError as error:
        return *cards, ui.notice(str(error))
    return *cards, results.sacrifice_table(found, len(clues.turns))


def _hint(given: Mapping[str, Any], board: Board, _: object) -> Any:
    """Hints stay as they were given. Those asked for one puzzle are not given for another."""
    try:
        if given.get("puzzle", _puzzle(board)) != _puzzle(board):
            return None, _NO_HINTS
        if not (wanted := given["asked"] - len(given["hints"])):
            return results.hint_list(given), no_update
        prior, texts = _prior(board, with_crowd=True), [one["text"] for one in given["hints"]]
        found = play.give_hints(_clues(board), wanted, prior=prior.weights, given=texts)
    except BskywordleError as error:
        kept = {**given, "asked": len(given["hints"])}
        return results.hint_list(kept, None if kept == given else str(error)), kept
    hints = [*given["hints"], *map(asdict, found.hints)]
    kept = {"asked": len(hints), "hints": hints, "puzzle": prior.puzzle, "source": prior.source}
    return results.hint_list(kept, found.stop), kept


def _review(board: Board, _: object) -> Any:
    """By colours, the puzzle is the one that the advice was for. By words, the answer finds it."""
    if not (asked := board.get("review")):
        return None, None, no_update
    turns, by_words = _turns(board), asked["by_words"]
    try:
        with open_store(current_visit().home) as store:
            review = jobs.review_with_history(
                store,
                [turn.guess for turn in turns] if by_words else turns,
                asked["answer"].strip() or None,
                _spoilers(),
                puzzle=None if by_words and not _typed(board, "puzzle") else _puzzle(board),
                today=todays_puzzle(),
                hard_mode=board["hard"],
                all_words=board["all_words"],
            )
    except BskywordleError as error:
        return None, ui.notice(str(error)), no_update
    colours = {turn.guess: turn.pattern for turn in review.turns}
    is_shown = all(colours[turn.guess] == turn.pattern for turn in turns)
    return results.review_card(review), None, no_update if is_shown else {"colours": colours}
