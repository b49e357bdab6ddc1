"""Compares an adopted tool, launched from the decoy, with the original in the project."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from .scenarios import SCENARIOS

SDK = "mcp==2.4.1"


def sdk_client(environment):
    """Installs the SDK, and returns the command that calls a tool through it."""
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True, timeout=300)
    subprocess.run([python, "-m", "pip", "install", "--quiet", SDK], check=True, timeout=600)
    return [python, Path(__file__).with_name("sdk_client.py")]


class Comparison:
    def __init__(self, original, adopted, stage, client):
        self.original, self.adopted, self.stage, self.client = original, adopted, stage, client
        self.tool = original.tool

    def launch(self, package, directory, argv, stdin=""):
        self.stage.reset()
        env = {name: os.environ[name] for name in ["HOME", "CARGO_HOME", "RUSTUP_HOME"] if name in os.environ}
        # cargo looks in its own directory first, unless that is on the path.
        cargo_bin = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "bin")
        env |= {"PATH": f"{package.program.parent}:{cargo_bin}:{os.environ['PATH']}", "PWD": str(directory)}
        return subprocess.run(argv, cwd=directory, env=env, input=stdin.encode(), capture_output=True, timeout=120)

    def outcome(self, exit_code, stdout, stderr):
        if self.tool.prints_in_any_order:
            stdout = sorted(stdout.splitlines(keepends=True))
        if self.tool.json_flags:
            stdout = unordered_json(stdout)
        return {"exit code": exit_code, "stdout": stdout, "stderr": stderr, "files": self.stage.files()}

    def printed(self, ended):
        return self.outcome(ended.returncode, ended.stdout, ended.stderr)

    def captured(self, ended):
        answer = json.loads(ended.stdout or "{}")
        if "has no argument" in (answer.get("error") or {}).get("message", ""):
            return {"refused": True, "files": self.stage.files()}
        data = answer.get("data")
        if not data:
            return self.outcome("no captured answer", ended.stdout, ended.stderr)
        stdout = json.dumps(data["json"]) if "json" in data else data["stdout"]
        outcome = self.outcome(data["exit_code"], stdout.encode(), data["stderr"].encode())
        return outcome | ({"protected": True} if answer["meta"].get("write_protected") else {})

    def expected(self, scenario):
        """What the original does in the project. Refuses a scenario that would prove nothing."""
        self.stage.reset()
        untouched = self.stage.files()
        argv = self.tool.words + scenario.line.split()
        right, wrong = (
            self.printed(self.launch(self.original, directory, argv, scenario.stdin))
            for directory in [self.stage.project, self.stage.decoy]
        )
        if right == wrong:
            sys.exit(f"{argv} does the same in the decoy, so it would match with `--cwd` ignored")
        if (right["files"] != untouched, right["exit code"] != 0) != (scenario.writes, scenario.fails):
            sys.exit(f"{argv} does not write or fail as declared: {right['exit code']}, {right['stderr']}")
        return right

    def expected_by_way(self, scenario):
        plain = enveloped = self.expected(scenario)
        words, flags = scenario.line.split(), self.tool.json_flags
        if flags and flags[0] not in words:
            enveloped = self.printed(self.launch(self.original, self.stage.project, [*self.tool.words, *flags, *words]))
        served = enveloped | ({"protected": True} if scenario.safe else {})
        if scenario.hidden:
            self.stage.reset()
            served = {"refused": True, "files": self.stage.files()}
        return {"No flag": plain, "--cwd": plain, "--envelope": enveloped, "MCP": served}

    def ways(self, scenario):
        """Yields the outcome of each way of asking the adopted tool."""

        def from_decoy(argv):
            return self.launch(self.adopted, self.stage.decoy, argv, scenario.stdin)

        tool, words, project = self.tool.words, scenario.line.split(), str(self.stage.project)
        yield "No flag", self.printed(self.launch(self.adopted, self.stage.project, [*tool, *words], scenario.stdin))
        yield "--cwd", self.printed(from_decoy([*tool, "--cwd", project, *words]))
        yield "--envelope", self.captured(from_decoy([*tool, "--envelope", "--cwd", "../project", *words]))
        arguments = {**scenario.arguments, "cwd": project} | ({"stdin": scenario.stdin} if scenario.stdin else {})
        yield "MCP", self.captured(from_decoy([*self.client, scenario.name, json.dumps(arguments), *tool, "--mcp"]))

    def help_only_grows(self):
        """A changed help snapshot is forgiven, so this checks that the change is no more than our section."""
        before, after = (
            self.launch(package, self.stage.project, [*self.tool.words, "--help"]).stdout.decode()
            for package in [self.original, self.adopted]
        )
        rest, sections = re.subn(r"\nAgent options:\n(?:\n* .*\n)+", "", after)
        if (rest, sections) == (before, 1):
            return True
        print(f"{self.tool.program}: its help did not just gain a section", file=sys.stderr)
        return False

    def run(self):
        """Counts, for each way, the scenarios that matched and those that ran."""
        matched, ran = Counter(), Counter()
        for scenario in SCENARIOS[self.tool.program]:
            expected = self.expected_by_way(scenario)
            for way, actual in self.ways(scenario):
                ran[way] += 1
                matched[way] += actual == expected[way]
                for difference in differences(expected[way], actual):
                    print(f"{self.tool.program} {scenario.line}, by {way}: {difference}", file=sys.stderr)
        return matched, ran


def unordered_json(text):
    """tokei counts files in parallel, so its lists come in any order. Other output is left alone."""

    def ordered(value):
        if isinstance(value, dict):
            return {key: ordered(member) for key, member in sorted(value.items())}
        return sorted(map(ordered, value), key=json.dumps) if isinstance(value, list) else value

    try:
        values = [json.loads(line) for line in text.splitlines()]
    except ValueError:
        return text
    return ordered(values[0] if len(values) == 1 else values)


def differences(expected, actual):
    for part in ["exit code", "stdout", "stderr", "protected", "refused"]:
        if expected.get(part) != actual.get(part):
            yield f"{part} is {actual.get(part)!r}, not {expected.get(part)!r}"
    for name in sorted({name for name, _ in expected["files"].items() ^ actual["files"].items()}):
        yield f"{name} differs"
