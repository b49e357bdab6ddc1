//! How paths are spelt inside other text: an option, a list, a URL or a shell script.

use crate::check::excerpt::os_string;
use percent_encoding::percent_decode;
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};

/// The longest file name, with every byte percent-encoded.
const LONGEST_NAME: usize = 3 * 255;
/// These name something else in every process, so our own view of them means nothing.
const PER_PROCESS: [&str; 4] = ["/dev/fd/", "/dev/std", "/proc/self/", "/proc/thread-self/"];

/// What a path begins with.
pub(super) enum Origin {
    Relative,
    Root(PathBuf),
    /// `$NAME`, `${NAME}`, or `HOME` for a `~`.
    Variable(String),
}

pub(super) struct Start {
    pub(super) origin: Origin,
    /// Where the path begins in the text.
    pub(super) at: usize,
    /// Where its origin ends.
    pub(super) names_at: usize,
    /// It may only be the end of a path, as in `${dir}/tmp`.
    pub(super) is_doubtful: bool,
}

pub(super) fn is_separator(byte: u8) -> bool {
    path::is_separator(byte.into())
}

/// Whether `byte` needs no quoting in a path, and ends none.
pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/\\._-~%".contains(&byte)
}

fn length_while(text: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| wanted(**byte)).count()
}

fn is_in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The path that begins in the word at `at`, if a word begins there.
pub(super) fn start(text: &[u8], mut at: usize) -> Option<Start> {
    let before = at.checked_sub(1).map(|at| text[at]);
    if before.is_some_and(|before| is_plain(before) || before == b'$') && text[at] != b'$' {
        return None;
    }
    let is_closing = |quote| memchr::memchr_iter(quote, &text[..at]).count().is_multiple_of(2);
    let is_doubtful = before.is_some_and(|before| {
        b"})]*?".contains(&before) || b"\"'".contains(&before) && is_closing(before)
    });
    match &text[at..] {
        // Options that are joined to their value, as in `-xf/a.tar`.
        [b'-', rest @ ..] if drive(rest.get(1..).unwrap_or_default()).is_some() => at += 2,
        [b'-', rest @ ..] => at += 1 + length_while(rest, |byte| byte.is_ascii_alphanumeric()),
        // After exactly two slashes, a URL names a host.
        [b'/', b'/', host @ ..] if before == Some(b':') && !host.starts_with(b"/") => {
            at += 2 + if host.starts_with(b"localhost/") { "localhost".len() } else { 0 };
        }
        _ => {}
    }
    while text[at..].starts_with(b"//") {
        at += 1;
    }
    let (origin, length) = origin(&text[at..], text[..at].ends_with(b"cd "))?;
    Some(Start { origin, at, names_at: at + length, is_doubtful })
}

/// With its length.
fn origin(text: &[u8], must_be_path: bool) -> Option<(Origin, usize)> {
    let variable = |name: &[u8]| Origin::Variable(String::from_utf8_lossy(name).into_owned());
    let is_per_process = |start: &&str| {
        text.strip_prefix(start.as_bytes()).is_some_and(|rest| !rest.starts_with(b"root/"))
    };
    if let Some((root, length)) = drive(text) {
        return Some((Origin::Root(root), length));
    }
    match text {
        _ if PER_PROCESS.iter().any(is_per_process) => None,
        [b'/', ..] => Some((Origin::Root(PathBuf::from("/")), 0)),
        [b'$', b'{', rest @ ..] => {
            let name = &rest[..length_while(rest, is_in_identifier)];
            // With a fallback, as in `${HOME:-/x}`, a variable that is set stands for itself.
            let after = &rest[name.len()..];
            let is_itself =
                matches!(after, [b'}' | b'-' | b'?' | b'=', ..] | [b':', b'-' | b'?' | b'=', ..]);
            is_itself.then_some((variable(name), memchr::memchr(b'}', text)? + 1))
        }
        [b'$', rest @ ..] => {
            let name = &rest[..length_while(rest, is_in_identifier)];
            Some((variable(name), name.len() + 1))
        }
        // Between spaces it is more often an operator.
        [b'~', b' ', ..] if !must_be_path => None,
        [b'~', rest @ ..] => {
            let user = &rest[..length_while(rest, |byte| is_plain(byte) && !is_separator(byte))];
            let is_own = user.is_empty() || std::env::var_os("USER") == Some(os_string(user));
            is_own.then(|| (variable(b"HOME"), user.len() + 1))
        }
        [first, ..] => is_plain(*first).then_some((Origin::Relative, 0)),
        [] => None,
    }
}

/// The root of a Windows path, with the length of its `C:` or `\\server\share`.
fn drive(text: &[u8]) -> Option<(PathBuf, usize)> {
    let text = cfg!(windows).then(|| os_string(&text[..text.len().min(LONGEST_NAME)]))?;
    let Component::Prefix(prefix) = Path::new(&text).components().next()? else { return None };
    let root = Path::new(prefix.as_os_str()).join(path::MAIN_SEPARATOR_STR);
    Path::new(&text).has_root().then_some((root, prefix.as_os_str().len()))
}

/// The name that `text` begins with, and its length there. Since a name may hold spaces and
/// punctuation, this is the longest that `dir` has, or else all up to the first of those.
pub(super) fn name(text: &[u8], dir: &Path) -> (OsString, usize) {
    let text = &text[..text.len().min(LONGEST_NAME)];
    let most = length_while(text, |byte| !is_separator(byte));
    let least = length_while(&text[..most], is_plain);
    let ends = (least..=most).rev().filter(|&end| end == most || !is_plain(text[end]));
    let mut names = ends.flat_map(|end| readings(&text[..end]).map(move |name| (name, end)));
    let existing = names.find(|(name, _)| dir.join(name).symlink_metadata().is_ok());
    existing.unwrap_or_else(|| (os_string(&text[..least]), least))
}

/// As it stands, as a shell reads it, and as a URL has it.
fn readings(typed: &[u8]) -> impl Iterator<Item = OsString> + use<> {
    let unescaped = typed.iter().copied().filter(|byte| *byte != b'\\').collect();
    let mut readings = vec![typed.to_vec(), unescaped, percent_decode(typed).collect()];
    readings.dedup();
    readings.into_iter().map(|name| os_string(&name))
}

/// Whether `text` begins with a wildcard pattern, or with a name made from variables or quotes,
/// that could come out as `name`.
pub(super) fn could_become(text: &[u8], name: &[u8]) -> bool {
    let is_open = |byte: &u8| b"*?[]{}$\"'".contains(byte);
    let length = length_while(text, |byte| !is_separator(byte) && !b" \t\n;&|<>)".contains(&byte));
    let pattern = text[..length].strip_suffix(b"\"").or(text[..length].strip_suffix(b"'"));
    let pattern = pattern.unwrap_or(&text[..length]);
    let (Some(first), Some(last)) =
        (pattern.iter().position(is_open), pattern.iter().rposition(is_open))
    else {
        return false;
    };
    let mut tail = &pattern[last + 1..];
    if pattern[last] == b'$' {
        tail = &tail[length_while(tail, is_in_identifier)..];
    }
    name.starts_with(&pattern[..first]) && name.ends_with(tail)
}
