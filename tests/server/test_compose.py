"""docker-compose.yml is checked, and its commands are run, without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml

from tests.server.lab import outcome
from tests.server.services import PASSWORD, Redis
from tests.serving import QUICK, TOKEN, Command, bearer, free_port, ok, start, upload, wait_for
from tests.studies import missing

FILE = Path(__file__).parents[2] / "docker-compose.yml"
SECRETS = {"POSTGRES_PASSWORD": PASSWORD, "REDIS_PASSWORD": PASSWORD, "GENESIEVE_TOKEN": TOKEN}


def compose_config(folder, secrets):
    for program in (["docker", "compose"], ["docker-compose"]):
        if (
            shutil.which(program[0])
            and not subprocess.run([*program, "version"], capture_output=True).returncode
        ):
            shutil.copy(FILE, folder)
            (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in secrets.items()))
            command = [*program, "--profile", "gpu", "config"]
            bare = {name: os.environ[name] for name in ("PATH", "HOME")}
            return subprocess.run(command, cwd=folder, env=bare, capture_output=True, text=True)
    return missing("Docker Compose")


def test_the_file_is_valid_and_publishes_only_the_api_on_loopback(tmp_path):
    checked = compose_config(tmp_path, SECRETS)
    assert checked.returncode == 0, checked.stderr
    services = yaml.safe_load(checked.stdout)["services"]
    [(name, port)] = [(name, port) for name in services for port in services[name].get("ports", [])]
    assert name == "api" and "127.0.0.1" in str(port)
    assert [name for name in services if "healthcheck" not in services[name]] == ["migrate"]
    assert services["gpu-worker"]["profiles"] == ["gpu"]


def test_no_service_of_ours_runs_as_root():
    dockerfile = FILE.with_name("Dockerfile").read_text()
    user = re.findall(r"^USER (\S+)", dockerfile, re.MULTILINE)[-1]
    assert re.search(rf"useradd --uid [1-9]\d* .*\b{user}\b", dockerfile)
    ours = [each for each in yaml.safe_load(FILE.read_text())["services"].values() if "build" in each]
    assert len(ours) == 4
    assert all("user" not in each and each["cap_drop"] == ["ALL"] for each in ours)


def test_no_container_prints_a_sign_in_link_into_its_log():
    (image,) = re.findall(r"^CMD (.+)", FILE.with_name("Dockerfile").read_text(), re.MULTILINE)
    api = yaml.safe_load(FILE.read_text())["services"]["api"]["command"]
    assert "--no-link" in json.loads(image) and "--no-link" in api


def test_redis_keeps_every_message():
    redis = yaml.safe_load(FILE.read_text())["services"]["redis"]
    flags = dict(zip(redis["command"][1::2], redis["command"][2::2], strict=True))
    assert (flags["--appendonly"], flags["--maxmemory-policy"]) == ("yes", "noeviction")
    assert redis["volumes"] == ["redis:/data"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    checked = compose_config(tmp_path, {name: SECRETS[name] for name in SECRETS if name != secret})
    assert checked.returncode and secret in checked.stderr


def test_the_commands_that_it_names_make_a_working_lab(tmp_path, postgres, matrix, undisturbed, request):
    port = str(free_port())
    text = re.sub(r"\${(\w+):.*?}", lambda variable: SECRETS.get(variable[1], ""), FILE.read_text())
    services = yaml.safe_load(text.replace("0.0.0.0", "127.0.0.1").replace("8000", port))["services"]
    redis = Redis(tmp_path, services["redis"]["command"])
    request.addfinalizer(redis.crash)
    database = postgres.new_database().partition("@")[2]

    def run(name, command=None):
        """As its container would, but for where the other services and the volume are."""
        environment = {setting: value or "" for setting, value in services[name]["environment"].items()}
        environment |= {
            "GENESIEVE_DATA_DIR": str(tmp_path / "data"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "no_proxy": "127.0.0.1",
        }
        for setting, named, here in (
            ("GENESIEVE_DATABASE_URL", "@postgres/genesieve", f"@{database}"),
            ("GENESIEVE_BROKER_URL", "@redis", f"@127.0.0.1:{redis.port}"),
        ):
            environment[setting] = environment[setting].replace(named, here)
        started = Command(command or services[name]["command"], tmp_path / f"{name}.log", environment, [])
        request.addfinalizer(started.kill)
        return started

    def healthy(name):
        return run(name, services[name]["healthcheck"]["test"][1:]).process.wait() == 0

    def alive():
        with suppress(httpx.TransportError):
            return client.get("/api/health").json()["workers"]

    assert run("migrate").process.wait() == 0
    assert not healthy("worker")
    api, _, _ = run("api"), run("worker"), run("gpu-worker")
    with httpx.Client(
        base_url=f"http://127.0.0.1:{port}", headers=bearer(TOKEN), timeout=120, trust_env=False
    ) as client:
        wait_for(lambda: (alive() or 0) >= 2)
        assert outcome(client, start(client, upload(client, matrix), **QUICK)) == undisturbed
        assert ok(client.get("/api/health"))["ready"]
    assert healthy("api") and healthy("worker")
    assert "token" not in api.output()
    assert redis.client.config_get("appendonly") == {"appendonly": "yes"}
