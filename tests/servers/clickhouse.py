"""ClickHouse's HTTP interface, as far as Hoplet uses it, on chdb: the real engine without its server.

usage: clickhouse.py FOLDER PORT
"""

import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb

FOLDER, PORT = sys.argv[1], int(sys.argv[2])


def answer(settings: dict[str, str], body: bytes) -> bytes:
    insert = settings.pop("query", None)
    database, output = settings.pop("database", "default"), settings.pop("default_format", "TabSeparated")
    settings.pop("wait_end_of_query", None)
    with closing(chdb.connect(FOLDER)) as session:
        session.query(f"USE {database}")
        if settings:
            session.query("SET " + ", ".join(f"{name} = '{value}'" for name, value in settings.items()))
        if insert is None:
            return bytes(session.query(body.decode(), output).bytes())
        with session.send_insert(*insert.split(" FORMAT ")) as rows:
            rows.append(body)
            rows.finish()
        return b""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self) -> bytes:
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def do_POST(self) -> None:
        body = self.read_body()
        try:
            status, text = 200, answer(dict(parse_qsl(urlsplit(self.path).query)), body)
        except Exception as error:
            status, text = 500, str(error).encode()
            print(error, file=sys.stderr)
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


# The engine stops when its last session ends.
with closing(chdb.connect(FOLDER)), Server(("127.0.0.1", PORT), Handler) as server:
    print("ready for queries", flush=True)
    server.serve_forever()
