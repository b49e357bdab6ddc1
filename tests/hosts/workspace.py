"""The directories and the environment of one run of a host."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from verdicts import Failure
from waiting import PATIENCE_SECONDS


@dataclass(frozen=True)
class Installation:
    modules: Path  # The node_modules that has the hosts.
    node: Path
    fixtures: Path

    def directories(self) -> list[Path]:
        return [self.modules, self.node.parent.parent, self.fixtures]


class Workspace:
    """A fresh home, and a git repository to start the host in."""

    def __init__(self, root: Path, installation: Installation) -> None:
        self.root = root
        self.installation = installation
        self.home = root / "home"
        self.project = root / "project"
        self.bin = root / "bin"
        # Not where the host starts, so that an answer which names it shows that `cwd` arrived.
        self.base = self.project / "annex"
        temporary = root / "tmp"
        for directory in (self.home, self.project, self.base, self.bin, temporary):
            directory.mkdir(parents=True)
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "PATH": f"{self.bin}:{os.defpath}",
            "SHELL": _find("bash"),
            "LANG": "C.UTF-8",
        }
        self.put_on_path("node", installation.node)
        self.put_on_path("git", Path(_find("git")))
        self.write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        self.run("git", "init", "--initial-branch", "trunk")
        self.run("git", "commit", "--allow-empty", "--message", "Begin")

    def put_on_path(self, name: str, program: Path) -> None:
        # With a broken link, the search would go on to a copy that is not the test's.
        if not os.access(program, os.X_OK):
            raise Failure(f"{program} is not installed")
        (self.bin / name).symlink_to(program)

    def run(self, *command: str, stdin: str = "") -> str:
        """Runs a command in the project, and returns its stdout."""
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if done.returncode:
            raise Failure(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    @staticmethod
    def write(path: Path, content: object) -> None:
        """Writes a string as it is, and anything else as JSON."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def _find(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise Failure(f"{program} is not on the PATH")
    return path
