"""The five hosts: how each is set up to run offline, and how its model calls a tool."""

import json
import platform
from abc import ABC, abstractmethod
from enum import Enum, auto
from uuid import uuid4

from protocols import AnthropicMessages, GeminiContent, Json, OpenAiChat, OpenAiResponses, Protocol
from workspace import Workspace

Servers = dict[str, list[str]]  # The command line of each MCP server, by name.
Invocation = tuple[str, Json | str]  # One of the host's tools, and its arguments.

PLATFORM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"
MADE_UP_KEY = "made-up"
PROMPT = "Begin."


class Approvals(Enum):
    """What becomes of a call. Nobody answers a question, so a call that needs one does not run."""

    NONE_NEEDED = auto()
    RULES_OR_ALLOW = auto()  # A shell command runs unless a rule asks about it.
    RULES_OR_ASK = auto()  # It runs only if a rule allows it.


class Host(ABC):
    """Settings are the host's defaults, apart from the model, telemetry, updates and approvals."""

    name: str
    program: str  # In node_modules. Where the usual one needs an install script, the native one.
    protocol: Protocol
    shell_tool: str
    mcp_prefix: str  # What comes before a tool's name, with `{}` for its server's.
    copies_of_result = 1  # How often it shows an MCP answer whose two forms are alike.
    copies_of_failure = 1
    checks_schema = False  # It refuses a call that lacks a required argument by itself.

    @abstractmethod
    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        """Writes the host's settings, and adds its variables to the environment."""

    def configure_approvals(self, workspace: Workspace, approvals: Approvals) -> None:
        """For a host whose arguments cannot say it all."""

    @abstractmethod
    def arguments(self, approvals: Approvals) -> list[str]:
        """The arguments that start a conversation without a terminal."""

    def shell(self, line: str) -> Invocation:
        return self.shell_tool, {"command": line, "description": "Run a command"}

    def mcp(self, server: str, tool: str, arguments: Json) -> Invocation:
        return self.mcp_name(server, tool), arguments

    def mcp_name(self, server: str, tool: str) -> str:
        return self.mcp_prefix.format(server) + tool

    def search(self, tools: set[str]) -> Invocation:
        """A call that loads these tools. Where all are always loaded, any call will do."""
        return self.shell(f"true {uuid4()}")  # Gemini stops a model that repeats itself.

    def offered(self, request: Json, search_result: str) -> set[str]:
        """The tools that the model knows of after a search."""
        return set(self.protocol.tools(request))

    def load_skill(self, name: str) -> Invocation:
        return "skill", {"name": name}


class ClaudeCode(Host):
    name = "claude"
    program = f"@anthropic-ai/claude-code-{PLATFORM}/claude"
    protocol = AnthropicMessages()
    shell_tool = "Bash"
    mcp_prefix = "mcp__{}__"

    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        settings = {"hasCompletedOnboarding": True, "mcpServers": _usual_block(servers)}
        workspace.write(workspace.home / ".claude.json", settings)
        workspace.environment |= {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": MADE_UP_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def arguments(self, approvals: Approvals) -> list[str]:
        asking = ["--print", PROMPT, "--permission-mode", "default"]
        if approvals is Approvals.RULES_OR_ASK:
            return asking
        return [*asking, "--allowedTools", "Bash,Skill,EnterWorktree,mcp__hosted"]

    def search(self, tools: set[str]) -> Invocation:
        return "ToolSearch", {"query": f"select:{','.join(sorted(tools))}"}

    def load_skill(self, name: str) -> Invocation:
        return "Skill", {"skill": name}


class Codex(Host):
    """Its default model has one tool, which runs a script. The script calls the other tools."""

    name = "codex"
    program = "@openai/codex/bin/codex.js"
    protocol = OpenAiResponses()
    shell_tool = "exec_command"
    mcp_prefix = "mcp__{}__"
    # The script prints the whole result, text and structure, which is the most that a model can do.
    copies_of_result = 2
    copies_of_failure = 2

    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        settings: Json = {
            "model_provider": "mock",
            "model_providers.mock.name": "mock",
            "model_providers.mock.base_url": f"{model_url}/v1",
            "model_providers.mock.env_key": "MOCK_API_KEY",
            "model_providers.mock.wire_api": "responses",
            "allow_login_shell": False,  # The system's profile may replace PATH.
            "analytics.enabled": False,
            "check_for_update_on_startup": False,
            "features.apps": False,
            "features.plugins": False,
            "feedback.enabled": False,
            "otel.metrics_exporter": "none",
            "web_search": "disabled",
        }
        for name, (program, *arguments) in servers.items():
            settings[f"mcp_servers.{name}.command"] = program
            settings[f"mcp_servers.{name}.args"] = arguments
            settings[f"mcp_servers.{name}.default_tools_approval_mode"] = "approve"
        toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        workspace.write(workspace.home / ".codex/config.toml", toml)
        workspace.environment["MOCK_API_KEY"] = MADE_UP_KEY

    def arguments(self, approvals: Approvals) -> list[str]:
        return ["exec", "--sandbox", "workspace-write", PROMPT]

    def shell(self, line: str) -> Invocation:
        return self.script(f"(await tools.{self.shell_tool}({json.dumps({'cmd': line})})).output")

    def mcp(self, server: str, tool: str, arguments: Json) -> Invocation:
        return self.script(f"await tools.{self.mcp_name(server, tool)}({json.dumps(arguments)})")

    def mcp_name(self, server: str, tool: str) -> str:
        return super().mcp_name(server, tool).replace("-", "_")

    def search(self, tools: set[str]) -> Invocation:
        return self.script("ALL_TOOLS.map(tool => tool.name).join(' ')")

    def offered(self, request: Json, search_result: str) -> set[str]:
        return set(search_result.split())

    def load_skill(self, name: str) -> Invocation:
        return self.shell(f"cat .agents/skills/{name}/SKILL.md")

    @staticmethod
    def script(printed: str) -> Invocation:
        return "functions.exec", f"text({printed})"


class GeminiCli(Host):
    name = "gemini"
    program = "@google/gemini-cli/bundle/gemini.js"
    protocol = GeminiContent()
    shell_tool = "run_shell_command"
    mcp_prefix = "mcp_{}_"
    checks_schema = True
    copies_of_failure = 2

    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "mcpServers": _usual_block(servers),
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
        }
        workspace.write(workspace.home / ".gemini/settings.json", settings)
        workspace.environment |= {
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_API_KEY": MADE_UP_KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def arguments(self, approvals: Approvals) -> list[str]:
        # Without a model's name, it would first ask the model which one to use.
        asking = ["--model", "gemini-2.5-pro", "--prompt", PROMPT]
        return asking if approvals is Approvals.RULES_OR_ASK else ["--yolo", *asking]

    def load_skill(self, name: str) -> Invocation:
        return "activate_skill", {"name": name}


class Opencode(Host):
    name = "opencode"
    program = f"opencode-{PLATFORM}/bin/opencode"
    protocol = OpenAiChat()
    shell_tool = "bash"
    mcp_prefix = "{}_"
    settings_file = ".config/opencode/opencode.json"

    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model_url}/v1", "apiKey": MADE_UP_KEY},
            "models": {"mock": {}},
        }
        settings = {
            "autoupdate": False,
            "enabled_providers": ["mock"],
            "experimental": {"continue_loop_on_deny": True},  # Or it exits at the first refusal.
            "mcp": {name: {"type": "local", "command": line} for name, line in servers.items()},
            "model": "mock/mock",
            "provider": {"mock": provider},
            "share": "disabled",
        }
        workspace.write(workspace.home / self.settings_file, settings)
        # To load a skill it needs ripgrep, which it would download. Codex comes with one.
        codex = workspace.installation.modules / f"@openai/codex-{PLATFORM}"
        workspace.put_on_path("rg", next(codex.glob("vendor/*/codex-path/rg")))
        workspace.environment |= {
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",
        }

    def configure_approvals(self, workspace: Workspace, approvals: Approvals) -> None:
        if approvals is Approvals.RULES_OR_ASK:
            file = workspace.home / self.settings_file
            workspace.write(file, json.loads(file.read_text()) | {"permission": {"bash": "ask"}})

    def arguments(self, approvals: Approvals) -> list[str]:
        answers_yes = ["--auto"] if approvals is Approvals.NONE_NEEDED else []
        return ["run", "--pure", *answers_yes, "--title", "Test", PROMPT]


class CopilotCli(Host):
    name = "copilot"
    program = f"@github/copilot-{PLATFORM}/copilot"
    protocol = OpenAiChat()
    shell_tool = "bash"
    mcp_prefix = "{}-"

    def configure(self, workspace: Workspace, model_url: str, servers: Servers) -> None:
        block = _usual_block(servers, type="local", tools=["*"])
        workspace.write(workspace.home / ".copilot/mcp-config.json", {"mcpServers": block})
        workspace.environment |= {
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_API_KEY": MADE_UP_KEY,
            "COPILOT_PROVIDER_BASE_URL": f"{model_url}/v1",
            # So that it never summarizes the conversation. A known model's window would win.
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "900000",
        }

    def arguments(self, approvals: Approvals) -> list[str]:
        asking = ["--allow-all-paths", "--trust-folder", "--prompt", PROMPT]
        return asking if approvals is Approvals.RULES_OR_ASK else ["--allow-all-tools", *asking]

    def load_skill(self, name: str) -> Invocation:
        return "skill", {"skill": name}


def _usual_block(servers: Servers, **more: object) -> Json:
    return {name: {"command": line[0], "args": line[1:], **more} for name, line in servers.items()}


HOSTS = {host.name: host for host in (ClaudeCode(), Codex(), GeminiCli(), Opencode(), CopilotCli())}
