"""The bare policy module under wasmtime: host.py MODULE PLAN [OPTIONS_JSON]"""

import hashlib
import json
import os
import platform
import sys
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import cast

from wasmtime import Engine, Func, Instance, Memory, Module, Store, WasmtimeError

PASSED, BLOCKED, COULD_NOT_ANALYSE = range(3)


def is_private(found: os.stat_result) -> bool:
    return found.st_uid == os.getuid() and found.st_mode & 0o077 == 0


def private_cache() -> Path | None:
    """Compiled code runs unchecked, so nobody else may be able to write it."""
    if os.name != "posix":
        return None
    with suppress(OSError, RuntimeError):
        home = Path(os.environ.get("XDG_CACHE_HOME", ""))
        # A relative path could lead into a checkout, which anyone can put files in.
        folder = (home if home.is_absolute() else Path.home() / ".cache") / "planlens"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_private(folder.lstat()):
            return folder
    return None


def load(engine: Engine, wasm: bytes) -> Module:
    """Compiling takes seconds, so it is done once for each module and runtime."""
    folder = private_cache()
    if folder is None:
        print("notice: there is no private folder to cache in", file=sys.stderr)
        return Module(engine, wasm)
    key = [hashlib.sha256(wasm).hexdigest(), version("wasmtime"), platform.machine()]
    entry = folder / "-".join(key)
    with suppress(OSError, WasmtimeError), entry.open("rb") as file:
        checksum, _, code = file.read().partition(b"\n")
        is_whole = checksum == hashlib.sha256(code).hexdigest().encode()
        if is_whole and is_private(os.fstat(file.fileno())):
            return Module.deserialize(engine, code)
    module = Module(engine, wasm)
    code = bytes(module.serialize())
    # Runs that start together must never see half a file.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
        whole = Path(scratch, "code")
        whole.touch(mode=0o600)
        whole.write_bytes(hashlib.sha256(code).hexdigest().encode() + b"\n" + code)
        whole.replace(entry)
    return module


def check(wasm: bytes, plan: bytes, options: bytes) -> tuple[bytearray, int]:
    """The module's reply and status."""
    store = Store()
    exports = Instance(store, load(store.engine, wasm), []).exports(store)
    memory = cast(Memory, exports["memory"])

    def call(name: str, *arguments: int) -> int:
        return cast(int, cast(Func, exports[name])(store, *arguments))

    def copy_in(data: bytes) -> tuple[int, int]:
        pointer = call("alloc", len(data)) % 2**32
        if pointer and data:
            memory.write(store, data, pointer)
        return pointer, len(data)

    # A host that keeps the instance also passes these two and the reply to `dealloc`.
    buffers = copy_in(plan) + copy_in(options)
    start, length = divmod(call("check", *buffers) % 2**64, 2**32)
    return memory.read(store, start, start + length), call("status")


def main(module_path: str, plan_path: str, given: str = "") -> int:
    # The module has no clock, and without a date no waiver with an expiry applies.
    options = {"today": datetime.now(UTC).date().isoformat()}
    options |= json.loads(given or "{}")
    wasm, plan = Path(module_path).read_bytes(), Path(plan_path).read_bytes()
    reply, status = check(wasm, plan, json.dumps(options).encode())
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb") as output:
        output.write(reply)
    # Atlantis reads the verdict from the text, and lets nobody approve a failed step.
    is_for_atlantis = options.get("format") == "atlantis"
    return PASSED if status == BLOCKED and is_for_atlantis else status


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    # Python's own exit code for an exception is 1, which would mean "blocked".
    except Exception as error:  # noqa: BLE001
        print(f"error: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_ANALYSE)
