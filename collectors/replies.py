"""Reading a reply's JSON so that what one author wrote cannot make the whole of it unreadable.

The SDK's parser refuses a reply for half an emoji, a huge number or deep nesting in any post.
"""

import json
import re
from typing import Any

from atproto_client.request import Request, Response

_DEEPEST = 50  # A post's text is four levels down.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[\[\]{}]', re.DOTALL)


class LenientRequest(Request):  # type: ignore[misc]
    """The SDK's transport, with the replies to queries read by `lenient_json`."""

    def get(self, *args: Any, **kwargs: Any) -> Response:
        reply = self._send_request("GET", *args, **kwargs)
        return Response(True, reply.status_code, lenient_json(reply.content), dict(reply.headers))


def lenient_json(data: bytes) -> Any:
    """The value, with every number a float. Broken JSON is still a `ValueError`."""
    text = data.decode(errors="replace")
    try:
        return json.loads(text, parse_int=float)
    except RecursionError:
        return json.loads(_shallow(text), parse_int=float)


def _shallow(text: str) -> str:
    """The same JSON, with null for each array or object that is nested too deeply."""
    kept, depth, start = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            depth += 1
            if depth == _DEEPEST:
                kept.append(f"{text[start : token.start()]}null")
                start = len(text)
        elif token[0] in "]}":
            if depth == _DEEPEST:
                start = token.end()
            depth -= 1
    return "".join(kept) + text[start:]
