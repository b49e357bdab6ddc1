#!/usr/bin/env python3
"""Measures the guard's share of `cargo check` on a crate of 50,000 lines and 50 commands, and on a
small tool whose path dependencies are the published crates of gitoxide.

The guard has no off switch, so this builds against a copy of agentcli in which each call of
the guard logs the CPU time of its own thread. The total is the user and system time of `cargo check`
on the crates in question, without those from the registry. CPU time, unlike the clock, holds on a busy machine.

Usage: benches/guard.py [RUNS] [crate|workspace]    (Linux; exits with 1 if a target is missed)
"""

import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import guard_workspace

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / "target" / "guard-bench"
COMMANDS = 50
LINES = 50_000
PLAIN, STRICT = "#[agentcli::command]", "#[agentcli::command(strict)]"

TIMER = """
pub(crate) fn timed<T>(call: impl FnOnce() -> T) -> T {
    unsafe extern "C" {
        safe fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    }
    let thread_time = || {
        let mut time = [0; 2];
        clock_gettime(3, &mut time);
        time[0] * 1_000_000_000 + time[1]
    };
    let start = thread_time();
    let output = call();
    let line = format!("{}\\n", thread_time() - start);
    let log = std::env::var_os("GUARD_LOG").unwrap();
    let mut log = std::fs::File::options().append(true).open(log).unwrap();
    std::io::Write::write_all(&mut log, line.as_bytes()).unwrap();
    output
}
"""

COMMAND = """\
use std::{{collections::BTreeMap, fs, path::{{Path, PathBuf}}}};

use agentcli::{{AgentCommand, Context, Result}};

/// Command {number}.
#[derive(clap::Args, AgentCommand)]
pub struct Command{number} {{
    #[rooted]
    input: PathBuf,
    #[arg(long, default_value_t = 3)]
    limit: usize,
}}

{attribute}
impl Command{number} {{
    fn run(&self, cx: &Context) -> Result<Vec<usize>> {{
        let own = step0(&self.input, self.limit)?;
        let shared = crate::command{next}::step0(&cx.resolve("shared.txt"), own)?;
        Ok(vec![own, shared])
    }}
}}
"""

STEP = """
/// Counts the words of a file.
pub struct Tally{step} {{
    counts: BTreeMap<String, usize>,
    limit: usize,
}}

impl Tally{step} {{
    fn new(limit: usize) -> Self {{
        Self {{ counts: BTreeMap::new(), limit }}
    }}

    /// Words longer than the limit are cut short.
    fn add(&mut self, line: &str) {{
        for word in line.split_whitespace().filter(|word| !word.starts_with('#')) {{
            let key: String = word.chars().take(self.limit).collect();
            *self.counts.entry(key).or_default() += 1;
        }}
    }}

    fn total(&self) -> usize {{
        match self.counts.values().max() {{
            Some(&most) if most > {step} => most,
            Some(_) => self.counts.len(),
            None => 0,
        }}
    }}
}}

pub fn step{step}(path: &Path, limit: usize) -> std::io::Result<usize> {{
    let mut tally = Tally{step}::new(limit);
    let text = fs::read_to_string(path.join(format!("part-{{limit}}.txt")))?;
    for line in text.lines() {{
        // Blank lines end a section.
        if line.trim().is_empty() {{
            break;
        }}
        tally.add(line);
    }}
    {tail}
}}
"""


def command_module(number, attribute):
    """A command that reaches every line of its module, and all the modules after it."""
    following = (number + 1) % COMMANDS
    text = COMMAND.format(number=number, next=following, attribute=attribute)
    steps = -(-(LINES // COMMANDS - text.count("\n")) // STEP.count("\n"))
    for step in range(steps):
        callee = f"step{step + 1}" if step + 1 < steps else f"crate::command{following}::step0"
        text += STEP.format(step=step, tail=f"{callee}(path, tally.total())")
    return text


def generate(source, attribute, main_changes_directory):
    source.mkdir(parents=True, exist_ok=True)
    numbers = range(COMMANDS)
    for number in numbers:
        (source / f"command{number}.rs").write_text(command_module(number, attribute))
    modules = "".join(f"mod command{n};\n" for n in numbers)
    variants = "".join(f"    Command{n}(command{n}::Command{n}),\n" for n in numbers)
    prelude = 'std::env::set_current_dir("/").unwrap();' if main_changes_directory else ""
    (source / "main.rs").write_text(
        f"{modules}\n#[derive(clap::Parser, agentcli::AgentCommand)]\nenum Tool {{\n{variants}}}\n"
        f"fn main() -> std::process::ExitCode {{ {prelude} agentcli::App::new::<Tool>().run() }}\n"
    )
    return sum(file.read_text().count("\n") for file in source.glob("*.rs"))


def prepare(package):
    """A workspace of the measured crates and a copy of agentcli with the timer in it."""
    for crate in ["agentcli", "agentcli-derive"]:
        shutil.rmtree(WORK / crate, ignore_errors=True)
        shutil.copytree(REPOSITORY / crate, WORK / crate)
    for file in ["Cargo.lock", "README.md"]:
        shutil.copy2(REPOSITORY / file, WORK)
    manifest = (REPOSITORY / "Cargo.toml").read_text().splitlines()
    lists = {"members": f'members = ["agentcli", "agentcli-derive", "{package}"]', "exclude": 'exclude = ["published"]'}
    manifest = [lists.get(line.split(" ")[0], line) for line in manifest]
    (WORK / "Cargo.toml").write_text("\n".join(manifest).replace('unsafe_code = "deny"', ""))
    guard = WORK / "agentcli-derive/src/guard/mod.rs"
    guard.write_text(guard.read_text() + TIMER)
    call = r"guard::(check|leaves_preview_to_agentcli|stdin_in_main|stray_hooks|unused_result)\(([^()]|\(\))*\)"
    for file in (WORK / "agentcli-derive/src").rglob("*.rs"):
        file.write_text(re.sub(call, r"guard::timed(|| \g<0>)", file.read_text()))


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(package, commands, edited, incremental):
    """The CPU seconds of the guard, and of the whole `cargo check` after some files were edited."""
    log = WORK / "guard.log"
    log.write_text("")
    for file in edited:
        file.touch()
    environment = {"GUARD_LOG": str(log), "CARGO_TARGET_DIR": str(WORK / "target"), "CARGO_INCREMENTAL": str(int(incremental))}
    start = cpu_seconds()
    done = subprocess.run(["cargo", "check", "--quiet", "-p", package], cwd=WORK, env=os.environ | environment, capture_output=True, text=True)
    total = cpu_seconds() - start
    if done.returncode != 0:
        sys.exit(done.stderr)
    calls = [int(line) / 1e9 for line in log.read_text().split()]
    # Twice for each derive, and twice for each attribute. Several commands have a group above them.
    assert len(calls) == 4 * commands + 2 * (commands > 1), f"the guard ran {len(calls)} times"
    return sum(calls), total


def measure(name, runs, target, package, commands, edited, incremental):
    """Prints a row, and returns whether it meets its target. The first of `edited` is the tool's."""
    check(package, commands, edited[:1], incremental)
    samples = [check(package, commands, edited, incremental) for _ in range(runs)]
    guard, total = map(statistics.median, zip(*samples))
    share = 100 * guard / (total - guard)
    is_met = target is None or target(guard, share)
    verdict = "" if target is None else "met" if is_met else "MISSED"
    print(f"{name:42} guard {guard:.3f} s of {total:.2f} s  +{share:.1f}%  {verdict}", flush=True)
    return is_met


def is_small_share(guard, share):
    return share <= 5


def is_brief(guard, share):
    return guard <= 3


def large_crate(runs):
    prepare("generated")
    source = WORK / "generated/src"
    print(f"One crate of {generate(source, PLAIN, False)} lines")
    (WORK / "generated/Cargo.toml").write_text(
        '[package]\nname = "generated"\nedition = "2024"\n\n'
        "[dependencies]\nagentcli.workspace = true\nclap.workspace = true\n"
    )
    for name, attribute, main_changes_directory, incremental, target in [
        ("no banned name", PLAIN, False, False, is_small_share),
        ("no banned name, recheck", PLAIN, False, True, None),
        ("banned name in main", PLAIN, True, False, None),
        ("strict", STRICT, False, False, is_brief),
    ]:
        generate(source, attribute, main_changes_directory)
        yield measure(name, runs, target, "generated", COMMANDS, [source / "main.rs"], incremental)


def published_workspace(runs):
    prepare("gix-tool")
    print("A tool on {} crates of {} lines".format(*guard_workspace.lay_out(WORK)))
    tool = [WORK / "gix-tool/src/main.rs"]
    everything = [*tool, *WORK.glob("published/*/src/lib.rs")]

    def row(name, attribute, edited, target):
        guard_workspace.write_tool(WORK, attribute)
        return measure(name, runs, target, "gix-tool", 1, edited, False)

    yield row("as published, only the tool", PLAIN, tool, None)
    yield row("as published, strict, only the tool", STRICT, tool, is_brief)
    guard_workspace.remove_banned_names(WORK)
    yield row("no banned name, only the tool", PLAIN, tool, None)
    yield row("no banned name, workspace, only the tool", "#[agentcli::command(workspace)]", tool, None)
    yield row("no banned name", PLAIN, everything, is_small_share)


def main():
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    parts = {"crate": large_crate, "workspace": published_workspace}
    WORK.mkdir(parents=True, exist_ok=True)
    return int(not all([is_met for part in sys.argv[2:] or parts for is_met in parts[part](runs)]))


if __name__ == "__main__":
    sys.exit(main())
