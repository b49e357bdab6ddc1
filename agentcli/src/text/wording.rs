//! Spelling an argument in advice the way that the caller would write it.

use super::shell::{push_as_printf, push_shell_word};
use std::fmt::Write as _;
use std::path::Path;

/// How the caller writes the arguments of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wording {
    /// As flags, such as `--max-output`.
    CommandLine,
    /// As the arguments of an MCP tool, such as `max_output`.
    Mcp,
}

impl Wording {
    /// How the caller writes the flag `--long`.
    pub(crate) fn flag_name(self, long: &str) -> String {
        match self {
            Self::CommandLine => ["--", long].concat(),
            Self::Mcp => long.replace('-', "_"),
        }
    }

    /// How the caller writes `path` as the value of an argument.
    pub(crate) fn quote_path(self, path: &Path) -> String {
        match self {
            Self::CommandLine => {
                let mut word = String::new();
                push_shell_word(&mut word, path.as_os_str());
                word
            }
            Self::Mcp => {
                serde_json::to_string(&path.to_string_lossy()).expect("a string always serializes")
            }
        }
    }

    /// Like [`quote_path`](Self::quote_path), but escapes the characters outside ASCII, which a
    /// model may not copy exactly.
    pub(crate) fn quote_path_as_ascii(self, path: &Path) -> String {
        let quoted = self.quote_path(path);
        match self {
            Self::CommandLine if quoted.is_ascii() => quoted,
            // The shells of Windows have no escape in common.
            Self::CommandLine if cfg!(windows) => quoted,
            Self::CommandLine => {
                let mut word = String::new();
                push_as_printf(&mut word, path.as_os_str());
                word
            }
            Self::Mcp => escape_non_ascii(&quoted),
        }
    }

    /// The argument that makes a call work in `dir`.
    pub(crate) fn cwd_argument(self, dir: &Path) -> String {
        match self {
            Self::CommandLine => format!("--cwd {}", self.quote_path(dir)),
            Self::Mcp => format!(r#""cwd": {}"#, self.quote_path(dir)),
        }
    }
}

/// Replaces each character outside ASCII with JSON's `\uXXXX` escapes.
fn escape_non_ascii(json: &str) -> String {
    let mut ascii = String::new();
    for code_unit in json.encode_utf16() {
        match u8::try_from(code_unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => {
                let _ = write!(ascii, "\\u{code_unit:04x}");
            }
        }
    }
    ascii
}
