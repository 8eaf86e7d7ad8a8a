"""A client of the Jeongbon server. `jeongbon.ids` computes its ids without one."""

from .client import Client, JeongbonError
from .replies import (
    Answer,
    Chunk,
    Citation,
    Hit,
    OpenedCitation,
    SearchResult,
    Suggestion,
    SyncReport,
)

__all__ = [
    "Answer",
    "Chunk",
    "Citation",
    "Client",
    "Hit",
    "JeongbonError",
    "OpenedCitation",
    "SearchResult",
    "Suggestion",
    "SyncReport",
]
