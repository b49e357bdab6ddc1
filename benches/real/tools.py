"""The published tools, and the edits that adopt each."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Edit:
    """Replaces the one place in `file` that reads `old`."""

    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Tool:
    crate: str
    version: str
    program: str
    edits: tuple
    # The words that start it, if they are not just its name.
    launcher: tuple = ()
    # Its tests that hold a copy of `--help`.
    help_snapshots: tuple = ()
    prints_in_any_order: bool = False
    # What it declares with `json_flags`.
    json_flags: tuple = ()
    # Files that its tests need, and that its published package leaves out.
    test_files: dict = field(default_factory=dict)

    @property
    def package(self):
        return f"{self.crate}-{self.version}"

    @property
    def words(self):
        return list(self.launcher or [self.program])


def the_line(command, declarations, main="fn main() {\n", indent="    "):
    line = f"agentcli::adopt({command}){declarations}.enable_mcp().enable_write_protection().intercept();"
    return Edit("src/main.rs", main, f"{main}{indent}{line}\n")


# tokei builds its command and parses with it in one expression, which has to become a function.
TOKEI_COMMAND_LIFTED = (
    Edit("src/cli.rs", "from_args() -> Self {\n        let matches = ", "command() -> clap::Command {\n        "),
    Edit(
        "src/cli.rs",
        "            .get_matches();\n",
        "    }\n\n    pub fn from_args() -> Self {\n        let matches = Self::command().get_matches();\n",
    ),
)


def empty_packages(*directories):
    files = {}
    for directory in directories:
        name = directory.rpartition("/")[2]
        files[f"tests/{directory}/Cargo.toml"] = f'[package]\nname = "{name}"\nedition = "2021"\n[workspace]\n'
        files[f"tests/{directory}/src/main.rs"] = "fn main() {}\n"
    return files


FD = '.safe([""]).hide(["--exec", "--exec-batch"])'
# `--stamp` writes its file even under `--dry-run`.
SWEEP = '.safe(["sweep --dry-run"]).hide(["sweep --stamp"])'
JUST = '.safe(["--list", "--summary", "--dump", "--json"]).hide(["--choose", "--edit"])'
OUCH = '.safe(["list"])'
TOKEI = '.safe([""]).json_flags("", ["--output", "json"])'

TOOLS = (
    # None of them has an exit that it never uses for a failure.
    Tool("fd-find", "10.5.0", "fd", (the_line("Opts::command", FD),), prints_in_any_order=True),
    Tool(
        "cargo-sweep",
        "0.8.0",
        "cargo-sweep",
        (the_line("<cli::SweepArgs as clap::CommandFactory>::command", SWEEP, "fn main() -> anyhow::Result<()> {\n"),),
        launcher=("cargo", "sweep"),
        help_snapshots=("tests/integration.rs usage",),
        test_files=empty_packages(
            "sample-project",
            "fresh-prefix/.hidden/hidden-project",
            "nested-root-workspace",
            "nested-root-workspace/bin-crate",
        )
        # One test counts the packages that have been built.
        | {f"tests/{package}/target/.keep": "" for package in ["sample-project", "nested-root-workspace"]},
    ),
    Tool("just", "1.59.0", "just", (the_line("Arguments::command", JUST, indent="  "),)),
    Tool(
        "ouch",
        "0.8.3",
        "ouch",
        (the_line("<CliArgs as clap::CommandFactory>::command", OUCH),),
        help_snapshots=("tests/ui.rs ui_test_usage_help_flag",),
    ),
    Tool(
        "tokei",
        "15.0.0",
        "tokei",
        (the_line("Cli::command", TOKEI, "fn main() -> Result<(), Box<dyn Error>> {\n"), *TOKEI_COMMAND_LIFTED),
        json_flags=("--output", "json"),
    ),
)
