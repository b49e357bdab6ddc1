//! The values of the framework's flags.

use super::AgentFlag;
use super::duration::parse_duration;
use crate::error::Error;
use crate::output::Format;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

/// What a call asks of the framework, by flags or by the arguments of an MCP tool.
///
/// These are the values as given. `run/resolve` applies the defaults.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Options {
    /// The value of each `--cwd`. All are kept, since only the disk can tell whether two spellings
    /// name the same directory.
    pub(crate) cwd_dirs: Vec<PathBuf>,
    /// The call will be refused, and its answer must not claim the launch directory as the base.
    /// That is so when `--cwd` lacks its value, or an MCP call has no usable `cwd`.
    pub(crate) base_is_unknown: bool,
    /// The format that `--output`, `--json` or `--stream` asks for.
    pub(crate) format: Option<Format>,
    /// The value of `--output`, kept to refuse `--output json --output jsonl`, whose formats agree.
    pub(crate) output: Option<OutputValue>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) validate_only: bool,
    pub(crate) dry_run: bool,
    pub(crate) confirmed: bool,
    pub(crate) preview_token: Option<String>,
    pub(crate) limit: Option<usize>,
    pub(crate) cursor: Option<String>,
    pub(crate) fields: Option<Vec<String>>,
    /// Set by `--stream` and by `--output jsonl`.
    pub(crate) streams: bool,
    pub(crate) heartbeat: Option<Duration>,
}

/// A value of `--output`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputValue {
    Json,
    JsonLines,
    Text,
}

impl Options {
    /// Records one use of `flag`, which the caller wrote as `name`.
    ///
    /// Fails if the value is missing or invalid, or if it contradicts an earlier flag.
    pub(crate) fn set(
        &mut self,
        flag: AgentFlag,
        name: &str,
        value: Option<&OsStr>,
    ) -> Result<(), Error> {
        let value = match (flag.spec().value, value) {
            (Some(_), Some(value)) => FlagValue { name, value },
            (None, None) => FlagValue { name, value: OsStr::new("") },
            (Some((value_name, _)), None) => {
                if flag == AgentFlag::Cwd {
                    self.base_is_unknown = true;
                }
                let message = format!("{name} needs a value, but none was given");
                return Err(Error::argument(message, format!("Write {name} {value_name}")));
            }
            (None, Some(_)) => {
                let advice = format!("Write {name} alone, or leave it out");
                return Err(Error::argument(format!("{name} takes no value"), advice));
            }
        };

        match flag {
            AgentFlag::Cwd => self.cwd_dirs.push(value.path()),
            AgentFlag::Output => self.set_output(value.output()?, name)?,
            AgentFlag::Json => self.set_format(Format::Json, name)?,
            AgentFlag::Timeout => {
                let timeout = value.duration("a duration such as 500ms, 30s or 5m")?;
                set_once(&mut self.timeout, timeout, name)?;
            }
            AgentFlag::MaxOutput => {
                let bytes = value.count("a whole number of bytes, or 0 for no cap")?;
                set_once(&mut self.max_output, bytes, name)?;
            }
            AgentFlag::ValidateOnly => self.validate_only = true,
            AgentFlag::DryRun => self.dry_run = true,
            AgentFlag::Confirm => self.confirmed = true,
            AgentFlag::PreviewToken => set_once(&mut self.preview_token, value.token(), name)?,
            AgentFlag::Limit => {
                let limit = value.count("a whole number of items, or 0 for all")?;
                set_once(&mut self.limit, limit, name)?;
            }
            AgentFlag::Cursor => set_once(&mut self.cursor, value.token(), name)?,
            AgentFlag::Fields => set_once(&mut self.fields, value.names()?, name)?,
            AgentFlag::Stream => {
                self.set_format(Format::Json, name)?;
                self.streams = true;
            }
            AgentFlag::Heartbeat => {
                let interval = value.duration("a number of seconds, or 0 for none")?;
                set_once(&mut self.heartbeat, interval, name)?;
            }
            // These flags replace the command, and set no option of it.
            AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill => {}
        }
        Ok(())
    }

    fn set_output(&mut self, output: OutputValue, name: &str) -> Result<(), Error> {
        let format = match output {
            OutputValue::Json | OutputValue::JsonLines => Format::Json,
            OutputValue::Text => Format::Text,
        };
        self.set_format(format, name)?;
        set_once(&mut self.output, output, name)?;
        if output == OutputValue::JsonLines {
            self.streams = true;
        }
        Ok(())
    }

    fn set_format(&mut self, format: Format, name: &str) -> Result<(), Error> {
        let result = set_once(&mut self.format, format, name);
        if result.is_err() {
            // One of the two flags asked for JSON, so a program may be waiting to read the error.
            self.format = Some(Format::Json);
        }
        result
    }
}

/// Stores `value`, unless an earlier flag has put a different value in `slot`.
fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, name: &str) -> Result<(), Error> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        let message = format!("{name} contradicts an earlier flag");
        return Err(Error::argument(message, "Give only one of the two"));
    }
    *slot = Some(value);
    Ok(())
}

/// The value that was given for a flag, not yet parsed. It is empty for a switch.
struct FlagValue<'a> {
    /// The flag as the caller wrote it, for error messages.
    name: &'a str,
    value: &'a OsStr,
}

impl FlagValue<'_> {
    fn path(&self) -> PathBuf {
        self.value.into()
    }

    fn token(&self) -> String {
        self.value.to_string_lossy().into_owned()
    }

    fn output(&self) -> Result<OutputValue, Error> {
        match self.value.to_str() {
            Some("json") => Ok(OutputValue::Json),
            Some("jsonl") => Ok(OutputValue::JsonLines),
            Some("text") => Ok(OutputValue::Text),
            _ => Err(self.invalid("`json` or `text`, or `jsonl` for a list")),
        }
    }

    fn duration(&self, expected: &str) -> Result<Duration, Error> {
        self.value.to_str().and_then(parse_duration).ok_or_else(|| self.invalid(expected))
    }

    fn count(&self, expected: &str) -> Result<usize, Error> {
        match self.value.to_str().map(str::parse) {
            Some(Ok(count)) => Ok(count),
            _ => Err(self.invalid(expected)),
        }
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        let Some(text) = self.value.to_str() else {
            return Err(self.invalid("names in UTF-8"));
        };
        let names = text.split(',').map(str::trim_ascii).filter(|name| !name.is_empty());
        Ok(names.map(str::to_owned).collect())
    }

    fn invalid(&self, expected: &str) -> Error {
        let name = self.name;
        let message = format!("invalid value '{}' for {name}", self.value.display());
        Error::argument(message, format!("Give {name} {expected}"))
    }
}
