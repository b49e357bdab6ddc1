//! The flags that the framework adds, and their values.

use super::parse_duration;
use crate::call::{Danger, Format, Warning};
use crate::command::RouteFacts;
use crate::error::Error;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ValueHint};
use std::ffi::OsStr;
use std::time::Duration;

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
    Limit,
    Cursor,
    Fields,
    Stream,
    Heartbeat,
    Schema,
    Mcp,
    Skill,
}

/// The flag, its id in clap, its long names with the main one first, and the name of its value.
type Row = (AgentFlag, &'static str, &'static [&'static str], Option<&'static str>);

/// In the order of the variants, which is also that of the help.
const FLAGS: &[Row] = &[
    (AgentFlag::Cwd, "agentcli-cwd", &["cwd", "root"], Some("DIR")),
    (AgentFlag::Output, "agentcli-output", &["output", "format"], Some("FORMAT")),
    (AgentFlag::Json, "agentcli-json", &["json", "envelope"], None),
    (AgentFlag::Timeout, "agentcli-timeout", &["timeout"], Some("DURATION")),
    (AgentFlag::MaxOutput, "agentcli-max-output", &["max-output"], Some("BYTES")),
    (AgentFlag::ValidateOnly, "agentcli-validate-only", &["validate-only"], None),
    (AgentFlag::DryRun, "agentcli-dry-run", &["dry-run"], None),
    (AgentFlag::Confirm, "agentcli-confirm", &["confirm-destructive"], None),
    (AgentFlag::Limit, "agentcli-limit", &["limit"], Some("N")),
    (AgentFlag::Cursor, "agentcli-cursor", &["cursor"], Some("TOKEN")),
    (AgentFlag::Fields, "agentcli-fields", &["fields"], Some("NAMES")),
    (AgentFlag::Stream, "agentcli-stream", &["stream"], None),
    (AgentFlag::Heartbeat, "agentcli-heartbeat", &["heartbeat-interval"], Some("SECONDS")),
    (AgentFlag::Schema, "agentcli-schema", &["schema"], None),
    (AgentFlag::Mcp, "agentcli-mcp", &["mcp"], None),
    (AgentFlag::Skill, "agentcli-skill", &["skill"], None),
];

impl AgentFlag {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        FLAGS.iter().map(|row| row.0)
    }

    pub(crate) fn names(self) -> &'static [&'static str] {
        FLAGS[self as usize].2
    }

    pub(crate) fn named(long: &str) -> Option<(Self, &'static str)> {
        Self::all().find_map(|flag| Some((flag, *flag.names().iter().find(|name| **name == long)?)))
    }

    /// The name in `word`, if that is a flag on which it depends whether anything is changed.
    pub(super) fn safety_flag_in(word: &OsStr) -> Option<&'static str> {
        let (flag, name) = Self::named(word.to_str()?.strip_prefix("--")?.split('=').next()?)?;
        (flag.is_for_destructive() || flag == Self::ValidateOnly).then_some(name)
    }

    /// Whether a program can have been released in which `--name` was nothing but a value.
    pub(super) fn yields_to_values(name: &str) -> bool {
        matches!(
            name,
            "envelope" | "schema" | "limit" | "cursor" | "fields" | "stream" | "heartbeat-interval"
        )
    }

    /// `text` for an MCP client, which writes `max_output` for `--max-output`. Its first word may be
    /// the author's own spelling of `--cwd`.
    pub(crate) fn as_arguments(text: &str) -> String {
        let mut words: Vec<_> = text.split(' ').map(str::to_owned).collect();
        for (at, word) in words.iter_mut().enumerate() {
            if let Some(name) = word.strip_prefix("--")
                && (at == 0 || Self::named(name.trim_end_matches([',', '.', ':', ';'])).is_some())
            {
                *word = name.replace('-', "_");
            }
        }
        words.join(" ")
    }

    /// Whether it is how an adopted tool spells a built-in command.
    pub(crate) fn stands_for_command(self) -> bool {
        matches!(self, Self::Mcp | Self::Skill)
    }

    pub(crate) fn value_name(self) -> Option<&'static str> {
        FLAGS[self as usize].3
    }

    /// Whether the command that `facts` describe offers this flag.
    pub(crate) fn suits(self, facts: &RouteFacts) -> bool {
        match self {
            Self::DryRun => facts.has_preview(),
            Self::Confirm => facts.danger() == Danger::Destructive,
            Self::Cursor => facts.is_list() && facts.danger() == Danger::Safe,
            flag => !flag.is_for_lists() || facts.is_list(),
        }
    }

    pub(super) const fn is_for_lists(self) -> bool {
        matches!(self, Self::Limit | Self::Cursor | Self::Fields | Self::Stream)
    }

    pub(super) const fn is_for_destructive(self) -> bool {
        matches!(self, Self::DryRun | Self::Confirm)
    }

    /// The help of `--limit` on a command that changes things, where it could be misread.
    pub(crate) const LIMIT_OF_CHANGES: &str =
        "Show at most this many items; 0 for all. The command still does all its work";

    /// The flag as clap shows it, under those of its names that the author left free.
    pub(crate) fn arg(self, long: &'static str, alias: Option<&'static str>) -> Arg {
        let id = FLAGS[self as usize].1;
        let help = match self {
            Self::Cwd => "Work as if launched in DIR",
            Self::Output => "Answer format: text on a terminal, otherwise json",
            Self::Json => "Answer with one line of JSON",
            Self::Timeout => "Give up after this long, such as 30s; 0 for never",
            Self::MaxOutput => "Cut a longer answer, and save it whole in a file",
            Self::ValidateOnly => "Check the arguments, and run nothing",
            Self::DryRun => "Show what would be changed, and change nothing",
            Self::Confirm => "Go ahead with changes that cannot be undone",
            Self::Limit => "Return at most N items; 0 for all",
            Self::Cursor => "Continue a list where an earlier answer ended",
            Self::Fields => "Keep only these fields of each item, as in a,b",
            Self::Stream => "Write each item as a line of JSON, as it comes",
            Self::Heartbeat => "Write a line to stderr this often while running",
            Self::Mcp => "Serve the commands as MCP tools, on stdin and stdout",
            Self::Schema => "Describe the command in JSON, and run nothing",
            Self::Skill => "Print a SKILL.md for agents; or add `install` or `check`",
        };
        let arg = Arg::new(id).long(long).visible_alias(alias).help(help);
        let arg = arg.help_heading("Agent options").overrides_with(id);
        let Some(value_name) = self.value_name() else {
            return arg.action(ArgAction::SetTrue);
        };
        let arg = arg.value_name(value_name);
        match self {
            Self::Cwd => arg.value_parser(ValueParser::os_string()).value_hint(ValueHint::DirPath),
            Self::Output => arg.value_parser(["json", "text"]),
            _ => arg.value_hint(ValueHint::Other),
        }
    }
}

/// The values of all the flags but `--cwd`, which has rules of its own.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) validate_only: bool,
    pub(crate) dry_run: bool,
    pub(crate) confirmed: bool,
    pub(crate) limit: Option<usize>,
    pub(crate) cursor: Option<String>,
    pub(crate) fields: Vec<String>,
    pub(crate) stream: bool,
    pub(crate) heartbeat: Option<Duration>,
    pub(crate) warnings: Vec<Warning>,
}

impl Options {
    /// Records one use of `flag`, typed as `--name`. A later use replaces an earlier one.
    pub(crate) fn set(
        &mut self,
        flag: AgentFlag,
        name: &str,
        value: Option<&OsStr>,
    ) -> Result<(), Error> {
        if flag.value_name().is_some() != value.is_some() {
            let (fault, fix) = match flag.value_name() {
                Some(value_name) => ("needs a value, but none was given", value_name),
                None => ("takes no value", "alone, or leave it out"),
            };
            return Err(Error::argument(
                format!("--{name} {fault}"),
                format!("Write --{name} {fix}"),
            ));
        }
        let value = value.unwrap_or_default();
        let text = || value.to_str().unwrap_or_default();
        let invalid = |expected: &str| {
            let message = format!("invalid value '{}' for --{name}", value.display());
            Error::argument(message, format!("Give --{name} {expected}"))
        };
        let before = (self.format, self.timeout, self.max_output, self.limit);
        match flag {
            AgentFlag::Cwd | AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill => {}
            AgentFlag::Output => {
                (self.format, self.stream) = match text() {
                    "json" => (Some(Format::Json), false),
                    "jsonl" => (Some(Format::Json), true),
                    "text" => (Some(Format::Text), false),
                    _ => return Err(invalid("`json` or `text`, or `jsonl` for a list")),
                };
            }
            AgentFlag::Json => self.format = Some(Format::Json),
            AgentFlag::Timeout => {
                let expected = "a duration such as 500ms, 30s or 5m";
                self.timeout = Some(parse_duration(text()).ok_or_else(|| invalid(expected))?);
            }
            AgentFlag::MaxOutput => {
                let expected = "a whole number of bytes, or 0 for no cap";
                self.max_output = Some(text().parse().map_err(|_| invalid(expected))?);
            }
            AgentFlag::ValidateOnly => self.validate_only = true,
            AgentFlag::DryRun => self.dry_run = true,
            AgentFlag::Confirm => self.confirmed = true,
            AgentFlag::Limit => {
                let expected = "a whole number of items, or 0 for all";
                self.limit = Some(text().parse().map_err(|_| invalid(expected))?);
            }
            AgentFlag::Cursor => {
                self.cursor = (!value.is_empty()).then(|| value.to_string_lossy().into_owned());
            }
            AgentFlag::Fields => {
                let names = value.to_str().ok_or_else(|| invalid("names in UTF-8"))?.split(',');
                let names = names.map(str::trim_ascii).filter(|name| !name.is_empty());
                self.fields = names.map(str::to_owned).collect();
            }
            AgentFlag::Stream => (self.format, self.stream) = (Some(Format::Json), true),
            AgentFlag::Heartbeat => {
                let expected = "a number of seconds, or 0 for none";
                self.heartbeat = Some(parse_duration(text()).ok_or_else(|| invalid(expected))?);
            }
        }
        if replaces(before.0, self.format)
            || replaces(before.1, self.timeout)
            || replaces(before.2, self.max_output)
            || replaces(before.3, self.limit)
        {
            let message = format!("--{name} contradicts an earlier flag; the later one was used");
            self.warnings.push(Warning::new("FLAG_OVERRIDDEN", message));
        }
        Ok(())
    }
}

fn replaces<T: Copy + PartialEq>(earlier: Option<T>, later: Option<T>) -> bool {
    earlier.is_some() && earlier != later
}
