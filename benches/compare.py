#!/usr/bin/env python3
"""Builds one small tool on agentcli and by hand, and prints what the framework costs.

Usage: benches/compare.py [--peers] [--warm]    (Linux, with valgrind; exits with 1 on a miss)

  --peers  also build the tool on agcli and on incurs
  --warm   keep earlier builds, and skip the cold-build figure

Speed is counted in instructions under callgrind, and build time in CPU seconds, because both hold
on a busy machine.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / "target" / "compare"
# Of one length wherever the repository is, since the path is in every result.
BASE = "/usr/share"
WARM = "--warm" in sys.argv
EXTRA_ARGUMENTS = {"incurs": ["--json"]}


def measured(argv, **options):
    """Runs a program to its end, and returns its resource usage."""
    process = subprocess.Popen(argv, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {argv}")
    return usage


class Tool:
    def __init__(self, name, edit=lambda source: source, copy=None):
        self.name = name
        source, self.dir = REPOSITORY / "benches" / "tools" / name, WORK / (copy or name)
        self.target = WORK / f"{name}-target"
        (self.dir / "src").mkdir(parents=True, exist_ok=True)
        manifest = (source / "Cargo.toml").read_text().replace("../../..", str(REPOSITORY))
        (self.dir / "Cargo.toml").write_text(manifest)
        (self.dir / "src/main.rs").write_text(edit((source / "src/main.rs").read_text()))
        shutil.copy(REPOSITORY / "Cargo.lock", self.dir)
        if not WARM and not copy:
            shutil.rmtree(self.target, ignore_errors=True)
        measured(["cargo", "fetch", "--quiet"], cwd=self.dir)
        usage = measured(["cargo", "build", "--quiet", "--release", "--target-dir", self.target], cwd=self.dir)
        self.build_seconds = usage.ru_utime + usage.ru_stime
        # Start-up reads the binary's path many times over, so all get one of the same length.
        self.binary = shutil.copy(self.target / "release" / f"bench-{name}", WORK / f"{self.dir.name:_<16}")

    def size_with_lto(self):
        target = WORK / f"{self.name}-lto-target"
        tuned = {**os.environ, "CARGO_PROFILE_RELEASE_LTO": "true", "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "1"}
        measured(["cargo", "build", "--quiet", "--release", "--target-dir", target], cwd=self.dir, env=tuned)
        return os.path.getsize(target / "release" / f"bench-{self.name}")

    def argv(self, count, flags=()):
        return [self.binary, "list", str(count), *flags, *EXTRA_ARGUMENTS.get(self.name, [])]

    def instructions(self, count, flags=()):
        counts = self.dir / "callgrind.out"
        valgrind = [shutil.which("valgrind"), "--quiet", "--tool=callgrind", f"--callgrind-out-file={counts}"]
        # The loader reads the whole environment, so its size would be counted.
        measured(valgrind + self.argv(count, flags), cwd=BASE, env={})
        return int(re.search(r"^(?:summary|totals): (\d+)", counts.read_text(), re.M)[1])

    def peak_mib(self, count):
        return measured(self.argv(count), cwd=BASE).ru_maxrss / 1024

    def crates(self):
        tree = ["cargo", "tree", "--edges=normal,build", "--prefix=none"]
        lines = subprocess.check_output(tree, cwd=self.dir, text=True).splitlines()
        return len({tuple(line.split()[:2]) for line in lines}) - 1


def with_100_more_commands(source):
    command = source[source.index("#[derive(Args") : source.index("fn main")]
    command = re.sub(r"#\[derive\(Serialize\)\].*?}\n", "", command, flags=re.S)
    variants = "".join(f"    /// Command number {n}.\n    Other{n}(Other{n}),\n" for n in range(100))
    source = source.replace("version)]", "version, defer = true)]").replace("List(List),\n", "List(List),\n" + variants)
    return source + "".join(re.sub(r"\bList\b", f"Other{n}", command) for n in range(100))


def main():
    peers = ["agcli", "incurs"] if "--peers" in sys.argv else []
    tools = [Tool(name) for name in ["by-hand", "agentcli", *peers]]
    ours = tools[1]
    missed = []

    def row(label, values, ratio, shown, target):
        if shown > target:
            missed.append(label)
        cells = [label, *values, f"{ratio:.3f}x", f"at most {target}" + (" MISSED" if shown > target else "")]
        print("| " + " | ".join(cells) + " |", flush=True)

    def compare(label, measure, form, target, absolute=False):
        values = [measure(tool) for tool in tools]
        ratio = values[1] / values[0]
        row(label, [form.format(value) for value in values], ratio, values[1] if absolute else ratio, target)

    def against_itself(label, value, baseline, target):
        row(label, ["", f"{value:,.0f}", *[""] * len(peers)], value / baseline, value / baseline, target)

    print("| Measure | " + " | ".join(tool.name for tool in tools) + " | Ratio | Target |")
    print("|---" * (len(tools) + 3) + "|")
    compare("Instructions, trivial command", lambda tool: tool.instructions(0), "{:,}", 1.10)
    compare("The same with `--cwd`", lambda tool: tool.instructions(0, ["--cwd", BASE]), "{:,}", 1.10)
    many = Tool("agentcli", with_100_more_commands, copy="agentcli-many")
    against_itself("100 more commands, against one", many.instructions(0), ours.instructions(0), 1.5)
    compare("Instructions, 100,000 paths", lambda tool: tool.instructions(100_000), "{:,}", 1.05)
    compare("Instructions, 1,000,000 paths", lambda tool: tool.instructions(1_000_000), "{:,}", 1.05)
    # The hand-written tool holds exactly the result and one copy of its JSON.
    compare("Peak MiB, 1,000,000 paths", lambda tool: tool.peak_mib(1_000_000), "{:.1f}", 1.02)
    compare("Stripped binary, MB", lambda tool: os.path.getsize(tool.binary) / 1e6, "{:.2f}", 1.5)
    if not peers:
        compare("The same with LTO", lambda tool: tool.size_with_lto() / 1e6, "{:.2f}", 1.5)
    compare("Crates in the build", Tool.crates, "{}", 45, absolute=True)
    if not WARM:
        compare("Cold release build, CPU seconds", lambda tool: tool.build_seconds, "{:.0f}", 1.6)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
