"""What a page is a function of: its URL, the store's folder and the spoiler settings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

import flask

from bskywordle.errors import InputError
from bskywordle.jobs.spoilers import Spoilers

Choice = TypeVar("Choice", bound=str)

HOME_SETTING, DEMO_SETTING = "BSKYWORDLE_HOME", "BSKYWORDLE_DEMO"
_MAX_DIGITS = 9


class AddressError(InputError):
    """The URL names no page, or asks one for something that it does not have."""


@dataclass(frozen=True, slots=True)
class Visit:
    home: Path
    path: str = "/"
    parameters: Mapping[str, str] = field(default_factory=dict)
    spoilers: Spoilers = field(default_factory=Spoilers)
    demo: bool = False
    """Whether the store is the demo's, whose answers are not the game's."""
    published: bool = False
    """Whether the page is for the static site, whose readers have no server and no store."""

    def choice(self, name: str, choices: Collection[Choice], default: Choice) -> Choice:
        for choice in choices:
            if choice == self.parameters.get(name, default):
                return choice
        raise AddressError(f"“{name}” in this address must be one of: {', '.join(choices)}.")

    def number(self, name: str, default: int) -> int:
        return whole_number(self.parameters.get(name, str(default)), f"“{name}” in this address")

    def url(self, path: str | None = None, **changes: str | int | None) -> str:
        """This address with some parameters changed. None removes one."""
        parameters = {**self.parameters, **changes}
        query = urlencode({name: value for name, value in parameters.items() if value is not None})
        return (path or self.path) + (query and f"?{query}")


def whole_number(text: str, what: str) -> int:
    digits = text.replace(",", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= _MAX_DIGITS):
        raise AddressError(f"{what} must be a whole number, such as 1575.")
    return int(digits)


def current_visit(path: str | None = None, search: str | None = None) -> Visit:
    """The visit behind the request that is being served."""
    prefix = f"{flask.request.script_root}/"
    return Visit(
        home=flask.current_app.config[HOME_SETTING],
        path="/" + f"{path or ''}/".removeprefix(prefix).strip("/"),
        parameters=dict(parse_qsl((search or "").removeprefix("?"))),
        spoilers=read_spoilers(flask.request.cookies),
        demo=flask.current_app.config[DEMO_SETTING],
    )


def read_spoilers(cookies: Mapping[str, str]) -> Spoilers:
    """assets/settings.js writes these. They are not in the URL, so a shared link spoils nothing."""
    revealed = frozenset(cookies.get("bskywordle-revealed", "").split("."))
    return Spoilers(cookies.get("bskywordle-hide") == "on", revealed)


def puzzle_url(puzzle: int, simulated: bool, group: str | None = None) -> str:
    choices = {"data": "simulated" if simulated else None, "group": group}
    query = urlencode({name: value for name, value in choices.items() if value})
    return f"/puzzle/{puzzle}" + (query and f"?{query}")
