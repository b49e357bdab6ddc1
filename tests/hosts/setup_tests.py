"""The server that a host has after `sh` ran what `mcp --setup` printed."""

import shutil
from pathlib import Path

from conversation import Conversation
from envelopes import expect_cut_by_us, expect_failure, expect_success
from hosts import Host
from suite import Suite
from verdicts import expect, expect_equal
from workspace import Workspace

SECRET = "made-up-secret-value"
AWKWARD_NAME = "the keeper's things"


def allowed(workspace: Workspace) -> Path:
    return workspace.project / AWKWARD_NAME


def files(workspace: Workspace) -> dict[Path, bytes]:
    paths = workspace.root.rglob("*")
    return {path: path.read_bytes() for path in paths if path.is_file() and not path.is_symlink()}


def prepare(host: Host, workspace: Workspace) -> Conversation:
    conversation = Conversation(host, workspace, servers={})
    workspace.environment["HOSTED_TOKEN"] = SECRET
    workspace.environment["HOSTED_AUTHOR"] = "the keeper"
    # A copy, since the program would follow a link. It is started by a relative path.
    allowed(workspace).mkdir()
    shutil.copy(workspace.installation.fixtures / "hosted", allowed(workspace))
    # If `3000` is printed as a word of its own, opencode stores a number, and then cannot start.
    options = ["--allow", str(allowed(workspace)), "--max-output", "3000"]

    before = files(workspace)
    script = workspace.run(f"{AWKWARD_NAME}/hosted", "mcp", "--setup", host.name, *options)
    expect(files(workspace) == before, "`mcp --setup` changed a file")
    expect(SECRET not in script, f"`mcp --setup` printed the secret:\n{script}")
    workspace.run("sh", "-e", "-c", script)
    return conversation


suite = Suite("setup", prepare)


@suite.test
def the_server_works(conversation: Conversation) -> None:
    base = allowed(conversation.workspace)
    expect_success(conversation.mcp_result("dump", count=1, cwd=str(base)), base)


@suite.test
def the_server_has_the_options(conversation: Conversation) -> None:
    workspace = conversation.workspace
    outside = conversation.mcp_failure("dump", count=1, cwd=str(workspace.base))
    expect_failure(outside, "ARG_ERROR", 2)
    # 5 kB is too little for any host's own cap to explain the cut.
    expect_cut_by_us(conversation.mcp_result("dump", count=6, cwd=str(allowed(workspace))), 6)


@suite.test
def the_server_has_the_secret(conversation: Conversation) -> None:
    base = allowed(conversation.workspace)
    (base / "token").write_text(SECRET)
    answer = conversation.mcp_result("login", expected="token", cwd=str(base))
    expect_equal("the token", answer["data"], {"value": "right"})


@suite.test
def the_server_has_a_variable_that_is_set_and_no_other(conversation: Conversation) -> None:
    answer = conversation.mcp_result("sign", cwd=str(allowed(conversation.workspace)))
    expect_equal("the signature", answer["data"], {"value": "the keeper in black"})
