"""A Bedside of its own, run as real processes: on SQLite, or on the PostgreSQL and Redis that the environment names."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import psycopg
import redis

PASSWORD = "a long ward round"
MAKE_TOKEN = """
from authoring.accounts.tokens import create_token
character = Character.objects.get(name={character!r})
user = User.objects.first() or User.objects.create_user("ada", password={password!r})
character.memberships.get_or_create(user=user, role=3)
print(create_token(character, "test", "full", by=user))
"""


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


class Api:
    def __init__(self, address, token):
        self.address, self.token = address, token

    def request(self, path, data=None, content_type="application/json"):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        with urlopen(Request(f"{self.address}/api/{path}", data, headers), timeout=600) as response:
            return response.read()

    def get(self, path):
        return json.loads(self.request(path))

    def post(self, path, **body):
        return json.loads(self.request(path, json.dumps(body).encode()))

    def upload(self, name, text):
        part = f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n{text}\r\n--cut--\r\n'
        return json.loads(self.request("import", part.encode(), "multipart/form-data; boundary=cut"))

    def wait_for_job(self, job, state="done"):
        return wait_for(lambda: (now := self.get(f"jobs/{job['id']}"))["state"] == state and now)


class Installation:
    def __init__(self, folder, command=(sys.executable, "-m", "authoring.commands.cli"), **environment):
        folder.mkdir(exist_ok=True)
        self.folder, self.command, self.server, self.port = folder, list(command), None, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"BEDSIDE_HOME": str(folder / "home")} | environment
        self.database = None
        if server_url := self.environment.get("DATABASE_URL"):
            self.database = f"bedside_{uuid.uuid4().hex}"
            self._on_postgres(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = urlsplit(server_url)._replace(path=f"/{self.database}").geturl()
        if self.environment.get("REDIS_URL") and "REDIS_URL" not in environment:
            # Tests that run side by side must not take each other's jobs.
            number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) + 1
            self.environment["REDIS_URL"] = urlsplit(os.environ["REDIS_URL"])._replace(path=f"/{number}").geturl()
            redis.from_url(self.environment["REDIS_URL"]).flushdb()

    def copy_from(self, other):
        """Start from another's data, which is much quicker than migrating, importing and training again."""
        shutil.copytree(other.folder / "home", self.folder / "home", dirs_exist_ok=True)
        if self.database:
            self._on_postgres(f"DROP DATABASE {self.database}")
            self._on_postgres(f"CREATE DATABASE {self.database} TEMPLATE {other.database}")
        return self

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

    def python(self, code):
        """Run code in Django's shell on this data, and return what it prints."""
        command = [sys.executable, "-m", "django", "shell", "-v0", "--settings=authoring.site.settings", "-c", code]
        return subprocess.run(
            command, env=self.environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout.strip()

    def api(self, character):
        """A client of the running server, with a full token. Its owner, "ada", is made if nobody has an account."""
        return Api(self.address, self.python(MAKE_TOKEN.format(character=character, password=PASSWORD)))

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
        children = subprocess.run(
            ["pgrep", "-P", str(self.server.pid), "-f", "cli worker"], capture_output=True, text=True
        ).stdout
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
