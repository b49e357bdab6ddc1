//! What a call asks of the framework, whether by flags or by a tool's arguments.

use super::{AgentFlag, parse_duration};
use crate::call::{Danger, Format, Goal, Warning};
use crate::error::Error;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Options {
    /// Each directory that was named as the base.
    pub(crate) dirs: Vec<PathBuf>,
    /// One was meant, but it is not known which.
    pub(crate) lacks_dir: bool,
    pub(crate) format: Option<Format>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) validate_only: bool,
    pub(crate) dry_run: bool,
    pub(crate) confirmed: bool,
    pub(crate) limit: Option<usize>,
    pub(crate) cursor: Option<String>,
    pub(crate) fields: Vec<String>,
    /// The flag that asked for a stream.
    pub(crate) stream: Option<AgentFlag>,
    pub(crate) heartbeat: Option<Duration>,
    pub(crate) warnings: Vec<Warning>,
}

impl Options {
    /// How far a call with these options goes, if no person is asked.
    pub(crate) fn goal(&self, danger: Danger) -> Goal {
        if self.validate_only {
            Goal::Validate
        } else if self.dry_run {
            Goal::Preview
        } else if danger == Danger::Destructive && !self.confirmed {
            Goal::Refuse
        } else {
            Goal::Run
        }
    }

    /// Records one use of `flag`, which the caller wrote as `name`. A later use replaces an earlier.
    pub(crate) fn set(
        &mut self,
        flag: AgentFlag,
        name: &str,
        value: Option<&OsStr>,
    ) -> Result<(), Error> {
        if flag.row().value.is_some() != value.is_some() {
            self.lacks_dir |= flag == AgentFlag::Cwd;
            let (fault, fix) = match flag.row().value {
                Some((value_name, _)) => ("needs a value, but none was given", value_name),
                None => ("takes no value", "alone, or leave it out"),
            };
            return Err(Error::argument(format!("{name} {fault}"), format!("Write {name} {fix}")));
        }
        let value = value.unwrap_or_default();
        let text = || value.to_str().unwrap_or_default();
        let invalid = |expected: &str| {
            let message = format!("invalid value '{}' for {name}", value.display());
            Error::argument(message, format!("Give {name} {expected}"))
        };
        let before = (self.format, self.timeout, self.max_output, self.limit);
        match flag {
            AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill => {}
            AgentFlag::Cwd => self.dirs.push(value.into()),
            AgentFlag::Output => {
                (self.format, self.stream) = match text() {
                    "json" => (Some(Format::Json), self.stream.filter(|by| *by != flag)),
                    "jsonl" => (Some(Format::Json), self.stream.or(Some(flag))),
                    "text" => (Some(Format::Text), None),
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
            AgentFlag::Stream => (self.format, self.stream) = (Some(Format::Json), Some(flag)),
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
            let message = format!("{name} contradicts an earlier flag; the later one was used");
            self.warnings.push(Warning::new("FLAG_OVERRIDDEN", message));
        }
        Ok(())
    }
}

fn replaces<T: Copy + PartialEq>(earlier: Option<T>, later: Option<T>) -> bool {
    earlier.is_some() && earlier != later
}
