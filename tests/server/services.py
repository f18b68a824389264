"""Real PostgreSQL and Redis, each on a free loopback port and in a folder of its own."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.serving import free_port, wait_for
from tests.studies import missing

PASSWORD = "a-password-in-tests"


def postgres_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self):
        self.programs = postgres_programs() or missing("PostgreSQL")
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="genesieve-postgres-"))
        (self.folder / "password").write_text(PASSWORD)
        self.account = {"user": "postgres"} if os.getuid() == 0 else {}  # it refuses to run as root
        if self.account:
            shutil.chown(self.folder, "postgres")
        self.run("initdb", "-D", "data", "-U", "genesieve", "-A", "scram-sha-256", "--pwfile=password", "-N")
        self.start()

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -F"
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-t", "180", "-o", options)

    def crash(self):
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def close(self):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)

    def new_database(self):
        """The URL of an empty database."""
        name, server = f"test_{uuid.uuid4().hex}", f"genesieve:{PASSWORD}@127.0.0.1:{self.port}"
        with psycopg.connect(f"postgresql://{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        return f"postgresql+psycopg://{server}/{name}"


class Redis:
    """By default it keeps nothing, so that a restart finds it empty."""

    def __init__(self, folder, command=("redis-server", "--save", "", "--requirepass", PASSWORD)):
        shutil.which("redis-server") or missing("Redis")
        self.port = free_port()
        self.command = [*command, "--bind", "127.0.0.1", "--port", str(self.port), "--dir", folder]
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis")

    def crash(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def _answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()
