"""Waiting for a condition."""

import time
from collections.abc import Callable

PATIENCE_SECONDS = 120.0  # Only a failing test waits so long.
POLL_SECONDS = 0.01


def wait_for(condition: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> bool:
    """Whether the condition came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
