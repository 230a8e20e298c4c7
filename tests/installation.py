"""A Bedside of its own, run as real processes: on SQLite, or on the PostgreSQL and Redis that the environment names."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit

import psycopg
import redis

PASSWORD = "a long ward round"


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited too long"
        time.sleep(0.1)
    return value


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Installation:
    def __init__(self, folder, command=(sys.executable, "-m", "authoring.site.cli"), **environment):
        self.folder, self.command, self.server, self.port = folder, list(command), None, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"BEDSIDE_HOME": str(folder / "home")} | environment
        self.database = None
        if server_url := self.environment.get("DATABASE_URL"):
            self.database = f"bedside_{uuid.uuid4().hex}"
            self._on_postgres(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = urlsplit(server_url)._replace(path=f"/{self.database}").geturl()
        if self.environment.get("REDIS_URL") and "REDIS_URL" not in environment:
            redis.from_url(self.environment["REDIS_URL"]).flushdb()

    def run(self, *arguments, stdin="", status=0, **environment):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            env=self.environment | environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments, log="process", **environment):
        """Start a command in the background. Its output goes to a file in the folder."""
        with (self.folder / f"{log}.log").open("w") as output:
            options = {"env": self.environment | environment, "cwd": self.folder, "stdout": output, "stderr": output}
            return subprocess.Popen([*self.command, *map(str, arguments)], stdin=subprocess.DEVNULL, **options)

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    def serve(self, *arguments):
        self.server = self.start("serve", "--port", self.port, "--no-browser", *arguments, log="serve")
        wait_for(lambda: "Ctrl-C stops it" in self.output or self.server.poll() is not None)
        assert self.server.poll() is None, self.output
        return self

    @property
    def first_account_link(self):
        return wait_for(lambda: re.search(r"first account here: (\S+)", self.output))[1]

    def worker_pid(self):
        """The worker that the server started, or None while there is none."""
        children = subprocess.run(["pgrep", "-P", str(self.server.pid)], capture_output=True, text=True).stdout
        return int(children.split()[0]) if children else None

    def stop(self, how=signal.SIGINT):
        if self.server:
            self.server.send_signal(how)
            self.server.wait(30)
            self.server = None

    def remove(self):
        self.stop()
        if self.database:
            self._on_postgres(f"DROP DATABASE {self.database} WITH (FORCE)")

    @staticmethod
    def _on_postgres(statement):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
            connection.execute(statement)
