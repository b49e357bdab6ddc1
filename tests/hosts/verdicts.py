"""How a test fails, and how its end is reported."""

from dataclasses import dataclass


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Verdict:
    test: str
    failure: str | None


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def expect_equal(what: str, found: object, wanted: object) -> None:
    expect(found == wanted, f"{what} is {found!r}, and should be {wanted!r}")
