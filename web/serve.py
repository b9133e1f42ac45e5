"""Serves the built playground to this computer alone: serve.py FOLDER PORT."""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # After a rebuild, a browser would otherwise mix old modules with new ones.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *arguments: object) -> None:
        """Keeps the terminal for the address."""


def server_of(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """Port 0 takes any that is free."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=str(folder)))


def main(folder: str, port: str) -> None:
    try:
        server = server_of(Path(folder), int(port))
    except (OSError, OverflowError) as error:
        sys.exit(f"cannot serve on port {port} ({error}); name another, or 0 for any that is free")
    print(f"The playground is at http://127.0.0.1:{server.server_port}/ until Ctrl-C.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
