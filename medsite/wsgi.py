"""The site as a WSGI application, and the server that runs it."""

import os
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

# A browser opens six connections for a page's thumbnails, and a search must not wait behind them.
THREADS = 16

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsite.settings")
application = get_wsgi_application()


def create_server(host: str, port: int) -> Any:
    """A bound waitress server, with `run()`, `close()` and `effective_port`. Port 0 takes any free one."""
    # Waitress has no TLS, so an https address means a proxy, which alone knows the client's address.
    proxy = {"url_scheme": "https", "trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    return waitress.create_server(
        application,
        host=host,
        port=port,
        threads=THREADS,
        ident="Recount",
        asyncore_use_poll=True,
        connection_limit=1000,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        **(proxy if settings.BEHIND_TLS else {}),
    )
