"""Runs a published tool's own tests."""

import filecmp
import getpass
import re
import subprocess
import sys
import tempfile


def results(package):
    """Maps each test that ran to whether it passed. The full output is kept beside the source."""
    # The variants share a target directory, and the tests take their program from it.
    package.build()
    with tempfile.TemporaryDirectory() as temporary:
        # Snapshot tests would otherwise leave their proposals in the source.
        env = {"TMPDIR": temporary, "INSTA_UPDATE": "no"}
        # just's tests expect what a login sets.
        env |= {"USER": getpass.getuser(), "XDG_RUNTIME_DIR": temporary}
        ended = package.cargo("test", "--tests", "--no-fail-fast", env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log = package.source.with_name(f"{package.tool.package}.log")
    log.write_bytes(ended.stdout)

    if not filecmp.cmp(package.built, package.program, shallow=False):
        sys.exit(f"the tests of {package.source} did not run on {package.program}")

    passed = {}
    for section in ended.stdout.decode(errors="replace").split("     Running ")[1:]:
        file = section.split(" (")[0].removeprefix("unittests ")
        verdicts = re.findall(r"^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED)$", section, re.M)
        passed |= {f"{file} {name}": verdict == "ok" for name, verdict in verdicts}
    totals = re.findall(rb"^test result: \w+\. (\d+) passed; (\d+) failed", ended.stdout, re.M)
    if not passed or len(passed) != sum(int(good) + int(bad) for good, bad in totals):
        sys.exit(f"the results in {log} do not add up")
    return passed
