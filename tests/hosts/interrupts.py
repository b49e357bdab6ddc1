"""Interrupting a host in the middle of a call."""

import signal

from conversation import Conversation
from hosts import Invocation
from isolation import other_processes
from verdicts import expect
from waiting import wait_for

SLEEPER = "sleep 86400"
# The first is a background job, which ignores SIGINT.
ENDLESS_SCRIPT = f"{SLEEPER} & {SLEEPER}; wait"
STOP_SECONDS = 30.0


def expect_nothing_left(conversation: Conversation, endless_call: Invocation) -> None:
    """Ends the conversation. The call must run `ENDLESS_SCRIPT`."""
    call = conversation.begin(endless_call)
    wait_for(lambda: _sleeping() or conversation.has_answered())
    if conversation.has_answered():
        conversation.result(call)
    expect(_sleeping(), f"the script is not running. These are: {other_processes()}")
    conversation.process.send_signal(signal.SIGINT)
    ended = wait_for(lambda: not other_processes(), STOP_SECONDS)
    expect(ended, f"still running: {other_processes()}")


def _sleeping() -> bool:
    return other_processes().count(SLEEPER) == 2
