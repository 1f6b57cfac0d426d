"""What keeps the browser and other sites at a distance."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import flask
from dash import Dash


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def forbid_other_hosts(app: Dash) -> None:
    """Have the browser refuse anything that does not come from this server."""
    policy = "; ".join(
        [
            "default-src 'self'",
            f"script-src 'self' {' '.join(app.csp_hashes())}",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data: blob:",
            "base-uri 'none'",
            "frame-ancestors 'none'",
        ]
    )

    def add_headers(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    app.server.after_request(add_headers)


def answer_only_to_loopback(app: Dash) -> None:
    """A site that points its own name at 127.0.0.1 could otherwise read the dashboard."""

    def check_name() -> flask.Response | None:
        if is_loopback(urlsplit(f"//{flask.request.host}").hostname or ""):
            return None
        remedy = "Open the dashboard as localhost, or start it with --host to serve other names."
        return flask.Response(remedy, status=403, mimetype="text/plain")

    app.server.before_request(check_name)
