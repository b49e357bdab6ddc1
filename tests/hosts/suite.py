"""Tests that share one run of a host, since starting it is what takes the time."""

from collections.abc import Callable
from dataclasses import dataclass, field

from conversation import Conversation
from hosts import Host
from workspace import Workspace

Test = Callable[[Conversation], None]


@dataclass
class Suite:
    """Its tests run in the order of their definition, and each can also run alone."""

    name: str
    prepare: Callable[[Host, Workspace], Conversation]
    tests: dict[str, Test] = field(default_factory=dict)
    exempt: set[tuple[str, str]] = field(default_factory=set)  # A host, and a test.
    not_in: set[str] = field(default_factory=set)  # The hosts in which none of them runs.

    def test(self, test: Test) -> Test:
        self.tests[test.__name__] = test
        return test

    def test_except_in(self, host: type[Host]) -> Callable[[Test], Test]:
        def register(test: Test) -> Test:
            self.exempt.add((host.name, test.__name__))
            return self.test(test)

        return register

    def tests_for(self, host: str) -> list[str]:
        if host in self.not_in:
            return []
        return [test for test in self.tests if (host, test) not in self.exempt]
