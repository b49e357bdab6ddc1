"""What a model receives when it runs the program in its host's shell."""

import shlex

import envelopes
from conversation import Conversation
from envelopes import expect_entries, expect_failure, expect_success
from hosts import Host, Opencode
from interrupts import ENDLESS_SCRIPT, expect_nothing_left
from protocols import Json, strings
from suite import Suite
from verdicts import expect, expect_equal
from workspace import Workspace

LONG = 200  # Entries: 160 kB, and half of that in a page. No host shows either whole.


def prepare(host: Host, workspace: Workspace) -> Conversation:
    workspace.put_on_path("hosted", workspace.installation.fixtures / "hosted")
    workspace.run("hosted", "skill", "install")
    return Conversation(host, workspace, servers={})


suite = Suite("shell", prepare)


def line(conversation: Conversation, arguments: str) -> str:
    return f"hosted {arguments} --cwd {shlex.quote(str(conversation.workspace.base))}"


def run(conversation: Conversation, arguments: str) -> str:
    return conversation.shell(line(conversation, arguments))


def run_long(conversation: Conversation, arguments: str) -> Json:
    received = run(conversation, arguments)
    # opencode shows none of a line that is too long, and at times loses its start from the copy
    # that it saves. So the model has to ask again with a cap, as the skill tells it to.
    if isinstance(conversation.host, Opencode) and "Full output saved to" in received:
        received = run(conversation, f"{arguments} --max-output 20000")
    return envelopes.remains(received)


@suite.test
def the_skill_is_offered(conversation: Conversation) -> None:
    # There is no server, and no call yet, so only the list of skills can name the program.
    offered = [text for text in strings(conversation.request) if "hosted" in text]
    expect(offered, "the first request does not name the skill")
    conversation.call(conversation.host.load_skill("hosted"))
    loaded = any("Trim the wick first." in text for text in strings(conversation.request))
    expect(loaded, "the model did not receive the skill's notes")


@suite.test
def a_result_arrives(conversation: Conversation) -> None:
    note = conversation.workspace.base / "note"
    note.write_text("All is well.")
    answer = envelopes.whole(run(conversation, "read note"))
    expect_success(answer, conversation.workspace.base)
    expect_equal("data", answer["data"], {"text": "All is well.", "path": str(note)})


@suite.test
def a_failure_arrives(conversation: Conversation) -> None:
    answer = envelopes.whole(run(conversation, "read missing"))
    expect_failure(answer, "NO_SUCH_NOTE", 5, conversation.workspace.base)


@suite.test
def a_page_has_a_cursor_that_works(conversation: Conversation) -> None:
    page = envelopes.whole(run(conversation, "list 5 --limit 3"))
    expect_success(page, conversation.workspace.base)
    expect_equal("the first page's length", expect_entries(page), 3)
    rest = envelopes.whole(run(conversation, f"list 5 --cursor {envelopes.cursor(page)}"))
    expect_equal("the last page's length", expect_entries(rest, first=3), 2)


@suite.test
def a_capped_answer_is_whole(conversation: Conversation) -> None:
    answer = envelopes.whole(run(conversation, f"dump {LONG} --max-output 8000"))
    expect_success(answer, conversation.workspace.base)
    expect_equal("meta.truncated", answer["meta"].get("truncated"), True)
    expect_entries(answer)


@suite.test
def a_long_result_keeps_its_outcome(conversation: Conversation) -> None:
    answer = run_long(conversation, f"dump {LONG}")
    expect_success(answer, conversation.workspace.base)


@suite.test
def a_long_refusal_keeps_its_error(conversation: Conversation) -> None:
    answer = run_long(conversation, f"purge {LONG}")
    expect_failure(answer, "CONFIRMATION_REQUIRED", 2, conversation.workspace.base)


@suite.test
def a_confirmation_names_the_command_first(conversation: Conversation) -> None:
    base = conversation.workspace.base
    (base / "old.draft").touch()
    flags = f"--cwd {shlex.quote(str(base))} --confirm-destructive"
    # This is refused only if the program knows the host by its variables.
    refusal = envelopes.whole(conversation.shell(f"hosted {flags} burn"))
    expect_failure(refusal, "ARG_ERROR", 2)
    expect_equal("the suggestion", refusal["error"]["suggestion"], f"hosted burn {flags}")

    preview = envelopes.whole(run(conversation, "burn"))
    expect_failure(preview, "CONFIRMATION_REQUIRED", 2, base)
    done = envelopes.whole(conversation.shell(preview["error"]["suggestion"]))
    expect_success(done, base)
    expect_equal("what was removed", done["data"], [str(base / "old.draft")])


@suite.test
def a_long_page_keeps_its_cursor(conversation: Conversation) -> None:
    page = run_long(conversation, f"list {LONG}")
    expect_success(page, conversation.workspace.base)
    following = run(conversation, f"list {LONG} --limit 1 --cursor {envelopes.cursor(page)}")
    expect_entries(envelopes.whole(following), first=page["meta"]["pagination"]["returned"])


@suite.test
def a_long_page_keeps_its_cursor_without_asking_again(conversation: Conversation) -> None:
    # Some hosts show the start of the answer, and others only the short line that follows it.
    received = run(conversation, f"list {LONG}").replace('"', "").replace(" ", "")
    for fact in ("ok:true", f"cwd:{conversation.workspace.base}", "next_cursor:c"):
        expect(fact in received, f"the model did not receive {fact}")


# opencode exits without a signal to its shell's command, whatever that command is.
@suite.test_except_in(Opencode)
def an_interrupt_leaves_nothing_running(conversation: Conversation) -> None:
    endless = line(conversation, f"shell {shlex.quote(ENDLESS_SCRIPT)}")
    expect_nothing_left(conversation, conversation.host.shell(endless))
