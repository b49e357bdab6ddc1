#!/usr/bin/env python3
"""Prints what the one line of adoption costs a plain clap tool, and what an MCP call takes, beside clap-mcp.

Needs Linux, valgrind, binutils and GNU time. Exits with 1 on a miss.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import partial

from harness import BASE, Table, Tool, instructions, instructions_in_main, medians, peak_mib, replacing, start_and_wait, wall_ms

ROUNDS = 2_000
LINE_BYTES = 100
CAP_BYTES = 40_000
AGENTCLI = '\n[dependencies.agentcli]\npath = "../../../agentcli"\n'


def adopted(variant, dependency, methods):
    line = f"agentcli::adopt(<Cli as clap::CommandFactory>::command){methods}.intercept();"
    return Tool("plain", variant, replacing("    let Cli::", f"    {line}\n    let Cli::"), dependency)


def on_clap_mcp():
    """In its default mode, which like ours starts a process for each call."""

    def edit(source):
        derive = '#[derive(Parser, clap_mcp::ClapMcp)]\n#[clap_mcp_output_from = "in_process"]'
        parse = "<Cli as clap_mcp::ParseOrServeMcp>::parse_or_serve_mcp_preserve_cli()"
        source = replacing("Cli::parse()", parse)(replacing("#[derive(Parser)]", derive)(source))
        # The derive needs this function, though that mode never calls it.
        return source + "fn in_process(_: Cli) -> String { unreachable!() }\n"

    dependencies = '\n[dependencies.clap-mcp]\nversion = "=0.1.0"\n[dependencies.serde_json]\nversion = "1"\n'
    return Tool("plain", "clap-mcp", edit, dependencies)


class Server:
    """Its tool `list` must answer with the text `expected`."""

    def __init__(self, tool, word="--mcp", expected="0" * (LINE_BYTES - 1), takes_cwd=True):
        self.expected = expected
        self.arguments = {"count": 1} | ({"cwd": str(BASE)} if takes_cwd else {})
        self.process = subprocess.Popen([tool.binary, word], cwd=BASE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        client = {"name": "bench", "version": "0"}
        self.ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, params):
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]

    def list_one(self):
        result = self.ask("tools/call", {"name": "list", "arguments": self.arguments})
        if result.get("isError") or self.expected not in result["content"][0]["text"]:
            sys.exit(f"wrong answer: {result}")
        if '"write_protected":false' in result["content"][0]["text"]:
            sys.exit("this kernel cannot enforce write protection")

    def close(self):
        self.process.stdin.close()
        self.process.wait(timeout=10)


def peak_mib_under_cap(tool, megabytes):
    lines = megabytes * 10**6 // LINE_BYTES
    with tempfile.TemporaryDirectory() as temporary, tempfile.TemporaryFile() as stdout:
        peak = peak_mib(tool.argv(lines, "--json", f"--max-output={CAP_BYTES}"), stdout, {"TMPDIR": temporary})
        stdout.seek(0)
        answer = stdout.read()
        saved = os.path.getsize(json.loads(answer)["meta"]["full_output"])
    # Past the ceiling only the two ends are kept.
    if len(answer) > CAP_BYTES or (saved < lines * LINE_BYTES and b"OUTPUT_LIMIT" not in answer):
        sys.exit(f"{len(answer)} bytes were answered, and {saved} saved")
    return peak


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    plain = Tool("plain")
    line = adopted("adopted", AGENTCLI, "")
    served = adopted("adopted-mcp", AGENTCLI + 'features = ["mcp"]\n', ".enable_mcp()")
    methods = '.safe([""]).enable_mcp().enable_write_protection()'
    protected = adopted("adopted-protected", AGENTCLI + 'features = ["mcp", "write-protection"]\n', methods)
    peer = on_clap_mcp()
    derived = Tool("agentcli", "derived-mcp", replacing(".run()", ".enable_mcp().run()"), features=["mcp"])
    tools = {plain: "Plain", line: "The line", served: "With `enable_mcp`", protected: "And write protection", peer: "clap-mcp"}
    ours = [line, served]
    table = Table(tools | {derived: "Derived"}, [*ours, derived])

    table.with_ratio("Instructions, no flag of ours", {tool: instructions(tool.argv(0)) for tool in tools}, "{:,}", 1.03)
    table.with_ratio("The same without the loader", {tool: instructions_in_main(tool) for tool in tools}, "{:,}")

    servers = {tool: Server(tool) for tool in [served, protected]} | {peer: Server(peer, takes_cwd=False)}
    servers |= {derived: Server(derived, "mcp", "file-0.rs")}
    ms = medians(
        {("start", tool): partial(wall_ms, start_and_wait, tool.argv(1)) for tool in [*tools, derived]}
        | {("cwd", tool): partial(wall_ms, start_and_wait, tool.argv(1, "--cwd", BASE)) for tool in ours}
        | {("call", tool): partial(wall_ms, server.list_one) for tool, server in servers.items()},
        ROUNDS,
    )
    for server in servers.values():
        server.close()
    table.row("Wall time, no flag of ours", {tool: ms["start", tool] for tool in [*tools, derived]}, "{:.2f} ms")
    table.row("Wall time with `--cwd`", {tool: ms["cwd", tool] for tool in ours}, "{:.2f} ms")
    table.row("… against no flag", {tool: ms["cwd", tool] / ms["start", tool] for tool in ours}, "{:.2f}x", 2.2)
    table.row("… against the plain tool", {tool: ms["cwd", tool] / ms["start", plain] for tool in ours}, "{:.2f}x", 2.2)
    table.row("An MCP call", {tool: ms["call", tool] for tool in servers}, "{:.2f} ms")
    table.row("… against clap-mcp", {tool: ms["call", tool] / ms["call", peer] for tool in [served, derived]}, "{:.2f}x", 1.25)
    table.row("… above starting the tool", {tool: ms["call", tool] - ms["start", tool] for tool in servers}, "{:.2f} ms", 2)
    table.row("What write protection adds to it", {served: ms["call", protected] - ms["call", served]}, "{:.2f} ms", 0.3)

    for megabytes in [100, 1_000]:
        peaks = {tool: peak_mib_under_cap(tool, megabytes) for tool in ours}
        table.row(f"Peak memory, {megabytes:,} MB under a cap", peaks, "{:.1f} MiB", 20)
    table.row("Stripped binary", {tool: tool.megabytes() for tool in tools}, "{:.2f} MB")
    table.row("… against the plain tool", {line: line.megabytes() / plain.megabytes()}, "{:.2f}x", 2.0)
    table.row("Crates in the build", {tool: tool.crates() for tool in tools}, "{}")
    table.exit()


if __name__ == "__main__":
    main()
