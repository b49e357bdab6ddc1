//! The flags that the framework adds. Each has one row, which holds its whole policy: the scan, the
//! help, the manifest, the skill and MCP all read it there.

pub(super) mod duration;
pub(super) mod options;

use super::Program;
use crate::call::Danger;
use crate::command::RouteFacts;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use std::ffi::OsStr;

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

pub(crate) struct Row {
    flag: AgentFlag,
    id: &'static str,
    /// Its long names, the main one first.
    pub(crate) names: &'static [&'static str],
    /// The name and the kind of its value.
    pub(crate) value: Option<(&'static str, Kind)>,
    help: &'static str,
    pub(super) programs: Programs,
    pub(super) commands: Commands,
    pub(super) reach: Reach,
    /// Its description as an argument of an MCP tool, if it is one. A model reads that for every
    /// tool, so what all of them have is left to the server's instructions.
    pub(crate) over_mcp: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Directory,
    Format,
    Duration,
    Count,
    Token,
    Names,
}

/// Which programs have a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Programs {
    All,
    Derived,
    /// Those that can describe their commands.
    Described,
    /// Adopted tools that enable it. It stands for a built-in command.
    Enabled,
}

/// Which of their commands have it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Commands {
    All,
    WithDirectory,
    WithPreview,
    /// One that requires a person takes it too, but only to say that it does not help.
    Destructive,
    Lists,
    /// Any other list takes it too, but only to say why it has none.
    SafeLists,
}

/// Where the scan takes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// In the commands that have it.
    Own,
    /// In the others too, unless it could be a value, so that the answer can be in plain words.
    Wide,
    /// Before any word of the tool's: `tool install --skill` does not ask to install the skill.
    Leading,
}

const USUAL: Row = Row {
    flag: AgentFlag::Cwd,
    id: "",
    names: &[],
    value: None,
    help: "",
    programs: Programs::Derived,
    commands: Commands::All,
    reach: Reach::Own,
    over_mcp: None,
};

/// In the order of the variants, which is also that of the help.
static ROWS: [Row; 17] = [
    Row {
        flag: AgentFlag::Cwd,
        id: "agentcli-cwd",
        names: &["cwd", "root"],
        value: Some(("DIR", Kind::Directory)),
        help: "Work as if launched in DIR",
        programs: Programs::All,
        commands: Commands::WithDirectory,
        reach: Reach::Wide,
        over_mcp: Some("Absolute path of the directory you work in"),
    },
    Row {
        flag: AgentFlag::Output,
        id: "agentcli-output",
        names: &["output", "format"],
        value: Some(("FORMAT", Kind::Format)),
        help: "Answer format: text on a terminal, otherwise json",
        programs: Programs::All,
        ..USUAL
    },
    Row {
        flag: AgentFlag::Json,
        id: "agentcli-json",
        names: &["json", "envelope"],
        help: "Answer with one line of JSON",
        programs: Programs::All,
        ..USUAL
    },
    Row {
        flag: AgentFlag::Timeout,
        id: "agentcli-timeout",
        names: &["timeout"],
        value: Some(("DURATION", Kind::Duration)),
        help: "Give up after this long, such as 30s; 0 for never",
        programs: Programs::All,
        over_mcp: Some(""),
        ..USUAL
    },
    Row {
        flag: AgentFlag::MaxOutput,
        id: "agentcli-max-output",
        names: &["max-output"],
        value: Some(("BYTES", Kind::Count)),
        help: "Cut a longer answer, and save it whole in a file",
        programs: Programs::All,
        over_mcp: Some(""),
        ..USUAL
    },
    Row {
        flag: AgentFlag::ValidateOnly,
        id: "agentcli-validate-only",
        names: &["validate-only"],
        help: "Check the arguments, and run nothing",
        over_mcp: Some(""),
        ..USUAL
    },
    Row {
        flag: AgentFlag::DryRun,
        id: "agentcli-dry-run",
        names: &["dry-run"],
        help: "Show what would be changed, and change nothing",
        commands: Commands::WithPreview,
        over_mcp: Some("Only preview"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::Confirm,
        id: "agentcli-confirm",
        names: &["confirm-destructive"],
        help: "Go ahead with changes that cannot be undone",
        programs: Programs::All,
        commands: Commands::Destructive,
        over_mcp: Some("Make changes that cannot be undone"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::PreviewToken,
        id: "agentcli-preview-token",
        names: &["preview-token"],
        value: Some(("TOKEN", Kind::Token)),
        help: "Go ahead only if the preview is still the one that gave TOKEN",
        commands: Commands::Destructive,
        over_mcp: Some("The preview's `meta.preview_token`. Confirming needs it"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::Limit,
        id: "agentcli-limit",
        names: &["limit"],
        value: Some(("N", Kind::Count)),
        help: "Return at most N items; 0 for all",
        commands: Commands::Lists,
        over_mcp: Some("0 for as many as fit"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::Cursor,
        id: "agentcli-cursor",
        names: &["cursor"],
        value: Some(("TOKEN", Kind::Token)),
        help: "Continue a list where an earlier answer ended",
        commands: Commands::SafeLists,
        over_mcp: Some("The last `next_cursor`, with the same arguments"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::Fields,
        id: "agentcli-fields",
        names: &["fields"],
        value: Some(("NAMES", Kind::Names)),
        help: "Keep only these fields of each item, as in a,b",
        commands: Commands::Lists,
        over_mcp: Some("Keys to keep"),
        ..USUAL
    },
    Row {
        flag: AgentFlag::Stream,
        id: "agentcli-stream",
        names: &["stream"],
        help: "Write each item as a line of JSON, as it comes",
        commands: Commands::Lists,
        reach: Reach::Wide,
        ..USUAL
    },
    Row {
        flag: AgentFlag::Heartbeat,
        id: "agentcli-heartbeat",
        names: &["heartbeat-interval"],
        value: Some(("SECONDS", Kind::Duration)),
        help: "Write a line to stderr this often while running",
        ..USUAL
    },
    Row {
        flag: AgentFlag::Schema,
        id: "agentcli-schema",
        names: &["schema"],
        help: "Describe the command in JSON, and run nothing",
        programs: Programs::Described,
        ..USUAL
    },
    Row {
        flag: AgentFlag::Mcp,
        id: "agentcli-mcp",
        names: &["mcp"],
        help: "Serve the commands as MCP tools, on stdin and stdout",
        programs: Programs::Enabled,
        ..USUAL
    },
    Row {
        flag: AgentFlag::Skill,
        id: "agentcli-skill",
        names: &["skill"],
        help: "Print a SKILL.md for agents; or add `install`, `check` or `permissions`",
        programs: Programs::Enabled,
        reach: Reach::Leading,
        ..USUAL
    },
];

impl AgentFlag {
    /// The help of `--limit` on a command that changes things, where it could be misread.
    pub(crate) const LIMIT_OF_CHANGES: &str =
        "Show at most this many items; 0 for all. The command still does all its work";

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.flag)
    }

    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(crate) fn named(long: &str) -> Option<(Self, &'static str)> {
        ROWS.iter().find_map(|row| Some((row.flag, *row.names.iter().find(|name| **name == long)?)))
    }

    /// The flag that `word` gives as `--name` or `--name=value`, and that name.
    pub(crate) fn given_by(word: &OsStr) -> Option<(Self, &'static str)> {
        let long = word.as_encoded_bytes().strip_prefix(b"--")?;
        let name = long.split(|byte| *byte == b'=').next()?;
        Self::named(str::from_utf8(name).ok()?)
    }

    /// Whether it depends on this flag if anything is changed.
    pub(super) fn is_safeguard(self) -> bool {
        self.is_for_destructive() || self == Self::ValidateOnly
    }

    /// The name in `word`, if that is such a flag.
    pub(super) fn safety_flag_in(word: &OsStr) -> Option<&'static str> {
        let (flag, name) = Self::named(word.to_str()?.strip_prefix("--")?.split('=').next()?)?;
        flag.is_safeguard().then_some(name)
    }

    /// The flag that `word` spells by its main name, if it decides where or whether a command runs.
    pub(super) fn steering_flag_in(word: &OsStr) -> Option<Self> {
        let (flag, name) = Self::given_by(word)?;
        let steers =
            matches!(flag, Self::Cwd | Self::DryRun | Self::ValidateOnly | Self::PreviewToken);
        (steers && name == flag.row().names[0]).then_some(flag)
    }

    pub(crate) fn is_for_destructive(self) -> bool {
        matches!(self.row().commands, Commands::WithPreview | Commands::Destructive)
    }

    pub(crate) fn is_known_to(self, program: &Program) -> bool {
        match self.row().programs {
            Programs::All => true,
            Programs::Derived => program.adopted().is_none(),
            Programs::Described => program.describer.is_some(),
            Programs::Enabled => program.adopted().is_some_and(|tool| tool.enabled.contains(&self)),
        }
    }

    /// Whether the command that `facts` describe has this flag if its program does.
    pub(super) fn suits(self, program: &Program, facts: &RouteFacts) -> bool {
        match self.row().commands {
            Commands::All => true,
            Commands::WithDirectory => program.takes_cwd(facts),
            Commands::WithPreview => facts.has_preview(),
            Commands::Destructive => facts.can_be_destructive(),
            Commands::Lists | Commands::SafeLists => facts.is_list(),
        }
    }

    /// Whether callers are told so.
    pub(crate) fn is_offered(self, program: &Program, facts: &RouteFacts) -> bool {
        let has_effect = match self.row().commands {
            Commands::SafeLists => facts.danger() == Danger::Safe,
            Commands::Destructive => !facts.requires_person,
            _ => true,
        };
        has_effect && self.suits(program, facts)
    }

    /// The flag as clap shows it, under those of its names that the author left free.
    pub(super) fn arg(self, long: &'static str, alias: Option<&'static str>) -> Arg {
        let Row { id, help, value, .. } = *self.row();
        let arg = Arg::new(id).long(long).visible_alias(alias).help(help);
        let arg = arg.help_heading("Agent options").overrides_with(id);
        let Some((value_name, kind)) = value else { return arg.action(ArgAction::SetTrue) };
        let arg = arg.value_name(value_name);
        match kind {
            Kind::Directory => {
                arg.value_parser(ValueParser::os_string()).value_hint(ValueHint::DirPath)
            }
            Kind::Format => arg.value_parser(["json", "text"]),
            _ => arg.value_hint(ValueHint::Other),
        }
    }
}
