"""Where the services are and who logs in, from the environment. It imports no network code."""

import os
import re
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from bskywordle.errors import InputError, LoginError

STREAM_RETENTION = timedelta(hours=36)
HOW_TO_LOG_IN = (
    "Create an app password at https://bsky.app/settings/app-passwords, "
    "then set BSKYWORDLE_HANDLE and BSKYWORDLE_APP_PASSWORD."
)

_PDS = "https://bsky.social"
_APPVIEW = "https://public.api.bsky.app"
_NYT = "https://www.nytimes.com"
_JETSTREAMS = ("wss://jetstream.us-east.bsky.network", "wss://jetstream.us-west.bsky.network")
_TOKEN = re.compile(r"eyJ[\w.-]+")


@dataclass(frozen=True, slots=True)
class Login:
    handle: str
    password: str = field(repr=False)


def find_login() -> Login | None:
    handle = _setting("BSKYWORDLE_HANDLE").removeprefix("@")
    password = _setting("BSKYWORDLE_APP_PASSWORD")
    if handle and password:
        return Login(handle, password)
    if handle or password:
        missing = "BSKYWORDLE_APP_PASSWORD" if handle else "BSKYWORDLE_HANDLE"
        raise LoginError(f"The login is incomplete: {missing} is not set. {HOW_TO_LOG_IN}")
    return None


def require_login(task: str) -> Login:
    if login := find_login():
        return login
    raise LoginError(f"{task} needs a login. {HOW_TO_LOG_IN}")


def without_secrets(text: str) -> str:
    """A server may quote the app password or a session's token back."""
    password = _setting("BSKYWORDLE_APP_PASSWORD")
    return _TOKEN.sub("[secret]", text.replace(password, "[secret]") if password else text)


def pds_address() -> str:
    """The server that takes the login."""
    return _http_address("BSKYWORDLE_SERVICE_URL", _PDS)


def appview_address() -> str:
    """The server that answers with no login. A chosen service is asked in place of the default."""
    variable = "BSKYWORDLE_APPVIEW_URL"
    return _http_address(variable if _setting(variable) else "BSKYWORDLE_SERVICE_URL", _APPVIEW)


def nyt_address() -> str:
    return _http_address("BSKYWORDLE_NYT_URL", _NYT)


def jetstream_addresses() -> list[str]:
    """The Jetstream servers, in the order to try them. Commas or spaces separate chosen ones."""
    variable = "BSKYWORDLE_JETSTREAM_URL"
    chosen = _setting(variable)
    addresses = (chosen.replace(",", " ").split() or [chosen]) if chosen else _JETSTREAMS
    checked = (_checked(address, variable, _JETSTREAMS[0], ("wss", "ws")) for address in addresses)
    return list(dict.fromkeys(address.partition("/xrpc")[0] for address in checked))


def is_default(address: str) -> bool:
    return address in (_PDS, _APPVIEW, _NYT, *_JETSTREAMS)


def host_of(address: str) -> str:
    """The part of an address that is safe to print."""
    return urlsplit(address).netloc.rpartition("@")[2]


def is_address(text: str, schemes: tuple[str, ...] = ("https", "http")) -> bool:
    try:
        parts = urlsplit(text)
        host = (parts.hostname or "").encode("idna")  # It refuses an empty or overlong label.
        usable = parts.scheme in schemes and bool(host) and parts.port != 0
    except ValueError:
        return False
    return usable and text.isprintable() and " " not in text


def _setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _http_address(variable: str, default: str) -> str:
    return _checked(_setting(variable) or default, variable, default, ("https", "http"))


def _checked(address: str, variable: str, example: str, schemes: tuple[str, ...]) -> str:
    if not is_address(address, schemes):
        raise InputError(f"{variable} is not an address. Set one such as {example}, or unset it.")
    return address.rstrip("/")
