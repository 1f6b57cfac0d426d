"""Which posts Bluesky no longer serves."""

from collections.abc import Sequence

from atproto_client.models.app.bsky.feed.get_posts import Params

from bskywordle.collectors.connection import Connection
from bskywordle.errors import ServiceError

URIS_A_REQUEST = 25


def missing_posts(connection: Connection, uris: Sequence[str]) -> list[str]:
    """Those of at most `URIS_A_REQUEST` posts that are gone."""
    reply = connection.query_posts("app.bsky.feed.getPosts", Params(uris=list(uris)))
    served = [post.get("uri") if isinstance(post, dict) else None for post in reply["posts"]]
    # Absence is what deletes a share, so a reply that is off in any way proves nothing.
    if any(uri not in uris for uri in served):
        raise ServiceError("Bluesky sent posts that were not asked for. Try again later.")
    return [uri for uri in uris if uri not in served]
