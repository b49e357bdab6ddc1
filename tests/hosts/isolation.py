"""The namespaces that a host runs in: only loopback, no outside process, and no lasting file."""

import fcntl
import os
import signal
import socket
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import mounts

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def isolated(command: list[str]) -> list[str]:
    """When the command ends, or `unshare` does, the kernel ends all that the command started."""
    namespaces = ["--user", "--map-root-user", "--net", "--pid", "--mount", "--mount-proc"]
    return ["unshare", *namespaces, "--fork", "--kill-child", *command]


def enter(needed: Iterable[Path]) -> None:
    """Checks that this process was started by `isolated`, and makes it a place to run a host."""
    interfaces = [name for _, name in socket.if_nameindex()]
    if os.getpid() != 1 or interfaces != ["lo"]:
        raise SystemExit(f"not isolated: process {os.getpid()}, with the interfaces {interfaces}")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    mounts.make_private(needed)
    _fork_from_init()
    # A background job ignores SIGINT, and a host would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _fork_from_init() -> None:
    """Returns in a child. Process 1 stays to reap orphans, as it does on a real system."""
    child = os.fork()
    while child:
        ended, status = os.wait()
        if ended == child:
            os._exit(1 if status else 0)


def other_processes() -> list[str]:
    """The command line of each live process in the namespace, but this one and process 1."""
    lines = []
    for entry in Path("/proc").iterdir():
        if entry.name.isdigit() and int(entry.name) not in (1, os.getpid()):
            with suppress(FileNotFoundError, ProcessLookupError):
                lines.append((entry / "cmdline").read_text(errors="replace").replace("\0", " "))
    return [line.strip() for line in lines if line]  # A zombie's is empty.
