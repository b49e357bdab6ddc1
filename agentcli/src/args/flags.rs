//! The flags that the framework adds, and their values.

use super::parse_duration;
use crate::call::{Danger, Format};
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
}

impl AgentFlag {
    pub(crate) const ALL: [Self; 8] = [
        Self::Cwd,
        Self::Output,
        Self::Json,
        Self::Timeout,
        Self::MaxOutput,
        Self::ValidateOnly,
        Self::DryRun,
        Self::Confirm,
    ];

    /// The long names, the main one first.
    pub(crate) const fn names(self) -> &'static [&'static str] {
        match self {
            Self::Cwd => &["cwd", "root"],
            Self::Output => &["output", "format"],
            Self::Json => &["json"],
            Self::Timeout => &["timeout"],
            Self::MaxOutput => &["max-output"],
            Self::ValidateOnly => &["validate-only"],
            Self::DryRun => &["dry-run"],
            Self::Confirm => &["confirm-destructive"],
        }
    }

    pub(crate) fn named(long: &str) -> Option<(Self, &'static str)> {
        let find = |&flag: &Self| Some((flag, *flag.names().iter().find(|name| **name == long)?));
        Self::ALL.iter().find_map(find)
    }

    pub(crate) const fn value_name(self) -> Option<&'static str> {
        match self {
            Self::Cwd => Some("DIR"),
            Self::Output => Some("FORMAT"),
            Self::Timeout => Some("DURATION"),
            Self::MaxOutput => Some("BYTES"),
            Self::Json | Self::ValidateOnly | Self::DryRun | Self::Confirm => None,
        }
    }

    pub(crate) fn suits(self, danger: Danger) -> bool {
        !self.is_for_destructive() || danger == Danger::Destructive
    }

    pub(super) const fn is_for_destructive(self) -> bool {
        matches!(self, Self::DryRun | Self::Confirm)
    }

    /// The flag as clap shows it, under those of its names that the author left free.
    pub(crate) fn arg(self, long: &'static str, alias: Option<&'static str>) -> Arg {
        let (id, help) = match self {
            Self::Cwd => ("agentcli-cwd", "Work as if launched in DIR"),
            Self::Output => {
                ("agentcli-output", "Answer format: text on a terminal, otherwise json")
            }
            Self::Json => ("agentcli-json", "Answer with one line of JSON"),
            Self::Timeout => {
                ("agentcli-timeout", "Give up after this long, such as 30s; 0 for never")
            }
            Self::MaxOutput => {
                ("agentcli-max-output", "Cut a longer answer, and save it whole in a file")
            }
            Self::ValidateOnly => {
                ("agentcli-validate-only", "Check the arguments, and run nothing")
            }
            Self::DryRun => ("agentcli-dry-run", "Show what would be changed, and change nothing"),
            Self::Confirm => ("agentcli-confirm", "Go ahead with changes that cannot be undone"),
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
pub(crate) struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) validate_only: bool,
    pub(crate) dry_run: bool,
    pub(crate) confirmed: bool,
}

impl Options {
    /// Records one use of `flag`, typed as `--name`. A later use replaces an earlier one.
    pub(crate) fn set(
        &mut self,
        flag: AgentFlag,
        name: &str,
        value: Option<&OsStr>,
    ) -> Result<(), Error> {
        match (flag.value_name(), value) {
            (Some(value_name), None) => {
                let message = format!("--{name} needs a value, but none was given");
                return Err(Error::argument(message, format!("Write --{name} {value_name}")));
            }
            (None, Some(_)) => {
                let message = format!("--{name} takes no value");
                return Err(Error::argument(
                    message,
                    format!("Write --{name} alone, or leave it out"),
                ));
            }
            _ => {}
        }
        let value = value.unwrap_or_default();
        let text = || value.to_str().unwrap_or_default();
        let invalid = |expected: &str| {
            let message = format!("invalid value '{}' for --{name}", value.display());
            Error::argument(message, format!("Give --{name} {expected}"))
        };
        match flag {
            AgentFlag::Cwd => {}
            AgentFlag::Output => {
                self.format = Some(match text() {
                    "json" => Format::Json,
                    "text" => Format::Text,
                    _ => return Err(invalid("`json` or `text`")),
                });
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
        }
        Ok(())
    }
}
