"""A server on loopback that is overloaded twice, then says "ready", and then is silent. It prints its port first."""

import http.server
import time

statuses = [503, 429, 200]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if not statuses:
            time.sleep(30)
            return
        self.send_response(statuses.pop(0))
        self.end_headers()
        self.wfile.write(b"ready")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
