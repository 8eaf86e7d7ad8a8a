"""A client of the Jeongbon server. `jeongbon.ids` computes its ids without one."""

from .client import Client, JeongbonError
from .replies import Answer, Chunk, Citation, Hit, OpenedCitation, SearchResult, SyncReport

__all__ = [
    "Answer",
    "Chunk",
    "Citation",
    "Client",
    "Hit",
    "JeongbonError",
    "OpenedCitation",
    "SearchResult",
    "SyncReport",
]
