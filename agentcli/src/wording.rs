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

    /// What the caller adds to a call, to have it work in `dir`.
    pub(crate) fn naming_base(self, dir: &Path) -> String {
        if self == Self::Mcp {
            return format!(
                r#""cwd": {}"#,
                serde_json::to_string(&dir.to_string_lossy()).unwrap_or_default()
            );
        }
        let mut words = self.name("cwd");
        push_word(&mut words, dir.as_os_str());
        words
    }
}
