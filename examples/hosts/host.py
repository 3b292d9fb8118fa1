"""The bare policy module under wasmtime: host.py MODULE PLAN [OPTIONS_JSON]"""

import sys
from pathlib import Path
from typing import cast

from wasmtime import Func, Instance, Memory, Module, Store

module_path, plan_path, *options = sys.argv[1:]
store = Store()
module = Module.from_file(store.engine, module_path)
exports = Instance(store, module, []).exports(store)
memory = cast(Memory, exports["memory"])


def call(name: str, *arguments: int) -> int:
    return cast(int, cast(Func, exports[name])(store, *arguments))


def copy_in(data: bytes) -> tuple[int, int]:
    pointer = call("alloc", len(data)) % 2**32
    if pointer and data:
        memory.write(store, data, pointer)
    return pointer, len(data)


# A host that keeps the instance also passes these two and the reply to `dealloc`.
buffers = copy_in(Path(plan_path).read_bytes()) + copy_in("".join(options).encode())
start, length = divmod(call("check", *buffers) % 2**64, 2**32)
sys.stdout.buffer.write(memory.read(store, start, start + length))
sys.exit(call("status"))
