//! Writing arguments back as a command that a shell reads the same way.

use std::ffi::OsStr;
use std::fmt::Write as _;

pub(crate) fn shell_words(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let quoted: Vec<String> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    quoted.join(" ")
}

fn quote(word: &OsStr) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,+@".contains(c);
    if let Some(text) = word.to_str().filter(|text| !text.is_empty() && text.chars().all(is_plain))
    {
        return text.to_owned();
    }
    if cfg!(windows) {
        // PowerShell's quoting.
        return format!("'{}'", word.to_string_lossy().replace('\'', "''"));
    }
    let mut quoted = String::new();
    for chunk in word.as_encoded_bytes().utf8_chunks() {
        let _ = write!(quoted, "'{}'", chunk.valid().replace('\'', r"'\''"));
        // JSON cannot carry these bytes, and `printf` makes them in every POSIX shell.
        for byte in chunk.invalid() {
            let _ = write!(quoted, "\"$(printf '\\{byte:o}')\"");
        }
    }
    if quoted.is_empty() { "''".to_owned() } else { quoted }
}
