"""What a running site or worker tells its operator: one line a record, on stderr."""

import logging

from django.conf import settings

from medsite.management.output import harmless


class OneLine(logging.Formatter):
    """A file's name cannot forge a record or steer the terminal. Only a traceback takes more lines."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return harmless(super().formatMessage(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("indexer", "detection", "recounting", "medsite"):
        logging.getLogger(package).setLevel(settings.LOG_LEVEL)
    # These repeat, with a traceback, what Recount reports in a line; or they are routine on a busy site.
    for chatty in ("opensearch", "elastic_transport", "celery", "kombu", "waitress.queue"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
