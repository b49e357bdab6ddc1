#!/usr/bin/env python3
"""Builds one small tool on agentcli and by hand, and prints what the framework costs.

Most speeds are counted in instructions, and build time in CPU seconds, because both hold on a busy
machine. The cost of a worker is wall time, which needs a quiet one.
Needs Linux, valgrind, binutils and GNU time. Exits with 1 on a miss.
"""

import argparse
import os
import re
import subprocess
import sys
from functools import partial

from harness import BASE, REPOSITORY, Table, Tool, instructions, medians, peak_mib, program, start_and_wait, wall_ms

PATHS = 1_000_000
ROUNDS = 2_000
# About what a shell has. A program notes its environment before `main`, so the size counts.
SHELL_ENVIRONMENT = {f"VARIABLE_{number}": "x" * 40 for number in range(40)}
# The modules of agentcli that the tool has no use for.
NOT_ENABLED = [
    # Adoption.
    "app::adopt",
    "app::intercept",
    "args::adopted",
    "args::program::adopted",
    "args::program::declarations",
    "args::program::declare",
    # The manifest and the skill.
    "describe",
    # The output of a raw command.
    "run::worker::capture",
    "check",
    "config",
    "mcp",
]


def with_100_more_commands(source):
    command = source[source.index("#[derive(Args") : source.index("fn main")]
    command = re.sub(r"#\[derive\(Serialize\)\].*?}\n", "", command, flags=re.S)
    variants = "".join(f"    /// Command number {n}.\n    Other{n}(Other{n}),\n" for n in range(100))
    source = source.replace("version)]", "version, defer = true)]").replace("List(List),\n", "List(List),\n" + variants)
    return source + "".join(re.sub(r"\bList\b", f"Other{n}", command) for n in range(100))


def check_modules_exist(modules):
    """A module that has moved would match no symbol, and so would always pass."""
    for module in modules:
        path = REPOSITORY.joinpath("agentcli", "src", *module.split("::"))
        if not path.with_suffix(".rs").is_file() and not (path / "mod.rs").is_file():
            sys.exit(f"NOT_ENABLED names `{module}`, but agentcli has no such module")


def bytes_not_enabled(tool):
    not_enabled = re.compile(rf"agentcli::({'|'.join(NOT_ENABLED)})::")
    listing = [program("nm"), "--demangle", "--print-size", "--size-sort", tool.with_symbols]
    symbols = [line.split(maxsplit=3) for line in subprocess.check_output(listing, text=True).splitlines()]
    assert any("agentcli::" in name for *_, name in symbols), "the symbols were not demangled"
    # Identical functions are merged, and the one that is left has all their names.
    needed = {address for address, _, _, name in symbols if not not_enabled.search(name)}
    return sum({address: int(size, 16) for address, size, _, _ in symbols if address not in needed}.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="also build the tool on agcli and on incurs")
    parser.add_argument("--lto", action="store_true", help="also compare sizes under link-time optimization")
    parser.add_argument("--cold", action="store_true", help="also time a build of each from nothing")
    options = parser.parse_args()
    check_modules_exist(NOT_ENABLED)
    os.chdir("/")

    tools = [Tool(name) for name in ["by-hand", "agentcli", *(["agcli", "incurs"] if options.peers else [])]]
    by_hand, ours = tools[:2]
    many = Tool("agentcli", "agentcli-many", with_100_more_commands)
    table = Table({tool: tool.name for tool in tools}, [ours])

    def each(measure):
        return {tool: measure(tool) for tool in tools}

    trivial = each(lambda tool: instructions(tool.argv(0)))
    table.with_ratio("Instructions, trivial command", trivial, "{:,}", 1.2)
    table.with_ratio("The same with 40 variables", each(lambda tool: instructions(tool.argv(0), SHELL_ENVIRONMENT)), "{:,}", 1.2)
    own = each(lambda tool: instructions(tool.argv(0, "--cwd", BASE)))
    table.with_ratio("The same with `--cwd`, for its own directory", own, "{:,}", 1.2)
    # This script stands in `/`, so such a call has a worker.
    for label, flags, limit in [("in its own directory", [], None), ("with another base", ["--cwd", BASE], 2.5)]:
        ms = medians(each(lambda tool: partial(wall_ms, start_and_wait, tool.argv(0, *flags))), ROUNDS)
        table.with_ratio(f"Time, {label}", ms, "{:.2f} ms", limit)
    table.row("101 commands against one", {ours: instructions(many.argv(0)) / trivial[ours]}, "{:.3f}x", 1.5)
    table.with_ratio("Instructions, a million paths", each(lambda tool: instructions(tool.argv(PATHS)) / 1e6), "{:,.0f} M", 1.07)

    peaks = each(lambda tool: peak_mib(tool.argv(PATHS)))
    table.with_ratio("Peak memory, a million paths", peaks, "{:.1f} MiB")
    growth = each(lambda tool: peaks[tool] - peak_mib(tool.argv(0)))
    json_mib = len(subprocess.check_output(by_hand.argv(PATHS), cwd=BASE)) / 2**20
    # To one decimal, since the kernel counts resident pages only roughly.
    copies = {tool: round((growth[tool] - growth[by_hand]) / json_mib, 1) for tool in tools[1:]}
    table.row("… in extra copies of the JSON", copies, "{:.1f}", 1)

    table.with_ratio("Stripped binary", each(Tool.megabytes), "{:.2f} MB", 2.5)
    if options.lto:
        sizes = {tool: tool.megabytes_with_lto() for tool in [by_hand, ours]}
        table.with_ratio("The same with LTO and one codegen unit", sizes, "{:.2f} MB", 2.5)
    table.row("Code from parts that are not enabled", {ours: bytes_not_enabled(ours)}, "{:,} B", 0)
    table.row("Crates in the build", each(Tool.crates), "{}", 45)
    if options.cold:
        # Not incurs, which takes minutes.
        for profile, name, limit in [("dev", "debug", 2.8), ("release", "release", None)]:
            seconds = {tool: tool.cold_build_seconds(profile) for tool in tools[:3]}
            table.with_ratio(f"Cold {name} build, CPU", seconds, "{:.0f} s", limit)
    table.exit()


if __name__ == "__main__":
    main()
