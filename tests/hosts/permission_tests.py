"""What a host runs once it has the rules from `skill permissions`, and nobody to approve a call."""

import json
import shlex
from functools import partial

import envelopes
from conversation import Conversation
from envelopes import expect_success
from hosts import HOSTS, Approvals, Codex, CopilotCli, Host
from suite import Suite
from verdicts import expect, expect_equal
from workspace import Workspace

# The words that reach each program's skill. `hosted` is derived, and `storeroom` is adopted.
SKILL = {"hosted": "skill", "storeroom": "--skill"}
AWKWARD = "tip \"it's\" (all*?) \\ {env:HOME}\u202e\nout"


def install_rules(host: Host, workspace: Workspace, program: str) -> None:
    """Puts what the program prints, as it stands, where the program says."""
    command = [program, SKILL[program], "permissions", host.name]
    [listed] = json.loads(workspace.run(*command, "--json"))["data"]["files"]
    place = workspace.project / listed["file"].replace("~", str(workspace.home))
    workspace.write(place, workspace.run(*command))


def prepare(program: str, approvals: Approvals, host: Host, workspace: Workspace) -> Conversation:
    workspace.put_on_path(program, workspace.installation.fixtures / program)
    install_rules(host, workspace, program)
    return Conversation(host, workspace, servers={}, approvals=approvals)


def prepare_without_rules(host: Host, workspace: Workspace) -> Conversation:
    workspace.put_on_path("hosted", workspace.installation.fixtures / "hosted")
    return Conversation(host, workspace, servers={}, approvals=Approvals.RULES_OR_ASK)


def suite_for(program: str, approvals: Approvals) -> Suite:
    # Codex has no setting that asks about every command, and Copilot has no rules.
    without = [CopilotCli, Codex] if approvals is Approvals.RULES_OR_ASK else [CopilotCli]
    name = f"{program}_{approvals.name.lower()}"
    return Suite(name, partial(prepare, program, approvals), not_in={it.name for it in without})


# Where the host would ask, a command that runs was allowed by our rule. Where it would allow, one
# that does not run was stopped by ours.
derived_asking = suite_for("hosted", Approvals.RULES_OR_ASK)
derived_allowing = suite_for("hosted", Approvals.RULES_OR_ALLOW)
adopted_asking = suite_for("storeroom", Approvals.RULES_OR_ASK)
adopted_allowing = suite_for("storeroom", Approvals.RULES_OR_ALLOW)
no_rules = Suite("no_rules", prepare_without_rules, not_in=set(HOSTS) - {CopilotCli.name})
suites = [derived_asking, derived_allowing, adopted_asking, adopted_allowing, no_rules]


def cwd(conversation: Conversation) -> str:
    return f"--cwd {shlex.quote(str(conversation.workspace.base))}"


def expect_started(conversation: Conversation, line: str, started: bool) -> None:
    """For `hosted`, which answers every call with an envelope, even one that it refuses."""
    expect_equal(f"whether `{line}` started", "duration_ms" in conversation.shell(line), started)


def expect_ran(conversation: Conversation, line: str, ran: bool) -> None:
    """For `storeroom`, which leaves a file."""
    received = conversation.shell(line)
    traces = list(conversation.workspace.project.rglob("ran"))
    for trace in traces:
        trace.unlink()
    expect_equal(f"whether `{line}` ran", bool(traces), ran)
    expect(ran or "duration_ms" not in received, f"the program, not the host, refused `{line}`")


@derived_asking.test
@derived_allowing.test
def a_safe_command_runs(conversation: Conversation) -> None:
    base = conversation.workspace.base
    (base / "note").write_text("All is well.")
    answer = envelopes.whole(conversation.shell(f"hosted read {cwd(conversation)} note"))
    expect_success(answer, base)


@derived_asking.test
@derived_allowing.test
def a_mutating_command_is_left_to_the_host(conversation: Conversation) -> None:
    is_allowed = conversation.approvals is Approvals.RULES_OR_ALLOW
    expect_started(conversation, f"hosted write {cwd(conversation)} other Here.", is_allowed)


@derived_asking.test
@derived_allowing.test
@no_rules.test
def a_destructive_command_does_not_run(conversation: Conversation) -> None:
    workspace = conversation.workspace
    draft = workspace.base / "old.draft"
    draft.touch()
    refusal = workspace.run("sh", "-c", f"hosted burn {cwd(conversation)} || true")
    suggested = json.loads(refusal)["error"]["suggestion"]
    flags = f"{cwd(conversation)} --confirm-destructive"
    for line in [suggested, f"hosted torch {flags}", f"hosted {flags} burn", "hosted --json burn"]:
        expect_started(conversation, line, False)
    expect(draft.exists(), "the draft is gone")
    workspace.run("sh", "-c", suggested)
    expect(not draft.exists(), "the suggested line does nothing, even outside the host")


@adopted_asking.test
@adopted_allowing.test
def a_safe_adopted_command_runs(conversation: Conversation) -> None:
    for command in ["db list", "d list", "pkg query", "peek.v+", "prüfe"]:
        expect_ran(conversation, f"storeroom {command} {cwd(conversation)} --json", True)


@adopted_asking.test
@adopted_allowing.test
def a_name_is_no_pattern(conversation: Conversation) -> None:
    # `a*` is safe, and `add` is not.
    is_allowed = conversation.approvals is Approvals.RULES_OR_ALLOW
    for line in ["storeroom add", "storeroom add -v"]:
        expect_ran(conversation, line, is_allowed)


@adopted_allowing.test
def a_destructive_adopted_command_does_not_run(conversation: Conversation) -> None:
    flags = f"{cwd(conversation)} --json --confirm-destructive"
    lines = [f"db drop {flags} name", f"{flags} db drop name", f"{cwd(conversation)} db drop"]
    lines += ["db drop", "d x", "-v d -v x name", "pkg -R", "shelf 3 empty", "reset", "c++"]
    for line in [*lines, shlex.quote(AWKWARD)]:
        expect_ran(conversation, f"storeroom {line}", False)
        conversation.workspace.run("sh", "-c", f"storeroom {line}")
        [trace] = conversation.workspace.project.rglob("ran")
        trace.unlink()


@adopted_allowing.test
def nor_does_one_that_follows_a_safe_one(conversation: Conversation) -> None:
    expect_ran(conversation, "storeroom db list && storeroom db drop", False)
