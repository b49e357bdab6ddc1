#!/usr/bin/env python3
"""Checks that the work of a call grows no faster than its command line.

It counts the instructions of the launched process for 4,000 values and for 16,000, in debug builds
of the tests' programs. Needs Linux and valgrind. Exits with 1 on a miss.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import program

REPOSITORY = Path(__file__).resolve().parent.parent
FEW, MANY = 4_000, 16_000
MOST_GROWTH = 5.0
# Each is a program, its first words, the form of a value, and the exit that is expected.
CALLS = {
    "An adopted tool with `json_flags`": ("declaring", ["--json", "get"], "{}", 0),
    "Paths in the home directory": ("faults", ["lint"], "~/{}", 2),
    "Paths that are refused, each with its own advice": ("faults", ["lint"], "$HOME/{}", 2),
    "Paths that look like others": ("faults", ["lint"], "a b{}", 2),
}


def instructions(directory, call, count):
    name, words, form, expected = call
    counts = directory / "counts"
    valgrind = [program("valgrind"), "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
    line = [REPOSITORY / "target/debug" / name, *words, *map(form.format, range(count))]
    ended = subprocess.run([*valgrind, *line], cwd=directory, env={"HOME": directory}, capture_output=True)
    if ended.returncode != expected:
        sys.exit(f"{name} exited with {ended.returncode}: {ended.stdout[:300]}")
    return int(re.search(r"^summary: (\d+)", counts.read_text(), re.M)[1])


def main():
    subprocess.run(["cargo", "build", "--quiet", "--workspace", "--bins"], cwd=REPOSITORY, check=True)
    growths = []
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary)
        for number in range(MANY):
            (directory / f"a\N{NO-BREAK SPACE}b{number}").touch()
        for label, call in CALLS.items():
            growths.append(instructions(directory, call, MANY) / instructions(directory, call, FEW))
            print(f"{label}: {growths[-1]:.1f}x", flush=True)
    if max(growths) > MOST_GROWTH:
        sys.exit(f"missed: at most {MOST_GROWTH}x the work for {MANY // FEW}x the values")


if __name__ == "__main__":
    main()
