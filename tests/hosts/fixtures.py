"""The test programs that the hosts call."""

import json
import subprocess
from pathlib import Path

# The word that starts each one's MCP server. Only `hosted` is called: the others are there for
# their awkward names and schemas.
FIXTURES = {"hosted": "mcp", "served": "mcp", "offered": "mcp", "adopted": "--mcp"}


def build_fixtures() -> Path:
    """Returns their directory. It builds as the other tests do, so it reuses all of their build."""
    command = ["cargo", "test", "--locked", "--workspace", "--test=all", "--no-run"]
    command += ["--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(done.returncode)
    built = (json.loads(line).get("executable") for line in done.stdout.splitlines())
    return next(path for path in map(Path, filter(None, built)) if path.name in FIXTURES).parent
