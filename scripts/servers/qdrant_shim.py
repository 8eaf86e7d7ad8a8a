"""Qdrant's real engine (qdrant-edge-py) behind the few REST routes that Jeongbon calls.

For tests only. Filters, scoring and storage are the engine's; collections, aliases and error
bodies are this file's. Usage: qdrant_shim.py PORT FOLDER. With QDRANT_SHIM_LOG set to a file, each
request is appended to it, for check_qdrant_requests.py.
"""

import json
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import qdrant_edge as edge  # type: ignore[import-not-found,unused-ignore]

Json = dict[str, Any]

FOLDER = Path(sys.argv[2])
ALIASES_FILE = FOLDER / "aliases.json"
LOCK = threading.Lock()
COMPLETED = {"operation_id": 0, "status": "completed"}

shards: dict[str, Any] = {}
aliases = json.loads(ALIASES_FILE.read_text()) if ALIASES_FILE.exists() else {}


class Refusal(Exception):
    """Its arguments are the status and the message."""


def shard_of(name: str) -> Any:
    name = aliases.get(name, name)
    if name not in shards:
        if not (FOLDER / name).is_dir():
            raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
        shards[name] = edge.EdgeShard.load(str(FOLDER / name))
    return shards[name]


def update(name: str, operation: Any) -> Json:
    shard = shard_of(name)
    shard.update(operation)
    shard.flush()
    return COMPLETED


def filter_of(given: Json | None) -> Any:
    if given is None:
        return None
    return edge.Filter(**{clause: [condition_of(c) for c in given[clause]] for clause in given})


def condition_of(given: Json) -> Any:
    if "nested" in given:
        return edge.NestedCondition(given["nested"]["key"], filter_of(given["nested"]["filter"]))
    if "range" in given:
        return edge.FieldCondition(given["key"], range=edge.RangeFloat(**given["range"]))
    if "match" in given:
        match = given["match"]
        match = edge.MatchAny(match["any"]) if "any" in match else edge.MatchValue(match["value"])
        return edge.FieldCondition(given["key"], match=match)
    return filter_of(given)


def list_collections(_: None) -> Json:
    return {"collections": [{"name": path.name} for path in FOLDER.iterdir() if path.is_dir()]}


def describe_collection(_: None, name: str) -> Json:
    fields = shard_of(name).info().payload_schema
    return {"payload_schema": {str(field): {"points": 0} for field in fields}}


def create_collection(body: Json, name: str) -> bool:
    if (FOLDER / name).exists():
        raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
    distance = getattr(edge.Distance, body["vectors"]["distance"])
    config = edge.EdgeConfig(vectors=edge.EdgeVectorParams(body["vectors"]["size"], distance))
    (FOLDER / name).mkdir()
    shards[name] = edge.EdgeShard.create(str(FOLDER / name), config)
    return True


def delete_collection(_: None, name: str) -> bool:
    if not (FOLDER / name).is_dir():
        return False
    if name in shards:
        shards.pop(name).close()
    shutil.rmtree(FOLDER / name)
    for alias in [alias for alias, target in aliases.items() if target == name]:
        del aliases[alias]
    ALIASES_FILE.write_text(json.dumps(aliases))
    return True


def list_aliases(_: None) -> Json:
    return {"aliases": [{"alias_name": a, "collection_name": c} for a, c in aliases.items()]}


def update_aliases(body: Json) -> bool:
    for action in body["actions"]:
        wanted = action["create_alias"]
        shard_of(wanted["collection_name"])
        aliases[wanted["alias_name"]] = wanted["collection_name"]
    ALIASES_FILE.write_text(json.dumps(aliases))
    return True


def create_index(body: Json, name: str) -> Json:
    schema = getattr(edge.PayloadSchemaType, body["field_schema"].capitalize())
    return update(name, edge.UpdateOperation.create_field_index(body["field_name"], schema))


def upsert(body: Json, name: str) -> Json:
    points = [edge.Point(p["id"], p["vector"], p["payload"]) for p in body["points"]]
    return update(name, edge.UpdateOperation.upsert_points(points))


def delete(body: Json, name: str) -> Json:
    return update(name, edge.UpdateOperation.delete_points(body["points"]))


def scroll(body: Json, name: str) -> Json:
    request = edge.ScrollRequest(**{**body, "filter": filter_of(body.get("filter"))})
    records, following = shard_of(name).scroll(request)
    return {
        "points": [{"id": str(record.id), "payload": record.payload} for record in records],
        "next_page_offset": following and str(following),
    }


def count(body: Json, name: str) -> Json:
    return {"count": shard_of(name).count(edge.CountRequest(**body))}


def query(body: Json, name: str) -> Json:
    typed = {"query": edge.Query.Nearest(body["query"]), "filter": filter_of(body.get("filter"))}
    points = shard_of(name).query(edge.QueryRequest(**{**body, **typed}))
    return {
        "points": [
            {"id": str(p.id), "version": p.version, "score": p.score, "payload": p.payload}
            for p in points
        ]
    }


ROUTES: dict[str, Callable[..., object]] = {
    "GET /aliases": list_aliases,
    "GET /collections": list_collections,
    "POST /collections/aliases": update_aliases,
    r"GET /collections/(\w+)": describe_collection,
    r"PUT /collections/(\w+)": create_collection,
    r"DELETE /collections/(\w+)": delete_collection,
    r"PUT /collections/(\w+)/index": create_index,
    r"PUT /collections/(\w+)/points": upsert,
    r"POST /collections/(\w+)/points/delete": delete,
    r"POST /collections/(\w+)/points/scroll": scroll,
    r"POST /collections/(\w+)/points/count": count,
    r"POST /collections/(\w+)/points/query": query,
}


def answer(route: str, body: Json | None) -> tuple[int, Json]:
    if route == "GET /":
        return 200, {"title": "qdrant - vector search engine", "version": "edge 0.9.0 (test shim)"}
    for pattern, handle in ROUTES.items():
        if match := re.fullmatch(pattern, route):
            try:
                return 200, {"result": handle(body, *match.groups()), "status": "ok", "time": 0}
            except Exception as error:  # noqa: BLE001 (the engine raises plain exceptions)
                status, message = error.args if isinstance(error, Refusal) else (400, str(error))
                return status, {"status": {"error": message}, "time": 0}
    return 404, {"status": {"error": f"The shim has no route {route}"}, "time": 0}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
        with LOCK:
            if log := os.environ.get("QDRANT_SHIM_LOG"):
                with open(log, "a") as file:
                    print(json.dumps([self.command, self.path, body]), file=file)
            status, reply = answer(f"{self.command} {self.path.split('?')[0]}", body)
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_DELETE = serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
