"""What the benchmarks share: building a small tool, measuring a process, and printing a table."""

import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / "target" / "benches"
# Of one length wherever the repository is, since the path is in every result.
BASE = "/usr/share"
# Python ignores some, and so does a background job. A tool that an agent launches ignores none.
IGNORED_SIGNALS = [number for number in signal.valid_signals() if signal.getsignal(number) == signal.SIG_IGN]
# What makes a tool answer in JSON through a pipe, if it needs telling.
JSON_FLAGS = {"incurs": ["--json"]}


def program(name):
    return shutil.which(name) or sys.exit(f"this benchmark needs the program `{name}`")


def run(argv, **options):
    """Runs a program to its end, and returns its resource usage."""
    process = subprocess.Popen(argv, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {argv}")
    return usage


def cpu_seconds(argv, cwd=BASE, **options):
    usage = run(argv, cwd=cwd, **options)
    return usage.ru_utime + usage.ru_stime


def count_with(tool, options, argv, env=None):
    with tempfile.TemporaryDirectory() as temporary:
        counts = Path(temporary, "counts")
        options = [f"--tool={tool}", *options, f"--{tool}-out-file={counts}", f"--log-file={counts}.log"]
        # The loader reads the whole environment, so its size would be counted.
        run([program("valgrind"), *options, *argv], cwd=BASE, env=env or {})
        return int(re.search(r"^summary: (\d+)", counts.read_text(), re.M)[1])


def instructions(argv, env=None):
    return count_with("cachegrind", ["--cache-sim=no"], argv, env)


def instructions_in_main(tool):
    """Of a trivial command, without what the loader and the standard library do before the tool's `main`."""
    return count_with("callgrind", [f"--toggle-collect=bench_{tool.name.replace('-', '_')}::main"], [tool.with_symbols, "list", "0"])


def peak_mib(argv, stdout=subprocess.DEVNULL, env=None):
    """Of its largest process. By GNU time, since a child of Python starts with Python's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = [program("time"), "--format=%M", f"--output={report.name}", *argv]
        subprocess.run(timed, cwd=BASE, env=env or {}, stdout=stdout, check=True, timeout=600)
        return int(report.read()) / 1024


def medians(measures, rounds):
    """Calls a dictionary's values in turns, so that other work on the machine slows all alike."""
    results = {key: [] for key in measures}
    for _ in range(rounds):
        for key, measure in measures.items():
            results[key].append(measure())
    return {key: statistics.median(values) for key, values in results.items()}


def wall_ms(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - started) * 1000


def start_and_wait(argv):
    """Without `subprocess`, whose own time would be in both halves of a ratio, and flatter it."""
    silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status = os.waitpid(os.posix_spawn(argv[0], argv, {}, file_actions=silenced, setsigdef=IGNORED_SIGNALS), 0)
    if status != 0:
        sys.exit(f"failed: {argv}")


def replacing(old, new):
    def edit(source):
        assert source.count(old) == 1, old
        return source.replace(old, new)

    return edit


class Tool:
    """A release build of `benches/tools/NAME`, or of a `variant` with an edited source and further dependencies."""

    def __init__(self, name, variant=None, edit=lambda source: source, dependency="", source="main.rs", features=()):
        self.name = name
        original, self.dir = REPOSITORY / "benches" / "tools" / name, WORK / (variant or name)
        (self.dir / "src").mkdir(parents=True, exist_ok=True)
        # Cargo tells the packages in a shared target directory apart by name and version alone.
        versioned = replacing('"0.0.0"', f'"0.0.0-{self.dir.name:-<24}"')
        manifest = versioned((original / "Cargo.toml").read_text()) + dependency
        if features:
            manifest = replacing('agentcli" }', f'agentcli", features = {json.dumps(list(features))} }}')(manifest)
        self.write("Cargo.toml", manifest.replace("../../..", str(REPOSITORY)))
        self.write("src/main.rs", edit((original / "src" / source).read_text()))
        shutil.copy(REPOSITORY / "Cargo.lock", self.dir)
        self.build(WORK / "target")
        self.with_symbols = shutil.copy(WORK / "target" / "release" / f"bench-{name}", self.dir / "with-symbols")
        # Start-up reads the binary's path many times over, so all get one of the same length.
        self.binary = WORK / f"{self.dir.name:_<24}"
        run([program("strip"), "-o", self.binary, self.with_symbols])

    def write(self, file, text):
        """Leaves an unchanged file alone, so that cargo does not build it again."""
        if not (self.dir / file).exists() or (self.dir / file).read_text() != text:
            (self.dir / file).write_text(text)

    def build(self, target, name="release", **profile):
        """Returns the CPU seconds that it took."""
        env = os.environ | {f"CARGO_PROFILE_RELEASE_{key.upper()}": value for key, value in profile.items()}
        return cpu_seconds(["cargo", "build", "--quiet", "--profile", name, "--target-dir", target], self.dir, env=env)

    def cold_build_seconds(self, profile):
        with tempfile.TemporaryDirectory(dir=WORK) as target:
            return self.build(target, profile)

    def megabytes(self):
        return self.binary.stat().st_size / 1e6

    def megabytes_with_lto(self):
        self.build(WORK / "lto-target", lto="true", codegen_units="1", strip="true")
        return (WORK / "lto-target" / "release" / f"bench-{self.name}").stat().st_size / 1e6

    def argv(self, count, *flags):
        return [self.binary, "list", str(count), *flags, *JSON_FLAGS.get(self.name, [])]

    def crates(self):
        tree = ["cargo", "tree", "--edges=normal,build", "--prefix=none"]
        lines = subprocess.check_output(tree, cwd=self.dir, text=True).splitlines()
        return len({tuple(line.split()[:2]) for line in lines}) - 1


class Table:
    """Prints Markdown as it goes. `columns` maps tools to headings; only `ours` are held to a limit."""

    def __init__(self, columns, ours):
        self.columns, self.ours, self.has_miss = columns, ours, False
        print("| " + " | ".join(["Measure", *columns.values(), "Limit"]) + " |\n" + "|---" * (len(columns) + 2) + "|")

    def row(self, label, values, form, limit=None):
        is_missed = limit is not None and any(values[tool] > limit for tool in self.ours if tool in values)
        self.has_miss |= is_missed
        verdict = "" if limit is None else form.format(limit) + (", **missed**" if is_missed else "")
        cells = [form.format(values[tool]) if tool in values else "" for tool in self.columns]
        print("| " + " | ".join([label, *cells, verdict]) + " |", flush=True)

    def with_ratio(self, label, values, form, limit=None):
        """Adds a row of ratios to the first column."""
        self.row(label, values, form)
        baseline = next(iter(self.columns))
        ratios = {tool: value / values[baseline] for tool, value in values.items() if tool is not baseline}
        self.row("… as a ratio", ratios, "{:.3f}x", limit)

    def exit(self):
        sys.exit(1 if self.has_miss else 0)
