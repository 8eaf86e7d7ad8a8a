"""Jeongbon's ids, as docs/ids.md specifies them."""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

NORMALISER_POLICY = "text/1"

_MARKS_MAX = 64
# ECMAScript's white space. str.strip() would also take U+001C to U+001F and U+0085.
_WHITE_SPACE = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def canonical_text(text: str) -> str:
    well_formed = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    kept = []
    marks = 0
    for character in well_formed.replace("\0", "").replace("\ufeff", ""):
        marks = marks + 1 if unicodedata.category(character).startswith("M") else 0
        if marks <= _MARKS_MAX:
            kept.append(character)
    lines = re.split(r"\r\n?|\n", _nfc("".join(kept)))
    return "\n".join(line.rstrip(_WHITE_SPACE) for line in lines).rstrip(_WHITE_SPACE)


def canonical_json(value: Any) -> str:
    """RFC 8785."""
    if isinstance(value, Mapping):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        members = (f"{canonical_json(key)}:{canonical_json(value[key])}" for key in keys)
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(canonical_json, value)) + "]"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value)
    return json.dumps(value, ensure_ascii=False)


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def hash_of(*parts: str) -> str:
    """H."""
    if not all(isinstance(part, str) for part in parts):
        raise TypeError("Every part of an id is a string.")
    return content_hash(canonical_json(parts))


def source_key(tenant: str, connector: str, document_id: str) -> str:
    return hash_of(_nfc(tenant), _nfc(connector), _nfc(document_id).strip(_WHITE_SPACE))


def canonical_hash(
    text: str, spans: Sequence[Mapping[str, Any]], title: str | None, metadata: Mapping[str, Any]
) -> str:
    return hash_of(text, canonical_json(spans), title or "", canonical_json(metadata))


def revision_id(source_key: str, canonical_hash: str, parser: str) -> str:
    return hash_of(source_key, canonical_hash, parser, NORMALISER_POLICY)


def chunk_id(
    source_key: str, revision_id: str, chunker: str, ordinal: int, content_hash: str
) -> str:
    return hash_of(source_key, revision_id, chunker, str(ordinal), content_hash)


def passage_id(
    source_key: str, chunker: str, content_hash: str, context: str, occurrence: int
) -> str:
    return hash_of(source_key, chunker, content_hash, context, str(occurrence))


def generation_id(chunker: str, analyser: str, embedder: str) -> str:
    return hash_of(chunker, analyser, embedder)


def ingestion_key(tenant: str, source_key: str, revision_id: str, generation: str) -> str:
    return hash_of(_nfc(tenant), source_key, revision_id, generation)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _number(value: float) -> str:
    """As ECMAScript writes a double: the shortest digits, with an exponent only at the extremes."""
    if not math.isfinite(value):
        raise ValueError("JSON has no infinity and no NaN.")
    if value == 0:
        return "0"
    shortest = Decimal(repr(float(value))).normalize()
    return format(shortest, "f" if -7 < shortest.adjusted() < 21 else "e")
