#!/usr/bin/env python3
"""Measures what an MCP call costs, and whether the server grows, over 10,000 calls.

The server is a release build of examples/tool. Each call is `validate`, which reads a config file,
in one of 64 directories. CPU time is the server's own, without its workers', and holds on a busy
machine. A round trip covers the whole call, this client and the scheduler included.

Growth is that of the heap in use, from the 1,000th call to the last, in a second server that has
glibc's cache of freed blocks turned off. Each thread has such a cache, which counts as in use and
fills over tens of thousands of calls. Resident memory also moves with the number of threads.

Usage: benches/mcp.py [PROGRAM]    (Linux with glibc and cc; exits with 1 if a target is missed)
"""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CALLS = 10_000
WARM_UP = 1_000
DIRECTORIES = 64
MAX_MS = 1.0
MAX_GROWTH_KIB = 32
# On SIGUSR2 it writes the bytes in use to the server's stdout.
HEAP_PROBE = r"""
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <fcntl.h>
static int out;
static void report(int _) { struct mallinfo2 heap = mallinfo2(); dprintf(out, "%zu\n", heap.uordblks + heap.hblkhd); }
__attribute__((constructor)) static void start(void) { out = fcntl(1, F_DUPFD_CLOEXEC, 3); signal(SIGUSR2, report); }
"""
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "0"},
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Server:
    def __init__(self, program, base, options=(), env=None):
        self.base = base
        self.process = subprocess.Popen(
            [program, "mcp", "--cwd", base, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | (env or {}),
        )
        self.proc = Path("/proc", str(self.process.pid))
        self.sent = {}

    def send(self, number):
        params = {"name": "validate", "arguments": {"cwd": str(self.base / str(number % DIRECTORIES))}, "_meta": META}
        self.write(number, params)

    def write(self, number, params):
        line = json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})
        self.sent[number] = time.perf_counter()
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        """Checks the next answer, and returns its round trip in milliseconds."""
        line = self.process.stdout.readline()
        arrived = time.perf_counter()
        response = json.loads(line)
        config = self.base / str(response["id"] % DIRECTORIES) / ".toolrc"
        if response["result"]["structuredContent"]["data"]["config"] != str(config):
            sys.exit(f"wrong answer: {response}")
        return (arrived - self.sent.pop(response["id"])) * 1000

    def run(self, numbers, in_flight):
        trips = []
        for number in numbers:
            self.send(number)
            if len(self.sent) == in_flight:
                trips.append(self.receive())
        while self.sent:
            trips.append(self.receive())
        return trips

    def cpu_ms(self):
        user, system = (self.proc / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")

    def resident_kib(self):
        status = dict(line.split(":", 1) for line in (self.proc / "status").read_text().splitlines())
        return int(status["VmRSS"].split()[0])

    def footprint(self):
        """KiB of heap in use, and open descriptors. It needs the probe."""
        # The probe must not interrupt the allocator.
        time.sleep(0.5)
        self.process.send_signal(signal.SIGUSR2)
        return int(self.process.stdout.readline()) // 1024, len(list((self.proc / "fd").iterdir()))

    def close(self):
        self.process.stdin.close()
        if self.process.wait() != 0:
            sys.exit("the server did not end cleanly")


def is_quick(program, base, in_flight):
    server = Server(program, base)
    started = time.perf_counter()
    trips = server.run(range(CALLS), in_flight)
    seconds = time.perf_counter() - started
    kib = server.resident_kib()
    cpu = server.cpu_ms() / CALLS
    server.close()

    median, p99 = statistics.median(trips), statistics.quantiles(trips, n=100)[98]
    print(f"{CALLS} calls, {in_flight} in flight: {CALLS / seconds:.0f} a second")
    print(f"  server CPU   {cpu:.3f} ms a call")
    print(f"  round trip   {median:.3f} ms median, {p99:.3f} ms p99")
    print(f"  resident     {kib} KiB")
    return cpu < MAX_MS


def is_flat(program, base, in_flight):
    probe = base / "probe.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", probe], input=HEAP_PROBE.encode(), check=True)
    server = Server(program, base, env={"LD_PRELOAD": str(probe), "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"})
    server.run(range(WARM_UP), in_flight)
    early_kib, early_descriptors = server.footprint()
    server.run(range(WARM_UP, CALLS), in_flight)
    kib, descriptors = server.footprint()
    server.close()

    print(f"  heap         {early_kib} -> {kib} KiB")
    print(f"  descriptors  {early_descriptors} -> {descriptors}")
    return kib - early_kib < MAX_GROWTH_KIB and descriptors == early_descriptors


def build():
    command = ["cargo", "build", "--release", "-p", "tool", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout
    return next(filter(None, (json.loads(line).get("executable") for line in built.splitlines())))


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else build()
    with tempfile.TemporaryDirectory() as temporary:
        base = Path(temporary).resolve()
        for number in range(DIRECTORIES):
            (base / str(number)).mkdir()
            (base / str(number) / ".toolrc").write_text('{"exclude": ["target"]}')
        met = [check(program, base, in_flight) for in_flight in [1, DIRECTORIES] for check in [is_quick, is_flat]]
    if not all(met):
        sys.exit(f"missed: under {MAX_MS} ms of CPU a call, with flat memory and descriptors")


if __name__ == "__main__":
    main()
