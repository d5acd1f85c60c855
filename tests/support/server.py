"""The real `jeolai` command in a process of its own, on loopback."""

import os
import re
import subprocess
import sys
import time

import httpx2

from tests.support import FOREIGN_VARIABLES

CLIENT_TOKEN = "client-token-for-tests"
INSTRUCTOR_TOKEN = "instructor-token-for-tests"
JEOLAI = [sys.executable, "-m", "jeolai"]


def environment(home, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN_VARIABLES)}
    return inherited | {
        "JEOLAI_HOME": str(home),
        "JEOLAI_API_TOKEN": CLIENT_TOKEN,
        "JEOLAI_INSTRUCTOR_TOKEN": INSTRUCTOR_TOKEN,
        "JEOLAI_EMBEDDING_MODEL": "off",
        **variables,
    }


class Server:
    """`with Server(folder) as server:` gives `url`, `link`, and `client` and `instructor` for HTTP.

    `flags` go to `jeolai serve`, and other keywords into its environment.
    """

    def __init__(self, home, *flags, command=None, python=sys.executable, **variables):
        self.home, self.port, self._python = home, 0, python
        self._flags, self._command = flags, command
        self._environment = environment(home, **variables)
        self._log = home / "server.log"

    def __enter__(self):
        serve = ["serve", "--host", "127.0.0.1", "--port", str(self.port), "--no-browser"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self._command or [self._python, "-m", "jeolai", *serve, *self._flags],
                cwd=self.home,
                env=self._environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        deadline = time.monotonic() + 120
        way_in = r"/docs" if "--api-only" in self._flags else r"/enter\S+\n"
        while not (link := re.search(rf"(http\S+){way_in}", self.output)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The server did not start:\n{self.output}")
            time.sleep(0.05)
        self.link, self.url = link[0].strip(), link[1]
        self.port = httpx2.URL(self.url).port
        self.client, self.instructor = map(self._http, (CLIENT_TOKEN, INSTRUCTOR_TOKEN))
        self.client.get("/health").raise_for_status()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.instructor.close()
        self.process.kill()
        self.process.wait()

    def restart(self):
        """Kill it, and start it again on the same port and folder."""
        self.__exit__()
        self.__enter__()

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    def new_link(self):
        made = subprocess.check_output([*JEOLAI, "link"], cwd=self.home, env=self._environment)
        return made.decode().strip()

    def _http(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx2.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)
