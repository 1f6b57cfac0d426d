"""HTTP with a deadline for each whole request, and plain messages for network errors."""

import ssl
import threading
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import httpx

from bskywordle.collectors.config import host_of, is_default
from bskywordle.collectors.retry import TransientError
from bskywordle.errors import InputError
from bskywordle.version import VERSION

USER_AGENT = f"bskywordle/{VERSION} (reads public Wordle grids to name the answer)"
CONNECT_SECONDS = 5.0
MAX_REPLY_BYTES = 20_000_000
_TIMED_OUT = "timed out"
tls_context = cache(httpx.create_ssl_context)  # Loading the certificates takes about 30 ms.


class Http(httpx.BaseTransport):
    """Gives a whole reply from one service in time, redirects included, or a `TransientError`.

    The timeouts of httpx apply to each read, so a server that sends a byte now and then could
    hold a request for ever. The request therefore runs in a thread that can be left behind.
    """

    def __init__(self, address: str, deadline_seconds: float) -> None:
        self._seconds = deadline_seconds
        self._awaited: set[Future[httpx.Response]] = set()
        try:
            self._only_host = None if is_default(address) else httpx.URL(address).host
        except (httpx.InvalidURL, UnicodeError):
            raise InputError(
                f"{host_of(address)} is not a host name. Check its spelling."
            ) from None
        with proxy_errors():
            self._client = httpx.Client(
                base_url=address,
                headers={"User-Agent": USER_AGENT},
                verify=tls_context(),
                follow_redirects=True,
                event_hooks={"request": [self._check_host]},
            )

    def get(self, path: str, params: Any = None) -> httpx.Response:
        """A client's own replies refer to themselves, and would wait for the garbage collector."""
        return self.handle_request(self._client.build_request("GET", path, params=params))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        timeout = httpx.Timeout(self._seconds, connect=CONNECT_SECONDS)
        request.extensions = {**request.extensions, "timeout": timeout.as_dict()}
        reply: Future[httpx.Response] = Future()
        self._awaited.add(reply)
        threading.Thread(target=self._fetch, args=(request, reply), daemon=True).start()
        try:
            return reply.result(self._seconds)
        except TimeoutError:
            raise TransientError(_TIMED_OUT) from None
        except (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError) as error:
            raise unreachable(error) from None
        except (httpx.DecodingError, httpx.TooManyRedirects, httpx.InvalidURL):
            raise TransientError("sent an unreadable reply") from None
        except httpx.HTTPError:
            raise TransientError("dropped the connection") from None
        finally:
            self._awaited.discard(reply)

    def close(self) -> None:
        for reply in list(self._awaited):  # After Ctrl-C, no other thread goes on waiting.
            reply.cancel()
        self._client.close()

    def _fetch(self, request: httpx.Request, reply: Future[httpx.Response]) -> None:
        try:
            with closing(self._client.send(request, stream=True)) as response:
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise TransientError(f"sent more than {MAX_REPLY_BYTES // 10**6} MB")
            response.headers.pop("content-encoding", None)  # The body is decoded already.
            reply.set_result(
                httpx.Response(response.status_code, headers=response.headers, content=bytes(body))
            )
        except Exception as error:
            with suppress(InvalidStateError):
                reply.set_exception(error)

    def _check_host(self, request: httpx.Request) -> None:
        """An address that the user chose keeps every request on its host."""
        if self._only_host not in (None, request.url.host):
            raise TransientError("redirected to another host")


def unreachable(error: BaseException) -> TransientError:
    """A failure to connect, with the system's own reason from under the libraries' wrappers."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, TimeoutError):
        return TransientError(_TIMED_OUT)
    reason = cause.strerror if isinstance(cause, OSError) else None
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = f"TLS certificate verify failed: {cause.verify_message}; see SSL_CERT_FILE"
    elif isinstance(cause, ssl.SSLError):
        reason = "TLS handshake failed"
    return TransientError(f"could not be reached ({reason})" if reason else "could not be reached")


@contextmanager
def proxy_errors() -> Iterator[None]:
    """Wrap the making of a client, which is when the environment's proxy is read."""
    try:
        yield
    except (OSError, InputError):  # A refused certificate is a ValueError too.
        raise
    except ImportError:
        raise InputError(
            "A SOCKS proxy needs two more packages: pip install socksio python-socks."
        ) from None
    except (ValueError, httpx.InvalidURL):
        raise InputError(
            "A proxy's address is unusable. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY."
        ) from None
