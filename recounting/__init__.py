"""From a detector or a query, and one analysis, to the few seconds that prove a hit (ISOMER, section 4)."""

from recounting.observation import Observation, Recounting
from recounting.query import recount_query
from recounting.recounter import Recounter
from recounting.whitelist import Candidate, Curation

__all__ = ["Candidate", "Curation", "Observation", "Recounter", "Recounting", "recount_query"]
