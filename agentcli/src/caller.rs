//! Who made a call, and so how advice is worded.

use crate::text::push_word;
use std::path::Path;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Caller {
    /// It wrote the process's command line.
    #[default]
    Shell,
    /// It wrote the arguments of `App::call`.
    InProcess,
    /// It wrote the arguments of an MCP tool.
    McpClient,
}

impl Caller {
    /// How this caller writes the flag `--long`.
    pub(crate) fn name(self, long: &str) -> String {
        if self == Self::McpClient { long.replace('-', "_") } else { ["--", long].concat() }
    }

    /// What this caller adds to a call, to have it work in `dir`.
    pub(crate) fn naming_base(self, dir: &Path) -> String {
        if self == Self::McpClient {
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
