"""The file system that a host sees: read-only, but for temporary directories of its own."""

import ctypes
import os
import struct
from collections.abc import Iterable
from pathlib import Path

# Codex's sandbox makes `.git` and the like in /tmp, whatever TMPDIR says. /run has the sockets of
# the machine's services, which a network namespace does not hide.
PRIVATE = [Path("/tmp"), Path("/var/tmp"), Path("/dev/shm"), Path("/run")]

AT_FDCWD = -100
AT_RECURSIVE = 0x8000
MOUNT_ATTR_RDONLY = 1
MS_BIND = 0x1000
SYS_MOUNT_SETATTR = 442

_libc = ctypes.CDLL(None, use_errno=True)


def make_private(needed: Iterable[Path]) -> None:
    """The `needed` directories stay readable, even if they lie in one of the private ones."""
    hidden = [path for path in needed if any(map(path.is_relative_to, PRIVATE))]
    handles = {path: os.open(path, os.O_PATH) for path in hidden}
    _change_attributes("/", add=MOUNT_ATTR_RDONLY, flags=AT_RECURSIVE)
    _change_attributes("/proc", remove=MOUNT_ATTR_RDONLY)  # A sandbox writes its user map there.
    for directory in filter(Path.is_dir, PRIVATE):
        _mount("tmpfs", directory, kind=b"tmpfs")
    for path, handle in handles.items():
        path.mkdir(parents=True, exist_ok=True)
        _mount(f"/proc/self/fd/{handle}", path, flags=MS_BIND)
        os.close(handle)


def _mount(source: str, target: Path, kind: bytes | None = None, flags: int = 0) -> None:
    _check(_libc.mount(source.encode(), bytes(target), kind, ctypes.c_ulong(flags), None), target)


def _change_attributes(path: str, add: int = 0, remove: int = 0, flags: int = 0) -> None:
    change = struct.pack("4Q", add, remove, 0, 0)
    size = ctypes.c_size_t(len(change))
    _check(_libc.syscall(SYS_MOUNT_SETATTR, AT_FDCWD, path.encode(), flags, change, size), path)


def _check(result: int, path: Path | str) -> None:
    if result != 0:
        raise SystemExit(f"cannot mount {path}: {os.strerror(ctypes.get_errno())}")
