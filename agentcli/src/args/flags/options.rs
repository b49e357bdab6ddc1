//! What a call asks of the framework, whether by flags or by a tool's arguments.

use crate::args::{AgentFlag, parse_duration};
use crate::error::Error;
use crate::output::{Format, Warning};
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
    pub(crate) preview_token: Option<String>,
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
        match flag {
            AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill => {}
            // Only the disk knows whether two spellings name the same directory.
            AgentFlag::Cwd => self.dirs.push(value.into()),
            AgentFlag::Output => {
                let (output, format) = match text() {
                    "json" => (Output::Json, Format::Json),
                    "jsonl" => (Output::JsonLines, Format::Json),
                    "text" => (Output::Text, Format::Text),
                    _ => return Err(invalid("`json` or `text`, or `jsonl` for a list")),
                };
                self.set_format(format, name)?;
                set_once(&mut self.output, output, name)?;
                self.streams |= output == Output::JsonLines;
            }
            AgentFlag::Json => self.set_format(Format::Json, name)?,
            AgentFlag::Timeout => {
                let expected = "a duration such as 500ms, 30s or 5m";
                let limit = parse_duration(text()).ok_or_else(|| invalid(expected))?;
                set_once(&mut self.timeout, limit, name)?;
            }
            AgentFlag::MaxOutput => {
                let expected = "a whole number of bytes, or 0 for no cap";
                let cap = text().parse().map_err(|_| invalid(expected))?;
                set_once(&mut self.max_output, cap, name)?;
            }
            AgentFlag::ValidateOnly => self.validate_only = true,
            AgentFlag::DryRun => self.dry_run = true,
            AgentFlag::Confirm => self.confirmed = true,
            AgentFlag::PreviewToken => {
                set_once(&mut self.preview_token, value.to_string_lossy().into(), name)?;
            }
            AgentFlag::Limit => {
                let expected = "a whole number of items, or 0 for all";
                let limit = text().parse().map_err(|_| invalid(expected))?;
                set_once(&mut self.limit, limit, name)?;
            }
            AgentFlag::Cursor => set_once(&mut self.cursor, value.to_string_lossy().into(), name)?,
            AgentFlag::Fields => {
                let names = value.to_str().ok_or_else(|| invalid("names in UTF-8"))?.split(',');
                let names = names.map(str::trim_ascii).filter(|name| !name.is_empty());
                set_once(&mut self.fields, names.map(str::to_owned).collect(), name)?;
            }
            AgentFlag::Stream => {
                self.set_format(Format::Json, name)?;
                self.streams = true;
            }
            AgentFlag::Heartbeat => {
                let expected = "a number of seconds, or 0 for none";
                let interval = parse_duration(text()).ok_or_else(|| invalid(expected))?;
                set_once(&mut self.heartbeat, interval, name)?;
            }
        }
        Ok(())
    }

    /// If two formats are asked for, a program may be waiting for the error, so that is JSON.
    fn set_format(&mut self, format: Format, name: &str) -> Result<(), Error> {
        set_once(&mut self.format, format, name).inspect_err(|_| self.format = Some(Format::Json))
    }
}

/// Fails if `slot` has another value already.
fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, name: &str) -> Result<(), Error> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        let message = format!("{name} contradicts an earlier flag");
        return Err(Error::argument(message, "Give only one of the two"));
    }
    *slot = Some(value);
    Ok(())
}
