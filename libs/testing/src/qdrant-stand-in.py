"""The few routes of Qdrant's REST API that Shirabe calls, over the local mode of Qdrant's Python client.

Qdrant's own request models judge every body, and refuse unknown fields. Search is exact: there is no HNSW here.
"""

import json
import os
import re
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from urllib.parse import urlsplit

from pydantic import TypeAdapter
from pydantic_core import to_json
from qdrant_client import models
from qdrant_client.local import payload_filters
from qdrant_client.local.qdrant_local import QdrantLocal

MAX_BODY = 32 * 1024 * 1024
KEY = os.environ.get("QDRANT__SERVICE__API_KEY")

store = QdrantLocal(os.environ["QDRANT__STORAGE__STORAGE_PATH"], force_disable_check_same_thread=True)
one_at_a_time = threading.Lock()


# Local mode reads a has_id list afresh for every point, which is quadratic. This reads it once.
check_condition = payload_filters.check_condition


def check_ids_quickly(condition, payload, point_id, *rest):
    if not isinstance(condition, models.HasIdCondition):
        return check_condition(condition, payload, point_id, *rest)
    if isinstance(condition.has_id, list):
        condition.has_id = payload_filters.normalize_point_ids(tuple(condition.has_id))
    return point_id in condition.has_id


payload_filters.check_condition = check_ids_quickly


class Refusal(Exception):
    """An HTTP status and Qdrant's words for it."""


def existing(name):
    if not store.collection_exists(name):
        raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
    return name


def create(name, request):
    if store.collection_exists(name):
        raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
    return store.create_collection(name, vectors_config=request.vectors)


def upsert(name, request):
    # Local mode would wait for the disk once a point. The data still outlives this process.
    store.collections[existing(name)].storage.storage.execute("pragma synchronous = off")
    return store.upsert(name, request.batch if isinstance(request, models.PointsBatch) else request.points)


def query(name, request):
    nearest = request.query
    return store.query_points(
        existing(name),
        query=models.NearestQuery(nearest=nearest) if isinstance(nearest, list) else nearest,
        query_filter=request.filter,
        limit=10 if request.limit is None else request.limit,
        with_payload=request.with_payload or False,
        with_vectors=request.with_vector or False,
    )


ROUTES = {
    ("PUT", ""): (TypeAdapter(models.CreateCollection), create),
    ("DELETE", ""): (None, lambda name, _: store.collection_exists(name) and store.delete_collection(name)),
    ("PUT", "/points"): (TypeAdapter(models.PointInsertOperations), upsert),
    ("POST", "/points/delete"): (TypeAdapter(models.PointsSelector), lambda name, request: store.delete(existing(name), request)),
    ("POST", "/points/count"): (TypeAdapter(models.CountRequest), lambda name, request: store.count(existing(name), request.filter)),
    ("POST", "/points/query"): (TypeAdapter(models.QueryRequest), query),
}


def result_of(method, path, body):
    if (method, path) == ("GET", "/collections"):
        return store.get_collections()
    match = re.fullmatch(r"/collections/([^/]+)(.*)", path)
    if not match or (method, match[2]) not in ROUTES:
        raise Refusal(501, f"The stand-in has no {method} {path}")
    if len(body) > MAX_BODY:
        raise Refusal(400, f"Payload error: JSON payload ({len(body)} bytes) is larger than allowed (limit: {MAX_BODY} bytes).")
    model, handle = ROUTES[method, match[2]]
    try:
        return handle(match[1], model and model.validate_python(json.loads(body)))
    except ValueError as error:
        raise Refusal(400, str(error)[:1000]) from error


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = urlsplit(self.path).path
        # As on the real server, this route needs no key.
        if path == "/":
            return self.reply(200, {"title": "qdrant - vector search engine", "version": f"{version('qdrant-client')}-stand-in"})
        if KEY and self.headers.get("api-key") != KEY:
            return self.reply(401, "Invalid API key or JWT")
        try:
            with one_at_a_time:
                result = result_of(self.command, path, body)
            self.reply(200, {"result": result, "status": "ok", "time": 0.0})
        except Refusal as refusal:
            status, words = refusal.args
            self.reply(status, {"status": {"error": words}, "time": 0.0})

    do_GET = do_PUT = do_POST = do_DELETE = answer

    def reply(self, status, content):
        is_text = isinstance(content, str)
        body = content.encode() if is_text else to_json(content, exclude_none=True)
        self.send_response(status)
        self.send_header("content-type", "text/plain" if is_text else "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer.request_queue_size = 128
address = (os.environ["QDRANT__SERVICE__HOST"], int(os.environ["QDRANT__SERVICE__HTTP_PORT"]))
server = ThreadingHTTPServer(address, Handler)
if os.environ.get("QDRANT__SERVICE__ENABLE_TLS"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(os.environ["QDRANT__TLS__CERT"], os.environ["QDRANT__TLS__KEY"])
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
server.serve_forever()
