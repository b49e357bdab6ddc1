"""A running host, driven from the model's side: each method makes a call and returns its result."""

import subprocess
from itertools import count

import envelopes
from hosts import HOSTS, Approvals, Host, Invocation, Servers
from model import Model, Turn
from protocols import Call, Json
from verdicts import Failure
from waiting import wait_for
from workspace import Workspace

SERVER_START_SECONDS = 30.0
OUTPUT_SHOWN = 4000


class Conversation:
    def __init__(
        self,
        host: Host,
        workspace: Workspace,
        servers: Servers,
        approvals: Approvals = Approvals.NONE_NEEDED,
    ) -> None:
        """Configures the host, which starts at the first call."""
        self.host = host
        self.workspace = workspace
        self.approvals = approvals
        self.transcript: list[tuple[Call, str]] = []
        self._model = Model(host.protocol)
        self._log = workspace.root / "host.log"
        self._call_numbers = count()
        self._process: subprocess.Popen[bytes] | None = None
        self._turn: Turn | None = None
        self._offered: set[str] = set()
        # All of them, so that a wrong setup line cannot reach a copy that is not the test's.
        for each in HOSTS.values():
            workspace.put_on_path(each.name, workspace.installation.modules / each.program)
        host.configure(workspace, self._model.url, servers)
        host.configure_approvals(workspace, approvals)

    @property
    def process(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    [self.workspace.bin / self.host.name, *self.host.arguments(self.approvals)],
                    cwd=self.workspace.project,
                    env=self.workspace.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
        return self._process

    @property
    def request(self) -> Json:
        """The host's latest request to the model."""
        return self._current_turn().request

    def shell(self, line: str) -> str:
        return self.call(self.host.shell(line))

    def mcp(self, tool: str, **arguments: object) -> str:
        self.await_tools({self.host.mcp_name("hosted", tool)})
        return self.call(self.host.mcp("hosted", tool, arguments))

    def mcp_result(self, tool: str, **arguments: object) -> Json:
        return envelopes.whole(self.mcp(tool, **arguments), self.host.copies_of_result)

    def mcp_failure(self, tool: str, **arguments: object) -> Json:
        return envelopes.whole(self.mcp(tool, **arguments), self.host.copies_of_failure)

    def await_tools(self, tools: set[str]) -> None:
        """Some hosts hide tools until they are searched for, or begin before a server is ready."""

        def found() -> bool:
            if not tools <= self._offered:
                result = self.call(self.host.search(tools))
                self._offered = self.host.offered(self.request, result)
            return tools <= self._offered

        if not wait_for(found, SERVER_START_SECONDS):
            raise Failure(f"{sorted(tools - self._offered)} are not among {sorted(self._offered)}")

    def call(self, invocation: Invocation) -> str:
        return self.result(self.begin(invocation))

    def begin(self, invocation: Invocation) -> Call:
        """Makes a call, and does not wait for its result."""
        call = Call(f"call_{next(self._call_numbers):04}", *invocation)
        self._current_turn().reply.put(call)
        self._turn = None
        return call

    def has_answered(self) -> bool:
        """Whether the host has made its next request, or never will."""
        return not self._model.turns.empty() or self.process.poll() is not None

    def result(self, call: Call) -> str:
        result = self.host.protocol.result(self.request, call)
        if result is None:
            raise Failure(f"the host's next request has no result for {call}")
        self.transcript.append((call, result))
        return result

    def _current_turn(self) -> Turn:
        if self._turn is None:
            if not wait_for(self.has_answered):
                self.process.kill()  # So that the remaining tests do not each wait for it.
                raise Failure(f"the host is silent:\n{self._output()}")
            if self._model.turns.empty():
                raise Failure(f"the host exited with {self.process.poll()}:\n{self._output()}")
            self._turn = self._model.turns.get()
        return self._turn

    def _output(self) -> str:
        return self._log.read_text(errors="replace")[-OUTPUT_SHOWN:]
