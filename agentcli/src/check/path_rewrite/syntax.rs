//! How paths are written inside other text: an option, a list, a URL or a shell script.

use crate::check::os_bytes::os_string;
use crate::paths::entry_exists;
use percent_encoding::percent_decode;
use std::env;
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};

/// The length of the longest file name, with every byte percent-encoded.
const MAX_NAME_BYTES: usize = 3 * 255;

/// Paths that name something else in every process, so that this process cannot follow them.
const PER_PROCESS_PREFIXES: [&str; 4] =
    ["/dev/fd/", "/dev/std", "/proc/self/", "/proc/thread-self/"];

/// The directory that a path starts from.
#[derive(PartialEq, Eq)]
pub(super) enum MentionAnchor {
    Relative,
    /// `/`, or the root of a drive or a share on Windows.
    Root(PathBuf),
    /// The name in `$NAME` or `${NAME}`, or `HOME` for a `~`.
    Variable(String),
}

/// The beginning of a path in a text.
pub(super) struct MentionStart {
    pub(super) anchor: MentionAnchor,
    /// The offset in the text at which the path begins.
    pub(super) offset: usize,
    /// The offset after the anchor. A separator comes next, unless the path is relative.
    pub(super) anchor_end: usize,
    /// This may only be the end of a longer path, like the `/tmp` of `$(pwd)/tmp`.
    pub(super) may_be_suffix: bool,
}

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

/// Whether `byte` needs no quoting in a path, and never ends one.
pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/\\._-~%".contains(&byte)
}

fn is_separator(byte: u8) -> bool {
    path::is_separator(byte.into())
}

/// Whether the word at `offset` is the operand of a `cd`, and so is certain to be a path.
pub(super) fn follows_cd(text: &[u8], offset: usize) -> bool {
    text[..offset].ends_with(b"cd ")
}

/// The longest start of `text` in which every byte `is_wanted`.
fn prefix_while(text: &[u8], is_wanted: impl Fn(u8) -> bool) -> &[u8] {
    let length = text.iter().take_while(|byte| is_wanted(**byte)).count();
    &text[..length]
}

fn leading_variable_name(text: &[u8]) -> &[u8] {
    prefix_while(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The start of the path in the word at `word_offset`. `None` if no word begins there, or if the
/// word cannot be a path.
pub(super) fn find_start(text: &[u8], word_offset: usize) -> Option<MentionStart> {
    let (before, word) = text.split_at(word_offset);
    if !starts_new_word(before, word) {
        return None;
    }

    let mut offset = word_offset + length_before_path(before, word);
    while text[offset..].starts_with(b"//") {
        offset += 1;
    }

    // Before a space, a `~` is more often an operator than the home directory.
    if text[offset..].starts_with(b"~ ") && !follows_cd(text, offset) {
        return None;
    }
    let (anchor, anchor_length) = parse_anchor(&text[offset..])?;
    Some(MentionStart {
        anchor,
        offset,
        anchor_end: offset + anchor_length,
        may_be_suffix: could_end_part_of_path(before),
    })
}

fn starts_new_word(before: &[u8], word: &[u8]) -> bool {
    let follows_word = before.last().is_some_and(|&last| is_plain(last) || last == b'$');
    !follows_word || word.starts_with(b"$")
}

/// Whether `text` ends in an expansion, a wildcard or a closing quote, which a path may continue.
fn could_end_part_of_path(text: &[u8]) -> bool {
    match text.last() {
        Some(b'}' | b')' | b']' | b'*' | b'?') => true,
        Some(&quote) if is_quote(quote) => {
            memchr::memchr_iter(quote, text).count().is_multiple_of(2)
        }
        _ => false,
    }
}

/// How much of `word` comes before its path: short options, or the `//` after a URL's scheme.
fn length_before_path(before: &[u8], word: &[u8]) -> usize {
    match word {
        // In `-oC:\out`, the drive letter is no option.
        [b'-', _, value @ ..] if windows_root(value).is_some() => 2,
        // Options may be joined to their value, as in `-xf/a.tar`.
        [b'-', options @ ..] => {
            1 + prefix_while(options, |byte| byte.is_ascii_alphanumeric()).len()
        }
        // After exactly two slashes, a URL names a host.
        [b'/', b'/', host @ ..] if before.ends_with(b":") && !host.starts_with(b"/") => {
            if host.starts_with(b"localhost/") { "//localhost".len() } else { "//".len() }
        }
        _ => 0,
    }
}

/// The anchor that `text` begins with, and its length.
fn parse_anchor(text: &[u8]) -> Option<(MentionAnchor, usize)> {
    let variable =
        |name: &[u8]| MentionAnchor::Variable(String::from_utf8_lossy(name).into_owned());

    if let Some((root, length)) = windows_root(text) {
        return Some((MentionAnchor::Root(root), length));
    }
    if is_per_process(text) {
        return None;
    }
    match text {
        [b'/', ..] => Some((MentionAnchor::Root(PathBuf::from("/")), 0)),
        [b'$', b'{', inside @ ..] => {
            let name = leading_variable_name(inside);
            if !expands_to_own_value(&inside[name.len()..]) {
                return None;
            }
            let closing_brace = memchr::memchr(b'}', text)?;
            Some((variable(name), closing_brace + 1))
        }
        [b'$', after @ ..] => {
            let name = leading_variable_name(after);
            Some((variable(name), 1 + name.len()))
        }
        [b'~', after @ ..] => {
            let user = prefix_while(after, |byte| is_plain(byte) && !is_separator(byte));
            let is_current_user = user.is_empty() || env::var_os("USER") == Some(os_string(user));
            if !is_current_user {
                return None;
            }
            Some((variable(b"HOME"), 1 + user.len()))
        }
        [first, ..] if is_plain(*first) => Some((MentionAnchor::Relative, 0)),
        _ => None,
    }
}

fn is_per_process(text: &[u8]) -> bool {
    // `/proc/self/root` is the same in every process.
    PER_PROCESS_PREFIXES
        .iter()
        .filter_map(|prefix| text.strip_prefix(prefix.as_bytes()))
        .any(|after| !after.starts_with(b"root/"))
}

/// Whether a variable that is set stands for its value, given the text `after_name` in its `${..}`.
/// That holds for `${HOME}` and for a fallback such as `${HOME:-/x}`, but not for `${HOME%/*}`.
fn expands_to_own_value(after_name: &[u8]) -> bool {
    matches!(after_name, [b'}' | b'-' | b'?' | b'=', ..] | [b':', b'-' | b'?' | b'=', ..])
}

/// The root of the Windows path that `text` begins with, and the length of its `C:` or
/// `\\server\share`.
fn windows_root(text: &[u8]) -> Option<(PathBuf, usize)> {
    if !cfg!(windows) {
        return None;
    }
    let path = PathBuf::from(os_string(&text[..text.len().min(MAX_NAME_BYTES)]));
    let Component::Prefix(prefix) = path.components().next()? else { return None };
    if !path.has_root() {
        return None;
    }
    let prefix = prefix.as_os_str();
    Some((Path::new(prefix).join(path::MAIN_SEPARATOR_STR), prefix.len()))
}

/// The length of the separator that `text` begins with. A quote may close before it, as in
/// `"$a"/b`.
pub(super) fn separator_length(text: &[u8]) -> Option<usize> {
    match *text {
        [first, ..] if is_separator(first) => Some(1),
        [first, b'/', ..] if is_quote(first) => Some(2),
        _ => None,
    }
}

/// The file name that `text` begins with, and its length in `text`.
///
/// A name may hold spaces and punctuation, so this is the longest name that exists in `dir`. If
/// none does, the name ends at the first such character.
pub(super) fn leading_name(text: &[u8], dir: &Path) -> (OsString, usize) {
    let text = &text[..text.len().min(MAX_NAME_BYTES)];
    let longest = prefix_while(text, |byte| !is_separator(byte));
    let shortest = prefix_while(longest, is_plain);

    for length in (shortest.len()..=longest.len()).rev() {
        let is_inside_word = longest.get(length).is_some_and(|&next| is_plain(next));
        if is_inside_word {
            continue;
        }
        for name in decodings(&longest[..length]) {
            if entry_exists(&dir.join(&name)) {
                return (name, length);
            }
        }
    }
    (os_string(shortest), shortest.len())
}

/// The names that `written` may stand for: literally, in a shell, and in a URL.
fn decodings(written: &[u8]) -> Vec<OsString> {
    let unescaped = written.iter().copied().filter(|byte| *byte != b'\\').collect();
    let mut names = vec![written.to_vec(), unescaped, percent_decode(written).collect()];
    names.dedup();
    names.iter().map(|name| os_string(name)).collect()
}

/// Whether `text` begins with a wildcard, a brace or a variable.
pub(super) fn starts_with_expansion(text: &[u8]) -> bool {
    matches!(text, [b'*' | b'?' | b'[' | b'{' | b'$', ..])
}

/// Whether `text` begins with a name that has wildcards, variables or quotes in it, and that a
/// shell could expand to `name`. Only the literal start and the literal end of that name are
/// compared.
pub(super) fn could_expand_to(text: &[u8], name: &[u8]) -> bool {
    let mut pattern =
        prefix_while(text, |byte| !is_separator(byte) && !b" \t\n;&|<>)".contains(&byte));
    if let [unquoted @ .., last] = pattern
        && is_quote(*last)
    {
        pattern = unquoted;
    }

    let is_special = |byte: &u8| b"*?[]{}$\"'".contains(byte);
    let Some(first_special) = pattern.iter().position(is_special) else { return false };
    let Some(last_special) = pattern.iter().rposition(is_special) else { return false };

    let literal_start = &pattern[..first_special];
    let mut literal_end = &pattern[last_special + 1..];
    if pattern[last_special] == b'$' {
        literal_end = &literal_end[leading_variable_name(literal_end).len()..];
    }
    name.starts_with(literal_start) && name.ends_with(literal_end)
}
