//! The checks on one text file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rule {
    TrailingWhitespace,
    MergeMarker,
    FinalNewline,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Issue {
    pub(crate) path: PathBuf,
    /// Counted from 1.
    pub(crate) line: usize,
    pub(crate) rule: Rule,
    pub(crate) message: &'static str,
}

/// The issues in the file at `path`, in order; `None` if it is binary.
pub(crate) fn check(path: &Path) -> io::Result<Option<Vec<Issue>>> {
    let mut reader = BufReader::new(File::open(path)?);
    // As in git, a NUL near the start means binary.
    if reader.fill_buf()?.contains(&0) {
        return Ok(None);
    }
    if reader.buffer().starts_with("\u{feff}".as_bytes()) {
        reader.consume("\u{feff}".len());
    }
    let (mut issues, mut bytes, mut in_conflict) = (Vec::new(), Vec::new(), false);
    for line in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let mut report =
            |rule, message| issues.push(Issue { path: path.to_owned(), line, rule, message });
        let text = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        if matches!(text.last(), Some(b' ' | b'\t')) {
            report(Rule::TrailingWhitespace, "trailing whitespace");
        }
        if is_merge_marker(text, &mut in_conflict) {
            report(Rule::MergeMarker, "leftover merge marker");
        }
        if !bytes.ends_with(b"\n") {
            report(Rule::FinalNewline, "no newline at the end of the file");
        }
    }
    Ok(Some(issues))
}

/// Outside a conflict `=======` is no marker, but the underline of a heading.
fn is_merge_marker(line: &[u8], in_conflict: &mut bool) -> bool {
    match line.split(|byte| *byte == b' ').next().unwrap_or(line) {
        b"<<<<<<<" => *in_conflict = true,
        b">>>>>>>" => *in_conflict = false,
        b"=======" | b"|||||||" => return *in_conflict,
        _ => return false,
    }
    true
}
