#!/usr/bin/env python3
"""Measures what 500 git worktrees add to a call, against a repository with one.

The program is a release build of examples/tool, and each call is `validate`. The figures are the MCP
server's CPU time, in the kernel too, which holds on a busy machine.

Usage: benches/worktrees.py [PROGRAM]    (Linux; exits with 1 if a target is missed)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import mcp

WORKTREES = 500
CALLS = 1_000
MAX_ADDED_MS = 5


def repository(top, worktrees):
    """Lays out `top/main`, with its worktrees in `top/linked`."""

    def git(*args):
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        harness.run(["git", *identity, *args], cwd=top / "main", env={"PATH": str(Path(harness.program("git")).parent)})

    (top / "main").mkdir(parents=True)
    (top / "main/.toolrc").write_text("{}")
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "--message=Start")
    for number in range(worktrees):
        git("worktree", "add", "--quiet", f"../linked/w{number}")
    return top


def cpu_ms(program, top, options, cwd, expected):
    """Of one call, whose error and warnings must have the `expected` codes."""
    params = {"name": "validate", "arguments": {"cwd": str(top / cwd)} if cwd else {}, "_meta": mcp.META}
    server = mcp.Server(program, top / "main", options)
    for number in range(CALLS + 1):
        if number == 1:
            started = server.cpu_ms()
        server.write(number, params)
        answer = json.loads(server.process.stdout.readline())["result"]["structuredContent"]
        if [notice["code"] for notice in [answer["error"], *answer["warnings"]] if notice] != expected:
            sys.exit(f"wrong answer: {answer}")
    spent = server.cpu_ms() - started
    server.close()
    return spent / CALLS


def main():
    program = Path(sys.argv[1] if len(sys.argv) > 1 else mcp.build()).resolve()
    table = harness.Table({"one": "1 worktree", "all": f"{WORKTREES} worktrees", "added": "Added"}, ["added"])
    with tempfile.TemporaryDirectory() as temporary:
        tops = {name: repository(Path(temporary, name).resolve(), count) for name, count in [("one", 1), ("all", WORKTREES)]}

        def row(label, measure, form, limit):
            values = {name: measure(top) for name, top in tops.items()}
            table.row(label, values | {"added": values["all"] - values["one"]}, form, limit)

        def call(label, *how, limit=MAX_ADDED_MS):
            row(label, lambda top: cpu_ms(program, top, *how), "{:.2f} ms", limit)

        def instructions(top):
            return harness.instructions([program, "validate", "--cwd", top / "linked/w0"])

        row("Instructions in the supervisor, command line with `--cwd`", instructions, "{:,}", None)
        call("An absolute `cwd`", [], "linked/w0", [], limit=None)
        call("The same under `--allow-worktrees`", ["--allow=.", "--allow-worktrees"], "linked/w0", [], limit=None)
        call("`CWD_REQUIRED`", [], None, ["CWD_REQUIRED"])
        call("The same, where `--allow` rules out every worktree", ["--allow=."], None, ["CWD_REQUIRED"])
        for top in tops.values():
            (top / "linked").rename(top / "gone")
        call("No `cwd`, and every worktree's directory has gone", [], None, [])
    table.exit()


if __name__ == "__main__":
    main()
