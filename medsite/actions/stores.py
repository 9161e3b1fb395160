"""Keeping the database's videos and the store's analyses in step."""

from collections.abc import Callable

from indexer.batches import batches
from indexer.errors import RecountError
from indexer.store import copy_store
from medsite.analyses import store, store_at
from medsite.models import Video

EMBEDDED = "embedded"


def check_store() -> None:
    """A wrong setting would otherwise look like a library in which nothing matches."""
    has_videos = Video.objects.exists()
    if not store().count() and has_videos:
        raise RecountError(
            "This store holds none of the library's videos. Set RECOUNT_ELASTICSEARCH_URL as it was when they were "
            "indexed, or fill this store with `recount copy_store` or `recount index`."
        )


def mark_lost_analyses() -> int:
    """Have the next scan index again each video that the store lacks, and return how many those are."""
    if Video.objects.count() <= store().count():
        return 0
    lost = set(Video.objects.values_list("fingerprint", flat=True)) - set(store().fingerprints())
    for batch in batches(lost):
        Video.objects.filter(fingerprint__in=batch).update(versions={})
    return len(lost)


def copy_library(source: str, target: str, on_progress: Callable[[int], object] | None = None) -> int:
    """Between two stores, each a search server's URL or EMBEDDED."""
    old, new = (store_at("" if place.casefold() == EMBEDDED else place) for place in (source, target))
    return copy_store(old, new, list(Video.objects.values_list("fingerprint", flat=True)), on_progress)
