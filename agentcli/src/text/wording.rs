//! How advice names an argument, which depends on how the caller wrote the call.

use crate::text::{push_as_bytes, push_word};
use std::fmt::Write as _;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wording {
    /// As flags, such as `--max-output`.
    CommandLine,
    /// As the arguments of an MCP tool, such as `max_output`.
    Mcp,
}

impl Wording {
    /// How the caller writes the flag `--long`.
    pub(crate) fn name(self, long: &str) -> String {
        match self {
            Self::CommandLine => ["--", long].concat(),
            Self::Mcp => long.replace('-', "_"),
        }
    }

    /// How the caller writes `path` as the value of an argument.
    pub(crate) fn value(self, path: &Path) -> String {
        if self == Self::Mcp {
            return serde_json::to_string(&path.to_string_lossy()).unwrap_or_default();
        }
        let mut word = String::new();
        push_word(&mut word, path.as_os_str());
        word
    }

    /// As [`value`](Self::value), with escapes for what is not ASCII, which a model may not copy exactly.
    pub(crate) fn ascii_value(self, path: &Path) -> String {
        let value = self.value(path);
        let mut ascii = String::new();
        match self {
            Self::Mcp => {
                for unit in value.encode_utf16() {
                    match u8::try_from(unit) {
                        Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
                        _ => _ = write!(ascii, "\\u{unit:04x}"),
                    }
                }
            }
            // The shells of Windows have no escape in common.
            Self::CommandLine if value.is_ascii() || cfg!(windows) => return value,
            Self::CommandLine => push_as_bytes(&mut ascii, path.as_os_str()),
        }
        ascii
    }

    /// What the caller adds to a call, to have it work in `dir`.
    pub(crate) fn naming_base(self, dir: &Path) -> String {
        match self {
            Self::CommandLine => format!("--cwd {}", self.value(dir)),
            Self::Mcp => format!(r#""cwd": {}"#, self.value(dir)),
        }
    }
}
