#!/usr/bin/env python3
"""record.py [CASE...]: let each case's apply fail, recover, and keep the next plan."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
EMULATOR = ("127.0.0.1", 5555)
AWS = """provider "aws" {
  region                  = "eu-central-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
  max_retries             = 2
}
"""
BACKEND = 'terraform {\n  backend "http" {}\n}\n'
OTHER_LOCK = {
    "ID": "0c5ad1f2-7a3e-4b5c-9d10-2f6e8a4b7c31",
    "Operation": "OperationTypeApply",
    "Who": "runner@ci",
    "Version": "1.15.0",
    "Created": "2026-01-05T09:30:00Z",
}
# The warning names the folder that the provider is in.
OVERRIDE_WARNING = re.compile(
    r"\nWarning: Provider development overrides(?s:.*?)releases\.\n"
    r"|(?m:^\{.*Provider development overrides.*\n)"
)


class Backend(HTTPServer):
    """Keeps a state and its lock, and refuses the methods in `refused`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.state = self.lock = b""
        self.refused: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Backend

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        backend, status, reply = self.server, 200, b""
        if self.command in backend.refused:
            status = 403
        elif self.command == "GET":
            status, reply = 200 if backend.state else 404, backend.state
        elif self.command == "POST":
            backend.state = body
        elif self.command == "UNLOCK":
            backend.lock = b""
        elif backend.lock:
            status, reply = 423, backend.lock
        else:
            backend.lock = body
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_LOCK = do_UNLOCK = answer

    def log_message(self, *_: object) -> None:
        pass


class Run:
    """One case in a folder of its own."""

    def __init__(self, name: str, case: dict[str, Any], scratch: Path) -> None:
        self.case, self.out, self.root = case, HERE / name, scratch / "root"
        self.tool: str = case.get("tool", "terraform")
        self.backend = Backend()
        self.root.mkdir()
        url = f"http://127.0.0.1:{self.backend.server_port}/state"
        settings = scratch / "settings.tfrc"
        settings.touch()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(scratch),
            "CHECKPOINT_DISABLE": "1",
            "TF_CLI_CONFIG_FILE": str(settings),
            "TF_HTTP_ADDRESS": url,
            "TF_HTTP_LOCK_ADDRESS": url,
            "TF_HTTP_UNLOCK_ADDRESS": url,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": f"http://{EMULATOR[0]}:{EMULATOR[1]}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
        }
        if case.get("aws"):
            override = f'"hashicorp/aws" = "{os.environ["AWS_PROVIDER_DIR"]}"'
            settings.write_text(
                f"provider_installation {{\ndev_overrides {{\n{override}\n}}\n}}\n"
            )
            (self.root / "provider.tf").write_text(AWS)
        if "backend_refuses" in case:
            (self.root / "backend.tf").write_text(BACKEND)
            self.run("init")

    def run(self, *args: str, may_fail: bool = False) -> str:
        done = subprocess.run(
            [self.tool, *args],
            cwd=self.root,
            env=self.env,
            capture_output=True,
            text=True,
            check=False,
        )
        assert may_fail or not done.returncode, f"{self.out.name}: {done}"
        return OVERRIDE_WARNING.sub("", done.stdout)

    def configure(self, *edit_lists: str) -> None:
        text: str = self.case["config"]
        for old, new in (edit for key in edit_lists for edit in self.case.get(key, [])):
            assert old in text, f"{self.out.name} lacks {old}"
            text = text.replace(old, new)
        (self.root / "main.tf").write_text(text)

    def plan(self) -> None:
        if "before" in self.case:
            self.configure("before")
            self.run("apply", "-auto-approve")
        if "then_failed" in self.case:
            self.configure("then_failed")
            self.run("apply", "-auto-approve", may_fail=True)
        self.configure()
        stream = self.run("plan", "-json", "-out=tfplan", *self.case.get("flags", []))
        (self.out / "plan.jsonl").write_text(stream)
        (self.out / "plan.json").write_text(self.run("show", "-json", "tfplan"))
        (self.out / "plan.txt").write_text(self.run("show", "-no-color", "tfplan"))
        shutil.copy(self.root / "tfplan", self.out)
        if "meanwhile" in self.case:
            self.run(*self.case["meanwhile"])

    def apply(self, log: Path) -> None:
        self.backend.refused = self.case.get("backend_refuses", [])
        if self.case.get("locked"):
            self.backend.lock = json.dumps(OTHER_LOCK).encode()
        if self.case.get("no_room_for_state"):
            (self.root / "errored.tfstate").mkdir()
        form = "-json" if log.suffix == ".jsonl" else "-no-color"
        with log.open("w") as file:
            process = subprocess.Popen(
                [self.tool, "apply", form, "tfplan"],
                cwd=self.root,
                env=self.env,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
            if "stop" in self.case:
                while self.case["stop_at"] not in log.read_text():
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.1)
                time.sleep(2)
                stop(process.pid, self.case["stop"])
            process.wait()
        text = OVERRIDE_WARNING.sub("", log.read_text())
        log.write_text(re.sub(r"\b\w+@" + socket.gethostname(), "runner@ci", text))
        self.backend.refused = []
        if self.case.get("no_room_for_state"):
            (self.root / "errored.tfstate").rmdir()
            (self.root / "errored.tfstate").write_text(printed_state(text))

    def recover(self) -> dict[str, list[str]]:
        """Clears what stands in the way, as the backend and the folder show it."""
        self.configure("mended")
        commands = []
        if self.backend.lock:
            commands.append(["force-unlock", json.loads(self.backend.lock)["ID"]])
        if (self.root / "errored.tfstate").exists():
            commands.append(["state", "push", "errored.tfstate"])
        flags = self.case.get("flags_afterwards", self.case.get("flags", []))
        commands.append(["plan", *flags, "-out=next.tfplan"])
        for first, *rest in commands:
            self.run(first, *(["-force"] if first == "force-unlock" else []), *rest)
        plan = json.loads(self.run("show", "-json", "next.tfplan"))
        changes = (describe(change) for change in plan.get("resource_changes", []))
        return {
            "commands": [shlex.join([self.tool, *command]) for command in commands],
            "next_plan": sorted(filter(None, changes)),
        }


def stop(pid: int, how: str) -> None:
    if how == "kill":
        os.killpg(pid, signal.SIGKILL)
    elif how == "kill-provider":
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)
    else:
        os.kill(pid, signal.SIGINT)
        if how == "interrupt-twice":
            os.kill(pid, signal.SIGTERM)


def printed_state(log: str) -> str:
    if log.startswith('{"@level"'):
        events = map(json.loads, log.splitlines())
        return json.dumps(next(it["state"] for it in events if "state" in it))
    return log[log.index("\n{\n") : log.index("\n}\n") + 3]


def describe(entry: dict[str, Any]) -> str | None:
    actions = entry["change"]["actions"]
    action = "replace" if len(actions) == 2 else actions[0]
    if action == "no-op" and "importing" in entry["change"]:
        action = "import"
    elif action == "no-op" and "previous_address" in entry:
        action = "move"
    deposed = " (deposed)" if "deposed" in entry else ""
    return None if action == "no-op" else f"{action} {entry['address']}{deposed}"


def record(name: str, case: dict[str, Any]) -> None:
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        run, planned = Run(name, case, Path(scratch)), Path(scratch) / "planned"
        run.plan()
        shutil.copytree(run.root, planned)
        state, outcomes = run.backend.state, {}
        # The emulator cannot be wound back, so its cases have one log each.
        for log in [case["aws"]] if "aws" in case else ["apply.txt", "apply.jsonl"]:
            shutil.rmtree(run.root)
            shutil.copytree(planned, run.root)
            run.backend.state = state
            run.apply(run.out / log)
            outcomes[log] = run.recover()
        (run.out / "outcome.json").write_text(json.dumps(outcomes, indent=2) + "\n")
    print(name, flush=True)


def start_emulator() -> subprocess.Popen[bytes]:
    emulator = subprocess.Popen(
        ["moto_server", "-H", EMULATOR[0], "-p", str(EMULATOR[1])],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while emulator.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(EMULATOR) == 0:
                return emulator
        time.sleep(0.2)
    raise SystemExit("the emulator did not start")


def main() -> None:
    # A network of its own, with only loopback, keeps the provider from any real cloud.
    if os.environ.get("RECORDING_OUTSIDE") in (None, os.readlink("/proc/self/ns/net")):
        os.environ["RECORDING_OUTSIDE"] = os.readlink("/proc/self/ns/net")
        os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    cases = tomllib.loads((HERE / "cases.toml").read_text())
    chosen = {name: cases[name] for name in sys.argv[1:] or cases}
    for name, case in chosen.items():
        chosen[name] = cases.get(case.get("like"), {}) | case
    needs_aws = any("aws" in case for case in chosen.values())
    emulator = start_emulator() if needs_aws else None
    try:
        with ThreadPoolExecutor(3) as pool:
            for job in [pool.submit(record, *each) for each in chosen.items()]:
                job.result()
    finally:
        if emulator:
            emulator.terminate()


if __name__ == "__main__":
    main()
