"""Finding envelopes in what a model received, which hosts wrap, repeat and cut."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from protocols import Json
from verdicts import Failure, expect, expect_equal

KEYS = {"ok", "data", "error", "warnings", "meta"}


def whole(received: str, most_copies: int = 1) -> Json:
    """The envelope, which must be there as whole JSON, with no cut copy beside it."""
    found = list(_envelopes(received))
    expect(found, "the model received no whole envelope")
    expect(len(found) <= most_copies, f"the model received the envelope {len(found)} times")
    expect(received.count("duration_ms") == len(found), "the host cut a copy of the envelope")
    expect(all(copy == found[0] for copy in found), "the copies of the envelope differ")
    return found[0]


def remains(received: str) -> Json:
    """The keys that say how a call ended, from an envelope whose `data` may have been cut."""
    envelope = {}
    for key in ("ok", "error", "meta"):
        start = received.find(f'"{key}":')
        expect(start >= 0, f"the model did not receive `{key}`")
        try:
            envelope[key], _ = json.JSONDecoder().raw_decode(received, start + len(f'"{key}":'))
        except json.JSONDecodeError:
            raise Failure(f"the model received only part of `{key}`") from None
    return envelope


def expect_success(envelope: Json, base: Path) -> None:
    expect_equal("error", envelope["error"], None)
    expect_equal("ok", envelope["ok"], True)
    expect_equal("meta.exit_code", envelope["meta"]["exit_code"], 0)
    expect_equal("meta.cwd", envelope["meta"].get("cwd"), str(base))


def expect_failure(envelope: Json, code: str, exit_code: int, base: Path | None = None) -> None:
    expect_equal("ok", envelope["ok"], False)
    expect_equal("error.code", envelope["error"]["code"], code)
    expect_equal("meta.exit_code", envelope["meta"]["exit_code"], exit_code)
    if base:
        expect_equal("meta.cwd", envelope["meta"].get("cwd"), str(base))


def expect_entries(envelope: Json, first: int = 0) -> int:
    """Returns their number. A cut from one string into another leaves valid JSON, but a gap."""
    entries = envelope["data"]
    expect(entries, "there are no entries")
    for number, entry in enumerate(entries, first):
        expect_equal("an entry", entry, {"text": entries[0]["text"], "number": number})
    return len(entries)


def expect_cut_by_us(envelope: Json, total: int) -> None:
    expect_equal("meta.truncated", envelope["meta"].get("truncated"), True)
    expect(expect_entries(envelope) < total, "no entry was left out")
    saved = json.loads(Path(envelope["meta"]["full_output"]).read_bytes())
    expect_equal("the number of entries in meta.full_output", expect_entries(saved), total)


def cursor(envelope: Json) -> str:
    token = envelope["meta"].get("pagination", {}).get("next_cursor")
    expect(token, "there is no cursor")
    return str(token)


def _envelopes(value: object) -> Iterator[Json]:
    if isinstance(value, dict) and value.keys() == KEYS:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _envelopes(inner)
    elif isinstance(value, str):
        for inner in _objects(value):
            yield from _envelopes(inner)


def _objects(text: str) -> Iterator[Json]:
    """The outermost JSON objects in a text."""
    end = 0
    for brace in re.finditer("{", text):
        if brace.start() >= end:
            try:
                found, end = json.JSONDecoder().raw_decode(text, brace.start())
            except json.JSONDecodeError:
                continue
            yield found
