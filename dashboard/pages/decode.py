"""Decode: the answer from grids that the reader brings. Nothing is stored."""

import base64
import binascii
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from dash import Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component

from bskywordle.collectors.files.limits import MAX_UPLOAD_BYTES
from bskywordle.collectors.files.report import Unused
from bskywordle.dashboard import evidence
from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.solve_cards import headline, long_date, short_date
from bskywordle.dashboard.visit import Visit, current_visit
from bskywordle.errors import BskywordleError, InputError
from bskywordle.game.calendar import puzzle_date, todays_puzzle
from bskywordle.game.shares import REJECTION_MEANINGS, Share, is_anonymous
from bskywordle.jobs.solve.from_files import FileCrowds, default_puzzle, upload_crowds
from bskywordle.jobs.solve.upload import UploadedDay, decode_upload, example_chat, one_crowd
from bskywordle.phrases import counted
from bskywordle.store import open_store

Message = Mapping[str, Any]
T = TypeVar("T")

_GRIDS_PER_PAGE = 12
_MAX_NAME_LENGTH = 80
_UPLOAD_LIMIT = f"{MAX_UPLOAD_BYTES // 1_000_000} MB"
_PLACEHOLDER = "\n\n".join(
    ["Paste shares here, as many as you have:", Share(1575, ("01000", "20210", "22222")).to_text()]
)


def render(visit: Visit) -> ui.Child:
    buttons = [
        html.Button("Decode", id="decode-paste", className="button primary"),
        html.Button("Choose a file", id="decode-choose", className="button"),
        html.Button("Try an example", id="decode-example", className="button"),
    ]
    forms = f"Or drop a chat export, CSV, JSON or zip file of up to {_UPLOAD_LIMIT}."
    zone = html.Section(
        [
            html.Textarea(placeholder=_PLACEHOLDER, **ui.attributes(aria_label="Shares")),
            html.Div(
                [html.Div(buttons, className="actions"), ui.note(forms)], className="controls"
            ),
        ],
        className="card drop-zone",
        **ui.attributes(data_limit=MAX_UPLOAD_BYTES),
    )
    lead = "Find the answer from your group chat's grids. Ten are often enough. Nothing is stored."
    return [
        ui.page_heading("Decode", lead),
        zone,
        dcc.Store(id="decode-source"),
        dcc.Store(id="decode-view"),
        dcc.Store(id="decode-example-text"),
        ui.stack(id="decoded"),
    ]


def register(app: Dash) -> None:
    source, view = Input("decode-source", "data"), Input("decode-view", "data")
    example = "decode-example-text", "data"
    later = {"prevent_initial_call": True}
    ui.in_browser(app, "decode", "keepView", view, **later)
    ui.in_browser(app, "decode", "showExample", Input(*example), **later)
    app.callback(Output(*example), Input("decode-example", "n_clicks"), prevent_initial_call=True)(
        example_chat
    )
    decoded = Output("decoded", "children")
    app.callback(decoded, source, view, Input("spoilers", "data"), prevent_initial_call=True)(
        _decode
    )


def _decode(source: Message | None, choice: Message | None, _: object) -> Any:
    if not source:
        return no_update
    # A choice that is older than the source was made for an earlier one.
    choice = choice if choice and choice["count"] > source["count"] else {}
    name, visit = str(source["name"])[:_MAX_NAME_LENGTH], current_visit()
    try:
        crowds = _read(name, source["size"], source["content"])
        if not crowds.sizes:
            cause = ui.notice(crowds.report.why_no_shares())
            return [cause, _unused_card(crowds.unused(None), choice)]
        with open_store(visit.home) as store:
            crowds, chats = one_crowd(store, crowds, choice.get("chat"))
            if (puzzle := choice.get("puzzle", -1)) not in crowds.sizes:
                puzzle = default_puzzle(crowds, todays_puzzle())
            day = decode_upload(store, crowds, puzzle, visit.spoilers, not visit.demo)
    except BskywordleError as error:
        return ui.notice(*ui.with_commands(str(error)))
    choice, explanation = {**choice, "puzzle": puzzle}, day.explanation
    summary, problems = explanation.summary, crowds.report.warnings()
    caption = f"Wordle {puzzle} · {long_date(summary.date)}"
    records, pager = _paged(day.records, choice, "page")
    shares, senders = [one.share for one in records], [one.sender for one in records]
    return [
        ui.note("From the file ", html.B(name)) if source.get("isFile") else None,
        _picker("chats", [({"chat": chat}, chat) for chat in chats], choice),
        _picker("days", _days(crowds, choice.get("chat")), choice),
        headline(
            summary,
            "The decoded word" if summary.simulated else caption,
            notices=explanation.notices(),
        ),
        ui.notice(*map(html.P, problems)) if problems else None,
        _habits_notice(day),
        _unused_card(day.unused, choice),
        evidence.games_card(explanation, shares, pager, names=senders),
        *([] if summary.misfit_leads else evidence.reasons_cards(explanation)),
        evidence.leaders_fold(explanation),
    ]


@lru_cache(maxsize=1)
def _read(name: str, size: int, encoded: str) -> FileCrowds:
    """The shares that assets/decode.js sent. Kept, since it sends them again for each day."""
    if size > MAX_UPLOAD_BYTES:
        raise InputError(
            f"Cannot take {name}: it is over the limit of {_UPLOAD_LIMIT}. "
            "Decode a larger file with `bskywordle solve --from FILE`."
        )
    try:
        content = base64.b64decode(encoded, validate=True)
    except (TypeError, binascii.Error):
        raise InputError(f"The browser could not read {name}. Choose a file again.") from None
    if not content.strip():
        raise InputError(f"There is nothing in {name}. Paste some shares, or choose a file.")
    return upload_crowds(content, name)


def _days(crowds: FileCrowds, chat: str | None) -> list[tuple[Message, str]]:
    return [
        (
            {"chat": chat, "puzzle": puzzle},
            f"{short_date(puzzle_date(puzzle))} · Wordle {puzzle} · {counted(size, 'grid')}",
        )
        for puzzle, size in sorted(crowds.sizes.items(), reverse=True)
    ]


def _picker(plural: str, offered: Sequence[tuple[Message, str]], choice: Message) -> ui.Child:
    """A menu of several choices, each a message for `decode-view` and its label."""
    options = [
        html.Option(
            label,
            value=json.dumps(message),
            selected=all(choice.get(key) == value for key, value in message.items()),
        )
        for message, label in offered
    ]
    menu = html.Select(options, **ui.attributes(data_sends="decode-view"))
    label = html.Label([f"Found {len(options):,} {plural}. Showing", menu], className="actions")
    return label if len(options) > 1 else None


def _habits_notice(day: UploadedDay) -> ui.Child:
    if not (habits := day.explanation.inputs.habits):
        return None
    learnt = f"The habits of {counted(len(habits), 'player')} were learnt from earlier days."
    inferred = f" For {day.inferred_days:,} of those, the grids themselves gave the answer."
    return ui.notice(learnt, inferred if day.inferred_days else None, tone="plain")


def _paged(grids: Sequence[T], choice: Message, key: str) -> tuple[Sequence[T], Component]:
    """The page of `grids` that `choice[key]` names, and the controls that turn it."""

    def step(label: str, page: int) -> Component:
        return ui.sender(label, "decode-view", "button", **{**choice, key: page})

    return ui.paged(grids, choice.get(key, 1), _GRIDS_PER_PAGE, "grid", step)


def _unused_card(unused: Sequence[Unused], choice: Message) -> ui.Child:
    if not unused:
        return None
    shown, pager = _paged(unused, choice, "unused_page")
    grids = html.Div(list(map(_unused_grid, shown)), className="games")
    return ui.card("Grids not used", grids, pager, name="unused")


def _unused_grid(game: Unused) -> Component:
    sender = None if is_anonymous(game.player) else game.player
    parts = [
        ui.note(sender and html.B(f"{sender} "), game.place),
        html.Pre(game.text),
        html.P(f"Not used: {REJECTION_MEANINGS[game.reason]}.", className="reason"),
    ]
    return html.Div(parts, className="unused-grid")
