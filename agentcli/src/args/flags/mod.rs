//! The flags that the framework adds to every program.
//!
//! Each flag has one [`FlagSpec`], which holds its whole policy. The scan, the help, the manifest
//! and the MCP server all read it there.
//!
//! # Adding a flag
//!
//! 1. Add a variant to [`AgentFlag`], at the place that the flag should have in the help.
//! 2. Describe the flag in [`AgentFlag::spec`]. With an `mcp_description`, MCP tools take it too.
//!    If that is empty, explain the flag once for all tools, in `mcp/server/handler.rs`.
//! 3. Add a field to [`Options`], and fill it in [`Options::set`].
//! 4. In `run/resolve`, turn that field into a field of the call's `Settings`. A command may run in
//!    a worker, which is sent the settings, so later stages read those and not the options.
//! 5. `--schema` ignores the flag, unless you add it to `matters_to_schema` in `args/read/mod.rs`.
//! 6. Add the flag to the table in `docs/envelope.md`, and to the list in
//!    `tests/tests/all/manifest.rs`.
//!
//! After step 1, the compiler insists on steps 2 and 3.

mod duration;
mod options;

pub use duration::parse_duration;
pub(crate) use options::Options;

use std::ffi::OsStr;

with_list_of_variants! {
    /// A flag of the framework's. The help lists the flags in this order.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum AgentFlag {
        Cwd,
        Output,
        Json,
        Timeout,
        MaxOutput,
        ValidateOnly,
        DryRun,
        Confirm,
        PreviewToken,
        Limit,
        Cursor,
        Fields,
        Stream,
        Heartbeat,
        Schema,
        Mcp,
        Skill,
    }
}

/// How a flag is spelt, and where it applies.
pub(crate) struct FlagSpec {
    /// clap's id for the flag, when it is shown. It starts with [`ID_PREFIX`].
    pub(super) id: &'static str,
    /// The long names without their `--`: the main name, and at most one alias.
    pub(crate) names: &'static [&'static str],
    /// What the help calls the flag's value, and the value's type. A switch has none.
    pub(crate) value: Option<(&'static str, FlagValueKind)>,
    pub(super) help: &'static str,
    pub(super) programs: ProgramScope,
    pub(super) commands: CommandScope,
    pub(super) recognized: Recognized,
    /// The flag's description as an argument of an MCP tool, or `None` if tools do not take it.
    ///
    /// A model reads this once for each tool. So it is empty for a flag that every tool has, and
    /// the server's instructions explain that flag instead.
    pub(crate) mcp_description: Option<&'static str>,
}

/// Sets the ids of the framework's flags apart from the author's.
pub(super) const ID_PREFIX: &str = "agentcli-";

/// The type of a flag's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FlagValueKind {
    Directory,
    Format,
    Duration,
    Count,
    /// Opaque text from an earlier answer.
    Token,
    /// A list, with commas between the names.
    Names,
}

/// Which programs have a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProgramScope {
    All,
    Derived,
    /// Programs that can describe their commands in JSON.
    WithSchema,
    /// Adopted tools whose author enables the flag. The flag stands for a built-in command.
    AdoptedIfEnabled,
}

/// Which commands of those programs have a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommandScope {
    All,
    WithDirectory,
    WithPreview,
    /// A command that requires a person accepts the flag too, but only to say that it does not help.
    Destructive,
    Lists,
    /// A list that is not safe accepts the flag too, but only to say why it cannot be used.
    SafeLists,
}

/// Where on a line the scan treats the word as the framework's flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recognized {
    /// In the commands that have the flag. Elsewhere the word is left to clap.
    InItsCommands,
    /// In other commands too, unless the word could be a value there. The framework can then say
    /// why the flag does not apply, where clap would only call it unexpected.
    InAnyCommand,
    /// Before any word of the author's: `tool install --skill` does not ask to install the skill.
    AtStartOfLine,
}

/// A switch that every command of a derived program has, and that MCP tools do not take.
const DEFAULT: FlagSpec = FlagSpec {
    id: "",
    names: &[],
    value: None,
    help: "",
    programs: ProgramScope::Derived,
    commands: CommandScope::All,
    recognized: Recognized::InItsCommands,
    mcp_description: None,
};

impl AgentFlag {
    /// The help of `--limit` on a command that changes things. There the usual help could be read
    /// as a limit on the changes.
    pub(crate) const LIMIT_HELP_IF_NOT_SAFE: &str =
        "Show at most this many items; 0 for all. The command still does all its work";

    #[expect(clippy::too_many_lines, reason = "it is a table")]
    pub(crate) fn spec(self) -> &'static FlagSpec {
        match self {
            Self::Cwd => &FlagSpec {
                id: "agentcli-cwd",
                names: &["cwd", "root"],
                value: Some(("DIR", FlagValueKind::Directory)),
                help: "Work as if launched in DIR",
                programs: ProgramScope::All,
                commands: CommandScope::WithDirectory,
                recognized: Recognized::InAnyCommand,
                mcp_description: Some("Absolute path of the directory you work in"),
            },
            Self::Output => &FlagSpec {
                id: "agentcli-output",
                names: &["output", "format"],
                value: Some(("FORMAT", FlagValueKind::Format)),
                help: "Answer format: text on a terminal, otherwise json",
                programs: ProgramScope::All,
                ..DEFAULT
            },
            Self::Json => &FlagSpec {
                id: "agentcli-json",
                names: &["json", "envelope"],
                help: "Answer with one line of JSON",
                programs: ProgramScope::All,
                ..DEFAULT
            },
            Self::Timeout => &FlagSpec {
                id: "agentcli-timeout",
                names: &["timeout"],
                value: Some(("DURATION", FlagValueKind::Duration)),
                help: "Give up after this long, such as 30s; 0 for never",
                programs: ProgramScope::All,
                mcp_description: Some(""),
                ..DEFAULT
            },
            Self::MaxOutput => &FlagSpec {
                id: "agentcli-max-output",
                names: &["max-output"],
                value: Some(("BYTES", FlagValueKind::Count)),
                help: "Cut a longer answer, and save it whole in a file",
                programs: ProgramScope::All,
                mcp_description: Some(""),
                ..DEFAULT
            },
            Self::ValidateOnly => &FlagSpec {
                id: "agentcli-validate-only",
                names: &["validate-only"],
                help: "Check the arguments, and run nothing",
                mcp_description: Some(""),
                ..DEFAULT
            },
            Self::DryRun => &FlagSpec {
                id: "agentcli-dry-run",
                names: &["dry-run"],
                help: "Show what would be changed, and change nothing",
                commands: CommandScope::WithPreview,
                mcp_description: Some("Only preview"),
                ..DEFAULT
            },
            Self::Confirm => &FlagSpec {
                id: "agentcli-confirm",
                names: &["confirm-destructive"],
                help: "Go ahead with changes that cannot be undone",
                programs: ProgramScope::All,
                commands: CommandScope::Destructive,
                mcp_description: Some("Make changes that cannot be undone"),
                ..DEFAULT
            },
            Self::PreviewToken => &FlagSpec {
                id: "agentcli-preview-token",
                names: &["preview-token"],
                value: Some(("TOKEN", FlagValueKind::Token)),
                help: "Go ahead only if the preview is still the one that gave TOKEN",
                commands: CommandScope::Destructive,
                mcp_description: Some("The preview's `meta.preview_token`. Confirming needs it"),
                ..DEFAULT
            },
            Self::Limit => &FlagSpec {
                id: "agentcli-limit",
                names: &["limit"],
                value: Some(("N", FlagValueKind::Count)),
                help: "Return at most N items; 0 for all",
                commands: CommandScope::Lists,
                mcp_description: Some("0 for as many as fit"),
                ..DEFAULT
            },
            Self::Cursor => &FlagSpec {
                id: "agentcli-cursor",
                names: &["cursor"],
                value: Some(("TOKEN", FlagValueKind::Token)),
                help: "Continue a list where an earlier answer ended",
                commands: CommandScope::SafeLists,
                mcp_description: Some("The last `next_cursor`, with the same arguments"),
                ..DEFAULT
            },
            Self::Fields => &FlagSpec {
                id: "agentcli-fields",
                names: &["fields"],
                value: Some(("NAMES", FlagValueKind::Names)),
                help: "Keep only these fields of each item, as in a,b",
                commands: CommandScope::Lists,
                mcp_description: Some("Keys to keep"),
                ..DEFAULT
            },
            Self::Stream => &FlagSpec {
                id: "agentcli-stream",
                names: &["stream"],
                help: "Write each item as a line of JSON, as it comes",
                commands: CommandScope::Lists,
                recognized: Recognized::InAnyCommand,
                ..DEFAULT
            },
            Self::Heartbeat => &FlagSpec {
                id: "agentcli-heartbeat",
                names: &["heartbeat-interval"],
                value: Some(("SECONDS", FlagValueKind::Duration)),
                help: "Write a line to stderr this often while running",
                ..DEFAULT
            },
            Self::Schema => &FlagSpec {
                id: "agentcli-schema",
                names: &["schema"],
                help: "Describe the command in JSON, and run nothing",
                programs: ProgramScope::WithSchema,
                ..DEFAULT
            },
            Self::Mcp => &FlagSpec {
                id: "agentcli-mcp",
                names: &["mcp"],
                help: "Serve the commands as MCP tools, on stdin and stdout",
                programs: ProgramScope::AdoptedIfEnabled,
                ..DEFAULT
            },
            Self::Skill => &FlagSpec {
                id: "agentcli-skill",
                names: &["skill"],
                help: "Print a SKILL.md for agents; or add `install`, `check` or `permissions`",
                programs: ProgramScope::AdoptedIfEnabled,
                recognized: Recognized::AtStartOfLine,
                ..DEFAULT
            },
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// The flag that has the long `name`, and that name as a `'static` string.
    pub(super) fn from_name(name: &str) -> Option<(Self, &'static str)> {
        for flag in Self::all() {
            if let Some(known) = flag.spec().names.iter().find(|known| **known == name) {
                return Some((flag, known));
            }
        }
        None
    }

    /// The flag that `word` spells as `--name` or `--name=value`, and that name.
    pub(crate) fn from_word(word: &OsStr) -> Option<(Self, &'static str)> {
        let long = word.as_encoded_bytes().strip_prefix(b"--")?;
        let name = long.split(|byte| *byte == b'=').next()?;
        Self::from_name(str::from_utf8(name).ok()?)
    }

    /// The name in `word`, if the word spells a [safeguard](Self::is_safeguard).
    pub(super) fn safeguard_in(word: &str) -> Option<&'static str> {
        let (flag, name) = Self::from_word(word.as_ref())?;
        flag.is_safeguard().then_some(name)
    }

    pub(super) fn main_name(self) -> &'static str {
        self.spec().names[0]
    }

    pub(super) fn takes_value(self) -> bool {
        self.spec().value.is_some()
    }

    /// Whether this is one of the flags that preview or confirm a destructive command.
    pub(crate) fn previews_or_confirms(self) -> bool {
        matches!(self.spec().commands, CommandScope::WithPreview | CommandScope::Destructive)
    }

    /// Whether this flag decides if a command changes anything.
    pub(super) fn is_safeguard(self) -> bool {
        self.previews_or_confirms() || self == Self::ValidateOnly
    }

    /// Whether ignoring this flag would run a command against the caller's wish, or in the wrong
    /// directory. `--confirm-destructive` is not among these: without it, nothing runs.
    pub(super) fn is_unsafe_to_ignore(self) -> bool {
        matches!(self, Self::Cwd | Self::DryRun | Self::ValidateOnly | Self::PreviewToken)
    }
}
