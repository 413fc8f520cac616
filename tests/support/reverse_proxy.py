"""A reverse proxy on loopback that serves one of our servers under a path prefix, and nothing outside it."""

from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def reverse_proxy(port, prefix, *, removes_prefix, headers):
    """Yields the URL of the prefix. `headers` are added to each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not f"{self.path}/".startswith(f"{prefix}/"):
                self.send_error(404)
                return
            path = (self.path.removeprefix(prefix) or "/") if removes_prefix else self.path
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as upstream, suppress(OSError):
                upstream.request(self.command, path, body, {**self.headers, **headers})
                response = upstream.getresponse()
                self.send_response_only(response.status)
                for name, value in response.headers.items():
                    if name not in ("Connection", "Transfer-Encoding"):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.read())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *details):
            pass

    class Proxy(ThreadingHTTPServer):
        request_queue_size = 128

    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}{prefix}"
        proxy.shutdown()
