#!/usr/bin/env python3
"""Prints what a stream, a page and a progress report cost, beside a hand-written loop and agcli.

Needs Linux, valgrind, binutils and GNU time. Exits with 1 on a miss.
"""

import argparse
import json
import subprocess
import sys
import time
from functools import partial

from harness import BASE, Table, Tool, instructions, medians, peak_mib, wall_ms

ITEMS = 10_000_000
COUNTED_ITEMS = 200_000
ROUNDS = 3
SLOW_ITEMS = 20
REPORTS = 200_000_000


def stream_through_pipe(tool):
    with subprocess.Popen(tool.argv(ITEMS, "--stream"), cwd=BASE, env={}, stdout=subprocess.PIPE) as process:
        lines = int(subprocess.check_output(["wc", "-l"], stdin=process.stdout))
    if process.returncode != 0 or lines < ITEMS:
        sys.exit(f"{tool.name} wrote {lines} lines, and exited with {process.returncode}")


def longest_wait_ms(tool):
    """From `push` to the reader, of items that each hold the time of their `push`."""
    with subprocess.Popen([tool.binary, "clock", str(SLOW_ITEMS), "--stream"], stdout=subprocess.PIPE) as process:
        arrivals = [(time.time(), json.loads(line)) for line in process.stdout]
    assert len(arrivals) == SLOW_ITEMS + 1, arrivals
    return max(arrived - item["value"] for arrived, item in arrivals[:-1]) * 1000


def progress_ns(tool):
    return json.loads(subprocess.check_output([tool.binary, "progress", str(REPORTS)]))["data"]["value"]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    tools = by_hand, ours, peer = [Tool(name, f"{name}-stream", source="stream.rs") for name in ["by-hand", "agentcli", "agcli"]]
    table = Table({tool: tool.name for tool in tools}, [ours])

    ms = medians({tool: partial(wall_ms, stream_through_pipe, tool) for tool in tools}, ROUNDS)
    table.with_ratio("Ten million items, into a pipe", ms, "{:,.0f} ms", 1.3)
    table.row("… against agcli", {ours: ms[ours] / ms[peer]}, "{:.3f}x", 1)
    counted = {tool: instructions(tool.argv(COUNTED_ITEMS, "--stream")) / COUNTED_ITEMS for tool in tools}
    table.with_ratio("Instructions for an item", counted, "{:,.0f}", 1.4)
    table.row("Peak memory, ten million items", {tool: peak_mib(tool.argv(ITEMS, "--stream")) for tool in tools}, "{:.1f} MiB", 10)
    table.row("Longest wait for an item, when the next is slow", {ours: longest_wait_ms(ours)}, "{:.0f} ms", 100)
    short, endless = (instructions(ours.argv(count)) for count in [1_000, 10**12])
    table.row("First page of a trillion items, against a thousand", {ours: endless / short}, "{:.3f}x", 1.02)
    table.row("A call of `cx.progress`", medians({ours: partial(progress_ns, ours)}, ROUNDS), "{:.1f} ns", 50)
    table.exit()


if __name__ == "__main__":
    main()
