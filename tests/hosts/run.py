"""Runs real agent hosts against a scripted model, and checks what that model receives."""

import argparse
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import asdict, astuple
from pathlib import Path

from fixtures import build_fixtures
from hosts import HOSTS
from isolation import isolated
from verdicts import Verdict
from worker import SUITES, Job
from workspace import Installation


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def absolute(text: str) -> Path:
    return Path(text).resolve()


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=".ci/hosts", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("words", nargs="*", metavar="TEST", help="run the tests whose names contain any of these")
    add("--host", action="append", choices=HOSTS, help="run only this host; may be repeated")
    add("--repeat", type=positive, default=1, metavar="N", help="run everything N times")
    add("--bin", type=absolute, metavar="DIR", help="use the test programs in DIR, and build none")
    add("--modules", type=absolute, required=True, help=argparse.SUPPRESS)
    add("--node", type=absolute, required=True, help=argparse.SUPPRESS)
    return parser


def full_name(job: Job, test: str) -> str:
    return f"{job.host}::{job.suite}::{test}"


def select(hosts: list[str], words: list[str]) -> list[Job]:
    jobs = [Job(host, suite, []) for suite in SUITES for host in hosts]
    for job in jobs:
        for test in SUITES[job.suite].tests_for(job.host):
            if not words or any(word in full_name(job, test) for word in words):
                job.tests.append(test)
    return [job for job in jobs if job.tests]


def execute(installation: Installation, job: Job) -> list[Verdict]:
    """Gives a verdict for each test, even if the worker dies."""
    worker = [sys.executable, "-B", str(Path(__file__).with_name("worker.py"))]
    done = subprocess.run(
        isolated([*worker, json.dumps(asdict(job)), *map(str, astuple(installation))]),
        env={"PATH": os.environ["PATH"]},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    verdicts = [Verdict(**json.loads(line)) for line in done.stdout.splitlines()]
    died = f"the worker exited with {done.returncode}:\n{done.stderr}"
    return verdicts + [Verdict(test, died) for test in job.tests[len(verdicts) :]]


def main() -> int:
    options = parser().parse_intermixed_args()
    jobs = select(options.host or list(HOSTS), options.words) * options.repeat
    if not jobs:
        parser().error("no test has such a name")
    installation = Installation(options.modules, options.node, options.bin or build_fixtures())
    passed = failed = 0
    for job in jobs:
        for verdict in execute(installation, job):
            if verdict.failure is None:
                passed += 1
                print(f"ok     {full_name(job, verdict.test)}", flush=True)
            else:
                failed += 1
                print(f"FAILED {full_name(job, verdict.test)}")
                print(textwrap.indent(verdict.failure, "    "), flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
