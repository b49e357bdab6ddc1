//! The skill's name, which also names its directory and its files of permission rules.

use crate::text::fingerprint;

/// The format's limit.
const MAX_LENGTH: usize = 64;

/// Converts `program_name` to what the format allows: lowercase letters and digits, with single
/// hyphens between them.
pub(super) fn skill_name(program_name: &str) -> String {
    let words: Vec<_> = program_name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return format!("tool-{}", &fingerprint(program_name.as_bytes())[..8]);
    }

    let mut name = words.join("-").to_ascii_lowercase();
    name.truncate(MAX_LENGTH);
    name.trim_end_matches('-').to_owned()
}
