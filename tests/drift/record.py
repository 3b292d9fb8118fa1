#!/usr/bin/env python3
"""record.py PROVIDER_DIR: plan a few roots on two nights, and keep the plans.

PROVIDER_DIR holds the AWS provider's binary. `terraform` and `moto_server` come from PATH.
All runs in a new network namespace, where the emulator is the only thing to reach.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
PORT = 5555
EMULATOR = f"http://127.0.0.1:{PORT}"
INSIDE = "PLANLENS_RECORDING"
# It names the provider's folder.
OVERRIDE_WARNING = re.compile(
    r"\nWarning: Provider development overrides(?s:.*?)releases\.\n"
    r"|.*Provider development overrides.*\n"
)

PROVIDER = """provider "aws" {
  region                  = "eu-central-1"
  skip_metadata_api_check = true
}
"""
LOGS = """resource "aws_cloudwatch_log_group" "app" {
  name              = "NAME"
  retention_in_days = 30
}
"""
ALERTS = """resource "aws_sns_topic" "pages" {
  name         = "pages"
  display_name = "Pages"
}

resource "aws_cloudwatch_log_group" "deliveries" {
  name = "deliveries"
}
"""
RELEASE = """variable "release" {
  default = 1
}

resource "terraform_data" "app" {
  input = var.release

  lifecycle {
    precondition {
      condition     = var.release > 0
      error_message = "There is no such release."
    }
  }
}
"""
ROOTS = {
    "logs-eu": PROVIDER + LOGS.replace("NAME", "app-eu"),
    "logs-us": PROVIDER + LOGS.replace("NAME", "app-us"),
    "alerts": PROVIDER + ALERTS,
    **dict.fromkeys(["billing", "dns", "search", "shop", "wiki"], RELEASE),
}
FLAGS = {"alerts": ["-refresh-only"]}


def start_emulator() -> subprocess.Popen[bytes]:
    command = ["moto_server", "-H", "127.0.0.1", "-p", str(PORT)]
    server = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", PORT)) == 0:
                return server
        time.sleep(0.2)
    server.kill()
    raise SystemExit("the emulator did not start")


def by_hand(service: str, body: str, headers: dict[str, str]) -> None:
    """Changes something as a person in the console would. The emulator checks no signature."""
    scope = f"test/20260101/eu-central-1/{service}/aws4_request"
    signed = {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}", **headers}
    request = urllib.request.Request(EMULATOR, body.encode(), signed)
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


def change_logs(action: str, body: str) -> None:
    headers = {
        "X-Amz-Target": f"Logs_20140328.{action}",
        "Content-Type": "application/x-amz-json-1.1",
    }
    by_hand("logs", body, headers)


def keep_logs_longer(name: str) -> None:
    body = f'{{"logGroupName": "{name}", "retentionInDays": 365}}'
    change_logs("PutRetentionPolicy", body)


def record(work: Path, provider: Path) -> None:
    overrides = f'dev_overrides {{\n "hashicorp/aws" = "{provider}"\n}}'
    (work / "cli.tfrc").write_text(f"provider_installation {{\n{overrides}\n}}\n")
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(work),
        "TF_CLI_CONFIG_FILE": str(work / "cli.tfrc"),
        "CHECKPOINT_DISABLE": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": EMULATOR,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
    }

    def terraform(root: str, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(
            ["terraform", *arguments],
            cwd=work / root,
            env=env,
            text=True,
            capture_output=True,
            check=False,
        )
        assert done.returncode == status, f"{root}: {done.stdout}{done.stderr}"
        return OVERRIDE_WARNING.sub("", done.stdout + done.stderr)

    def plan(night: str, root: str, status: int = 0) -> None:
        kept = HERE / night / root
        kept.mkdir(parents=True)
        command = ["plan", "-no-color", *FLAGS.get(root, [])]
        text = terraform(root, *command, "-out=tfplan", status=status)
        shutil.copy(work / root / "tfplan", kept)
        if night == "tuesday":
            (kept / "plan.txt").write_text(text)
            (kept / "plan.json").write_text(terraform(root, "show", "-json", "tfplan"))
            events = terraform(root, *command, "-json", status=status)
            (kept / "plan.jsonl").write_text(events)

    def release(root: str, number: int) -> None:
        (work / root / "terraform.tfvars").write_text(f"release = {number}\n")

    for root, configuration in ROOTS.items():
        (work / root).mkdir()
        (work / root / "main.tf").write_text(configuration)
        terraform(root, "apply", "-auto-approve")

    keep_logs_longer("app-eu")
    release("billing", 2)
    for root in ROOTS:
        plan("monday", root)

    keep_logs_longer("app-us")
    change_logs("DeleteLogGroup", '{"logGroupName": "deliveries"}')
    topic = "arn:aws:sns:eu-central-1:123456789012:pages"
    rename = "AttributeName=DisplayName&AttributeValue=Muted"
    by_hand("sns", f"Action=SetTopicAttributes&TopicArn={topic}&{rename}", {})
    terraform("billing", "apply", "-auto-approve")
    release("shop", 2)
    release("search", 0)
    for root in ROOTS.keys() - {"wiki"}:
        plan("tuesday", root, status=int(root == "search"))


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    if INSIDE not in os.environ:
        os.environ[INSIDE] = "1"
        os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for night in ["monday", "tuesday"]:
        shutil.rmtree(HERE / night, ignore_errors=True)
    server = start_emulator()
    try:
        with tempfile.TemporaryDirectory() as work:
            record(Path(work), Path(sys.argv[1]).resolve())
    finally:
        server.terminate()


main()
