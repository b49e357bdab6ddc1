#!/usr/bin/env python3
"""Adopts five published tools with what is true of each, and checks that they behave as before.

Usage: benches/real_tools.py [--directory DIR] [--skip-suites] [PROGRAM]...    (Linux; exits with 1 on a difference)

Each tool is fetched and built with and without the line. Its own tests run on both. Then every
scenario runs on the original in a project, and on the adopted tool: in the project, and from a decoy
with `--cwd`, with an envelope too, and over MCP. Exit code, output and the files of both directories
must match. Building ouch needs libclang.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from real import suite
from real.behaviour import Comparison, sdk_client
from real.build import DEFAULT_DIRECTORY, VARIANTS, Package, changed_lines
from real.stage import Stage
from real.tools import TOOLS

WAYS = ("No flag", "--cwd", "--envelope", "MCP")


def compare_suites(original, adopted):
    """Returns a cell for each variant, and whether no more than the help snapshots changed."""
    before, after = suite.results(original), suite.results(adopted)
    changed = {name for name, _ in before.items() ^ after.items()}
    unexpected = changed - set(original.tool.help_snapshots)
    for name in sorted(unexpected):
        print(f"{original.tool.program}: the result of {name} changed", file=sys.stderr)
    return [f"{sum(passed.values()):,} of {len(passed):,}" for passed in (before, after)], not unexpected


def main():
    tools = {tool.program: tool for tool in TOOLS}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--directory", type=Path, default=DEFAULT_DIRECTORY, help="for sources and builds")
    parser.add_argument("--skip-suites", action="store_true", help="leave out the tools' own tests")
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(tools))
    options = parser.parse_args()
    if unknown := set(options.programs) - set(tools):
        parser.error(f"no such program: {', '.join(unknown)}")
    directory = options.directory.resolve()
    client = sdk_client(directory / "venv")

    headings = ["Tool", "Lines of Rust", "Its tests pass, before", "After", *WAYS]
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|", flush=True)
    all_match = True
    for tool in (tools[name] for name in options.programs or tools):
        packages = [Package(tool, variant, directory) for variant in VARIANTS]
        for package in packages:
            package.build()
        suites, suites_match = (["", ""], True) if options.skip_suites else compare_suites(*packages)
        with tempfile.TemporaryDirectory() as temporary:
            comparison = Comparison(*packages, Stage(Path(temporary).resolve() / "stage"), client)
            matched, ran = comparison.run()
            all_match &= comparison.help_only_grows()
        all_match &= suites_match and matched == ran
        cells = [f"{tool.crate} {tool.version}", "+{} -{}".format(*changed_lines(*packages)), *suites]
        print("| " + " | ".join(cells + [f"{matched[way]} of {ran[way]}" for way in WAYS]) + " |", flush=True)
    sys.exit(0 if all_match else 1)


if __name__ == "__main__":
    main()
