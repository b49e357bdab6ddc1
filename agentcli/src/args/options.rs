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
    /// The value of `--output`, which may say more than the format.
    pub(crate) output: Option<Output>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) validate_only: bool,
    pub(crate) dry_run: bool,
    pub(crate) confirmed: bool,
    pub(crate) limit: Option<usize>,
    pub(crate) cursor: Option<String>,
    pub(crate) fields: Option<Vec<String>>,
    pub(crate) streams: bool,
    pub(crate) heartbeat: Option<Duration>,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Json,
    JsonLines,
    Text,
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

    /// Records one use of `flag`, which the caller wrote as `name`. It must agree with any earlier one.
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
        let agrees = match flag {
            AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill => true,
            // Only the disk knows whether two spellings name the same directory.
            AgentFlag::Cwd => {
                self.dirs.push(value.into());
                true
            }
            AgentFlag::Output => {
                let (output, format) = match text() {
                    "json" => (Output::Json, Format::Json),
                    "jsonl" => (Output::JsonLines, Format::Json),
                    "text" => (Output::Text, Format::Text),
                    _ => return Err(invalid("`json` or `text`, or `jsonl` for a list")),
                };
                self.streams |= output == Output::JsonLines;
                self.settle_format(format) && settle(&mut self.output, output)
            }
            AgentFlag::Json => self.settle_format(Format::Json),
            AgentFlag::Stream => switch_on(&mut self.streams) && self.settle_format(Format::Json),
            AgentFlag::Timeout => {
                let expected = "a duration such as 500ms, 30s or 5m";
                settle(&mut self.timeout, parse_duration(text()).ok_or_else(|| invalid(expected))?)
            }
            AgentFlag::MaxOutput => {
                let expected = "a whole number of bytes, or 0 for no cap";
                settle(&mut self.max_output, text().parse().map_err(|_| invalid(expected))?)
            }
            AgentFlag::ValidateOnly => switch_on(&mut self.validate_only),
            AgentFlag::DryRun => switch_on(&mut self.dry_run),
            AgentFlag::Confirm => switch_on(&mut self.confirmed),
            AgentFlag::Limit => {
                let expected = "a whole number of items, or 0 for all";
                settle(&mut self.limit, text().parse().map_err(|_| invalid(expected))?)
            }
            AgentFlag::Cursor => settle(&mut self.cursor, value.to_string_lossy().into_owned()),
            AgentFlag::Fields => {
                let names = value.to_str().ok_or_else(|| invalid("names in UTF-8"))?.split(',');
                let names = names.map(str::trim_ascii).filter(|name| !name.is_empty());
                settle(&mut self.fields, names.map(str::to_owned).collect())
            }
            AgentFlag::Heartbeat => {
                let expected = "a number of seconds, or 0 for none";
                settle(
                    &mut self.heartbeat,
                    parse_duration(text()).ok_or_else(|| invalid(expected))?,
                )
            }
        };
        if agrees {
            return Ok(());
        }
        Err(Error::argument(
            format!("{name} contradicts an earlier flag"),
            "Give only one of the two",
        ))
    }

    /// Says whether it agrees. If not, a program may be waiting for the error, so that is JSON.
    fn settle_format(&mut self, format: Format) -> bool {
        let agrees = settle(&mut self.format, format);
        if !agrees {
            self.format = Some(Format::Json);
        }
        agrees
    }
}

/// Puts `value` in an empty `slot`. Says whether it agrees with what is there.
fn settle<T: PartialEq>(slot: &mut Option<T>, value: T) -> bool {
    if let Some(earlier) = slot {
        return *earlier == value;
    }
    *slot = Some(value);
    true
}

/// A switch always agrees with itself.
fn switch_on(switch: &mut bool) -> bool {
    *switch = true;
    true
}
