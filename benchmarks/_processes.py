"""Measuring whole processes. This imports nothing heavy, since a child's peak memory starts at its parent's."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

HERE = Path(__file__).parent
SIMENV = Path(sys.executable).with_name("simenv")
MODELS = ("--agent", "openai:agent", "--user", "openai:customer")


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    """Seconds, with those of the process's children."""
    peak_mb: float


def measure(*command, cwd, env=None):
    """It must exit with 0."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(map(str, command), cwd=cwd, env=ours | (env or {}), stdout=output, stderr=output)
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command} ended with {process.returncode}:\n{output.read()[-4000:].decode(errors='replace')}")
    return Usage(
        wall, used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    )


def simenv_run(*arguments, cwd, env=None):
    """`simenv run` into a folder that is thrown away. Every trial must pass."""
    with tempfile.TemporaryDirectory() as out:
        usage = measure(SIMENV, "run", *arguments, "--out", out, cwd=cwd, env=env)
        summary = json.loads(Path(out, "summary.json").read_bytes())
    assert summary["passed"] == summary["planned"], f"{summary['passed']} of {summary['planned']} trials passed"
    return usage


@dataclass(frozen=True)
class ModelServer:
    url: str

    @property
    def env(self):
        return {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": "unused", "no_proxy": "127.0.0.1"}

    def seen(self):
        with build_opener(ProxyHandler({})).open(f"{self.url}/seen", timeout=60) as response:
            return json.load(response)


@contextmanager
def model_server(plays, folder, latency=0):
    (folder / "plays.json").write_text(json.dumps(plays), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, HERE / "_model_server.py", folder / "plays.json", latency, listener.fileno()]
        process = subprocess.Popen(map(str, command), pass_fds=[listener.fileno()])
        server = ModelServer(f"http://127.0.0.1:{listener.getsockname()[1]}")
    try:
        server.seen()  # it answers once it is up
        yield server
    finally:
        process.kill()
        process.wait()


def print_load():
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
