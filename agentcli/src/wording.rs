//! How advice names an argument, which depends on how the caller wrote the call.

use crate::text::push_word;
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

    /// What the caller adds to a call, to have it work in `dir`.
    pub(crate) fn naming_base(self, dir: &Path) -> String {
        match self {
            Self::CommandLine => format!("--cwd {}", self.value(dir)),
            Self::Mcp => format!(r#""cwd": {}"#, self.value(dir)),
        }
    }
}
