"""Runs some tests of one suite in one host. `run.py` starts it, isolated, with a job as JSON."""

import json
import sys
import traceback
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import isolation
import mcp_tests
import permission_tests
import setup_tests
import shell_tests
from hosts import HOSTS
from protocols import Call
from verdicts import Failure, Verdict
from workspace import Installation, Workspace

SUITES = {
    suite.name: suite
    for suite in (mcp_tests.suite, shell_tests.suite, setup_tests.suite, *permission_tests.suites)
}
ROOT = Path("/tmp/workspace")  # In the /tmp that only this worker has.
CALLS_SHOWN = 3
CHARACTERS_SHOWN_AT_EACH_END = 1000


@dataclass(frozen=True)
class Job:
    host: str
    suite: str
    tests: list[str]


def run(job: Job, installation: Installation) -> Iterator[Verdict]:
    suite = SUITES[job.suite]
    try:
        conversation = suite.prepare(HOSTS[job.host], Workspace(ROOT, installation))
    except Failure as failure:
        yield from (Verdict(test, str(failure)) for test in job.tests)
        return
    for test in job.tests:
        conversation.transcript.clear()
        reason = None
        try:
            suite.tests[test](conversation)
        except Failure as failure:
            reason = str(failure)
        except (LookupError, OSError, TypeError, ValueError):  # An answer of another shape.
            reason = traceback.format_exc()
        exchanges = [_describe(*exchange) for exchange in conversation.transcript[-CALLS_SHOWN:]]
        yield Verdict(test, None if reason is None else "\n".join([reason, *exchanges]))


def _describe(call: Call, received: str) -> str:
    size, end = len(received), CHARACTERS_SHOWN_AT_EACH_END
    if size > 2 * end:
        received = f"{received[:end]}\n(.. shortened for this report ..)\n{received[-end:]}"
    arguments = json.dumps(call.arguments)
    return f"The model called {call.tool} {arguments}, and received {size} characters:\n{received}"


def main() -> None:
    job, *paths = sys.argv[1:]
    installation = Installation(*map(Path, paths))
    isolation.enter([*installation.directories(), Path(__file__).parent, Path(sys.base_prefix)])
    for verdict in run(Job(**json.loads(job)), installation):
        print(json.dumps(asdict(verdict)), flush=True)


if __name__ == "__main__":
    main()
