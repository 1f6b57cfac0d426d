"""Why a host was not reached, in words that help the user and quote no secret."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from bskywordle.collectors.retrying import TransientError
from bskywordle.errors import InputError


def unreachable(error: BaseException) -> TransientError:
    """The failure, with the system's own reason from under the libraries' wrappers."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, TimeoutError):
        return TransientError("did not answer in time")
    if isinstance(cause, ssl.SSLCertVerificationError):
        return TransientError("showed a certificate that this machine does not trust")
    if isinstance(cause, ssl.SSLError):
        return TransientError("made no secure connection")
    reason = f" ({cause.strerror})" if isinstance(cause, OSError) and cause.strerror else ""
    return TransientError(f"could not be reached{reason}")


@contextmanager
def proxy_errors() -> Iterator[None]:
    """Wrap the making of a client, which is when the environment's proxy is read."""
    try:
        yield
    except OSError:  # A refused certificate is a ValueError too.
        raise
    except ImportError:
        raise InputError(
            "A SOCKS proxy needs two more packages: pip install socksio python-socks."
        ) from None
    except (ValueError, httpx.InvalidURL):
        raise InputError(
            "A proxy's address is unusable. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY."
        ) from None
