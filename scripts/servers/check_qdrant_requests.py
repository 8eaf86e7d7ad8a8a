"""Checks the requests that qdrant_shim.py logged against Qdrant's OpenAPI file.

Usage: check_qdrant_requests.py OPENAPI_FILE LOG_FILE. Needs the package jsonschema.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jsonschema import Draft7Validator  # type: ignore[import-untyped,import-not-found,unused-ignore]

# Validating thousands of like items takes minutes and shows nothing more.
ITEMS_MAX = 20


def strict(schema: Any) -> Any:
    """JSON Schema that also refuses unknown fields, which the server would silently ignore."""
    if isinstance(schema, list):
        return [strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result = {key: strict(value) for key, value in schema.items()}
    if "properties" in result and result.get("type") == "object":
        result.setdefault("additionalProperties", False)
    # The file writes "or null" as an alternative that says nothing else, and so allows anything.
    return {"type": "null"} if result == {"nullable": True} else result


def shortened(value: Any) -> Any:
    if isinstance(value, list):
        return [shortened(item) for item in value[:ITEMS_MAX]]
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items()}
    return value


def check(spec: dict[str, Any], method: str, target: str, body: Any) -> str:
    """Returns the request's route, or raises."""
    url = urlsplit(target)
    paths = [p for p in spec["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", p), url.path)]
    path = next(p for p in paths if method.lower() in spec["paths"][p])
    operation = spec["paths"][path][method.lower()]

    def validate(value: Any, schema: dict[str, Any]) -> None:
        Draft7Validator({**schema, "components": spec["components"]}).validate(value)

    parameters = {given["name"]: given["schema"] for given in operation.get("parameters", [])}
    for name, text in parse_qsl(url.query):
        validate({"true": True, "false": False}.get(text, text), parameters[name])
    if body or "requestBody" in operation:
        validate(shortened(body), operation["requestBody"]["content"]["application/json"]["schema"])
    return f"{method} {path}"


def main(spec_file: str, log_file: str) -> None:
    spec = strict(json.loads(Path(spec_file).read_text()))
    with open(log_file) as log:
        routes = Counter(check(spec, *json.loads(line)) for line in log)
    for route, requests in sorted(routes.items()):
        print(f"{requests:6} {route}")


if __name__ == "__main__":
    main(*sys.argv[1:])
