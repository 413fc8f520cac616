"""`blackjack.wsgi:app`, for stock gunicorn and for `flask run`. `blackjack serve` does without it.

Unlike `create_app()`, it starts the background jobs without waiting for a request.

Other servers lack some of what `serve` adds. They do not check Redis at start-up, their warnings and errors
are plain text, and open streams delay a stop until gunicorn's --graceful-timeout. Under SCRIPT_NAME, gunicorn
refuses paths without the prefix.

With --preload, gevent warns that ssl was imported before it was patched. That is harmless to the service,
even with a rediss:// URL, but leave --preload out if your own code uses TLS.
"""

import os

import gevent
from gevent import events, monkey

from blackjack.app import create_app

app = create_app()
_service = app.extensions["blackjack"]


def _start_once_patched(event: object) -> None:
    if isinstance(event, events.GeventDidPatchAllEvent):
        # In a greenlet, which first runs when the worker has finished setting itself up.
        gevent.spawn(_service.start)


# Deadlines must fire even if no request comes. With --preload this is gunicorn's master, which has yet to
# fork the workers, and they to patch.
if os.environ.get("SERVER_SOFTWARE", "").startswith("gunicorn/") and not monkey.is_module_patched(
    "threading"
):
    events.subscribers.append(_start_once_patched)
else:
    _service.start()
