"""CocoIndex, kept warm: it updates once for each line on standard input, then prints a line.

Usage: cocoindex_sync.py SOURCE_FOLDER STATE_FOLDER EMBEDDINGS_URL CHUNK_BYTES
"""

import base64
import json
import sys
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import cocoindex as coco
from cocoindex.connectors import localfs, sqlite
from cocoindex.ops.text import RecursiveSplitter
from cocoindex.resources.id import IdGenerator

source, state, url, chunk_bytes = sys.argv[1:]
DATABASE = coco.ContextKey[sqlite.ManagedConnection]("database")
splitter = RecursiveSplitter()


@dataclass
class Row:
    id: int
    document: str
    text: str
    vector: bytes


@coco.lifespan
def lifespan(builder):
    builder.settings.db_path = Path(state, "state")
    builder.provide(DATABASE, sqlite.connect(Path(state, "chunks.sqlite"), load_vec=False))
    yield


@coco.fn.as_async(batching=True, max_batch_size=64)
def embed_batch(texts: list[str]) -> list[bytes]:
    body = json.dumps({"input": texts}).encode()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body) as reply:
        return [base64.b64decode(item["embedding"]) for item in json.load(reply)["data"]]


@coco.fn(memo=True)
async def embed(text: str) -> bytes:
    return await embed_batch(text)


@coco.fn
async def add_chunk(chunk, document, ids, table):
    row = Row(await ids.next_id(chunk.text), document, chunk.text, await embed(chunk.text))
    table.declare_row(row=row)


@coco.fn(memo=True)
async def add_file(file, table):
    text = await file.read_text()
    chunks = splitter.split(text, int(chunk_bytes), chunk_overlap=0, language="markdown")
    await coco.map(add_chunk, chunks, str(file.file_path.path), IdGenerator(), table)


@coco.fn
async def main():
    schema = await sqlite.TableSchema.from_class(Row, primary_key=["id"])
    table = await sqlite.mount_table_target(DATABASE, "chunks", schema)
    await coco.mount_each(add_file, localfs.walk_dir(Path(source)).items(), table)


app = coco.App("bench", main)
for _ in sys.stdin:
    app.update_blocking()
    print("done", flush=True)
