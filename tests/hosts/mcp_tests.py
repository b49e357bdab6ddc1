"""What a model receives when it calls the program's MCP server."""

import json
import re
from pathlib import Path

import envelopes
from conversation import Conversation
from envelopes import expect_cut_by_us, expect_entries, expect_failure, expect_success
from fixtures import FIXTURES
from hosts import ClaudeCode, GeminiCli, Host, Servers
from interrupts import ENDLESS_SCRIPT, expect_nothing_left
from protocols import strings
from suite import Suite
from verdicts import expect, expect_equal
from workspace import Workspace

# How many entries of each filler come to about 200 kB, more than any host shows.
OVERSIZE = {"short": 7000, "prose": 250, "quotes": 1600, "japanese": 560}
LONG_ID = "1234567890123456789"


def servers(workspace: Workspace) -> Servers:
    fixtures = workspace.installation.fixtures
    return {name: [str(fixtures / name), word] for name, word in FIXTURES.items()}


def prepare(host: Host, workspace: Workspace) -> Conversation:
    return Conversation(host, workspace, servers(workspace))


suite = Suite("mcp", prepare)


def tools_of(workspace: Workspace, server: list[str]) -> list[str]:
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    stdin = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    listing = json.loads(workspace.run(*server, stdin=stdin).splitlines()[-1])
    return [tool["name"] for tool in listing["result"]["tools"]]


@suite.test
def every_tool_is_offered(conversation: Conversation) -> None:
    for name, server in servers(conversation.workspace).items():
        tools = tools_of(conversation.workspace, server)
        expect(tools, f"{name} has no tools")
        conversation.await_tools({conversation.host.mcp_name(name, tool) for tool in tools})


@suite.test
def a_result_arrives(conversation: Conversation) -> None:
    base = conversation.workspace.base
    (base / "note").write_text("All is well.")
    answer = conversation.mcp_result("read", path="note", cwd=str(base))
    expect_success(answer, base)
    expect_equal("data", answer["data"], {"text": "All is well.", "path": str(base / "note")})


@suite.test
def a_failure_arrives(conversation: Conversation) -> None:
    base = conversation.workspace.base
    answer = conversation.mcp_failure("read", path="missing", cwd=str(base))
    expect_failure(answer, "NO_SUCH_NOTE", 5, base)


@suite.test
def a_long_id_arrives_exactly_and_can_be_sent_back(conversation: Conversation) -> None:
    cwd = str(conversation.workspace.base)
    expect_equal("data", conversation.mcp_result("ticket", cwd=cwd)["data"], {"id": LONG_ID})
    other = "9876543210987654321"
    expect_equal("data", conversation.mcp_result("ticket", id=other, cwd=cwd)["data"], {"id": other})


# Gemini is told that the argument is a string, and refuses a number by itself.
@suite.test_except_in(GeminiCli)
def a_long_id_is_not_taken_as_a_number(conversation: Conversation) -> None:
    answer = conversation.mcp_failure("ticket", id=int(LONG_ID), cwd=str(conversation.workspace.base))
    expect_failure(answer, "ARG_ERROR", 2)


@suite.test
def a_page_has_a_cursor_that_works(conversation: Conversation) -> None:
    base = conversation.workspace.base
    page = conversation.mcp_result("list", count=5, limit=3, cwd=str(base))
    expect_success(page, base)
    expect_equal("the first page's length", expect_entries(page), 3)
    rest = conversation.mcp_result("list", count=5, cursor=envelopes.cursor(page), cwd=str(base))
    expect_equal("the last page's length", expect_entries(rest, first=3), 2)


@suite.test
def a_full_page_is_whole(conversation: Conversation) -> None:
    base = conversation.workspace.base
    for filler, count in OVERSIZE.items():
        ledger = {"count": count, "filler": filler, "cwd": str(base)}
        page = conversation.mcp_result("list", **ledger, limit=count)
        expect_success(page, base)
        cursor = envelopes.cursor(page)
        following = conversation.mcp_result("list", **ledger, limit=1, cursor=cursor)
        expect_entries(following, first=expect_entries(page))


@suite.test
def an_oversize_result_is_cut_by_us(conversation: Conversation) -> None:
    base = conversation.workspace.base
    for filler, count in OVERSIZE.items():
        answer = conversation.mcp_result("dump", count=count, filler=filler, cwd=str(base))
        expect_success(answer, base)
        expect_cut_by_us(answer, count)


@suite.test
def an_oversize_failure_is_cut_by_us(conversation: Conversation) -> None:
    base = conversation.workspace.base
    for filler, count in OVERSIZE.items():
        ledger = {"count": count, "filler": filler, "cwd": str(base)}
        answer = conversation.mcp_failure("dump", **ledger, fail=True)
        expect_failure(answer, "UNBALANCED", 6, base)
        expect_cut_by_us(answer, count)


@suite.test
def an_oversize_refusal_is_cut_by_us(conversation: Conversation) -> None:
    base = conversation.workspace.base
    answer = conversation.mcp_failure("purge", count=OVERSIZE["prose"], cwd=str(base))
    expect_failure(answer, "CONFIRMATION_REQUIRED", 2, base)
    expect_cut_by_us(answer, OVERSIZE["prose"])
    expect(answer["meta"].get("preview_token"), "the cut answer has no token")


@suite.test
def a_confirmation_holds_only_for_its_preview(conversation: Conversation) -> None:
    base = conversation.workspace.base
    old, new = base / "old.draft", base / "new.draft"
    old.touch()
    preview = conversation.mcp_result("burn", dry_run=True, cwd=str(base))
    expect_equal("the preview", preview["data"], [str(old)])
    confirmed = {"confirm_destructive": True, "cwd": str(base)}
    expect_failure(conversation.mcp_failure("burn", **confirmed), "CONFIRMATION_REQUIRED", 2, base)

    new.touch()
    token = preview["meta"]["preview_token"]
    changed = conversation.mcp_failure("burn", **confirmed, preview_token=token)
    expect_failure(changed, "PREVIEW_CHANGED", 6, base)
    expect_equal("the new preview", sorted(changed["data"]), [str(new), str(old)])
    expect_equal("the drafts", sorted(base.glob("*.draft")), [new, old])

    token = changed["meta"]["preview_token"]
    expect_success(conversation.mcp_result("burn", **confirmed, preview_token=token), base)
    expect_equal("the drafts", list(base.glob("*.draft")), [])


def add_worktree(conversation: Conversation) -> Path:
    """The server is running by now, and must still learn of it."""
    workspace = conversation.workspace
    if isinstance(conversation.host, ClaudeCode):
        conversation.await_tools({"EnterWorktree"})
        conversation.call(("EnterWorktree", {"name": "second"}))
        return Path(conversation.shell("pwd").strip())
    worktree = workspace.root / "second"
    workspace.run("git", "worktree", "add", "-b", "repairs", str(worktree))
    return worktree


@suite.test
def a_forgotten_cwd_changes_nothing_and_the_retry_works(conversation: Conversation) -> None:
    workspace = conversation.workspace
    first = conversation.mcp_result("dump", count=1, cwd=str(workspace.project))
    expect_success(first, workspace.project)
    worktree = add_worktree(conversation)
    expect(worktree != workspace.project, "the host did not enter a worktree")

    received = conversation.mcp("write", path="written", text="Here.")
    if conversation.host.checks_schema:
        expect("required property 'cwd'" in received, "the host's refusal does not name cwd")
    else:
        forgotten = envelopes.whole(received, conversation.host.copies_of_failure)
        expect_failure(forgotten, "CWD_REQUIRED", 2)

    refusal = conversation.mcp_failure("write", path="written", text="Here.", cwd=".")
    expect_equal("what was written", list(workspace.root.rglob("written")), [])
    expect_failure(refusal, "CWD_REQUIRED", 2)
    error = "\n".join(strings(refusal["error"]))
    for checkout in (workspace.project, worktree):
        branch = workspace.run("git", "-C", str(checkout), "branch", "--show-current").strip()
        for name in (str(checkout), branch):
            # One checkout's path may be the start of the other's.
            expect(re.search(rf"{re.escape(name)}(?![\w/])", error), f"the error lacks {name}")
    expect_failure(conversation.mcp_failure("dump", count=1, cwd="."), "CWD_REQUIRED", 2)

    retry = conversation.mcp_result("write", path="written", text="Here.", cwd=str(worktree))
    expect_success(retry, worktree)
    expect_equal("what was written", list(workspace.root.rglob("written")), [worktree / "written"])


@suite.test
def an_interrupt_leaves_nothing_running(conversation: Conversation) -> None:
    host = conversation.host
    arguments = {"script": ENDLESS_SCRIPT, "cwd": str(conversation.workspace.base)}
    conversation.await_tools({host.mcp_name("hosted", "shell")})
    expect_nothing_left(conversation, host.mcp("hosted", "shell", arguments))
