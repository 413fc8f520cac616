"""All that happens in your book, in one order, with who did it. It needs the archive."""

from blackjack.service.core.caller import Reply
from blackjack.service.history.events.feed import FeedFilter, present_end
from blackjack.web.auth import bearer_secret
from blackjack.web.route import Call, route
from blackjack.web.schemas.history.feed import FeedPage, FeedQuery


@route(
    "GET",
    "/v1/events",
    audience="operator",
    scope="read",
    query=FeedQuery(),
    returns={200: FeedPage},
    refusals=("archive_required",),
    lane="streams",
)
def list_events(call: Call) -> Reply:
    """Follow or search the feed.

    Send each page's `next_after` as the next `after`, and you get every event exactly once. Only after a
    restore of the database may one come again, with the same `id`.

    A short page need not be the last. You have caught up when `next_after` stops changing. Each worker lets
    500 requests wait on your feed, and returns 429 to any more.

    An event normally appears within a second. Events about keys can come a little later, and so out of order.
    Rounds and transfers from before the archive was set up come as the archive copies them, mixed with newer
    events, with the actor `system`. No event contains a hidden card, an unrevealed seed or a secret.

    `turn.awaited`, `table.joined` and `table.left` are kept for 7 days. Other events are kept forever in live
    mode. In test mode they expire with the rest of the history, except `key.created` and `key.revoked`.
    """
    request, runtime, query = call.request, call.runtime, dict(call.query)
    archive, book, wait = request.require_archive(), request.caller.book, query.pop("wait", 0)
    assert runtime.feed_waiters is not None
    if query.get("after") == "now":
        query["after"] = 0 if query.get("order") == "desc" else present_end(request.redis, archive, book)
    wanted = FeedFilter(**query)
    page = runtime.feed_waiters.next_page(book, wanted, wait)
    if wait:
        # The key may have been revoked meanwhile.
        runtime.credentials.check(bearer_secret(call.environ))
    return Reply(page.view | {"has_more": not page.is_at_end} if wanted.is_search else page.view)
