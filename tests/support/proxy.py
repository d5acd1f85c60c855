"""A loopback TCP proxy whose connections can be cut, as a phone's are when it locks."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, port):
        self._port, self._is_cut = port, False
        self._sockets, self._silenced, self._requests = [], set(), {}
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in (self._listener, *self._sockets):
            _close(each)

    def cut(self):
        """Close every connection, and each new one, until `mend`."""
        self._is_cut = True
        for each in self._sockets:
            _close(each)

    def mend(self):
        self._is_cut = False

    def silence(self, path="/"):
        """The open connections to `path` stay open, and carry nothing ever again. New ones work."""
        for ends, request in self._requests.copy().items():
            if request.partition(b" ")[2].startswith(path.encode()):
                self._silenced.update(ends)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self._is_cut:
                    _close(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                self._requests.setdefault(frozenset((source, target)), data)
                if source not in self._silenced:
                    target.sendall(data)
        if source not in self._silenced:
            _close(target)


def _close(each):
    with suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
