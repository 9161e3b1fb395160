"""From analyses and labels to an event's detector, and from a query or a detector to scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from detection.hcrf.estimators import HCRF, BaggedHCRF

__all__ = ["HCRF", "BaggedHCRF"]


def __getattr__(name: str) -> Any:
    """Import the estimators on first use: scikit-learn and Numba take a second that a search has not got."""
    if name in __all__:
        return getattr(import_module("detection.hcrf.estimators"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
