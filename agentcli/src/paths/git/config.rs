//! The syntax of git's config files, which `.gitmodules` shares.
//!
//! Includes are not followed. git does not follow them either when it looks for a work tree.

use super::files::read_file;
use std::path::Path;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const BACKSPACE: u8 = 0x08;

/// The settings of one or more config files. A later setting overrides an earlier one.
#[derive(Default)]
pub(super) struct GitConfig {
    settings: Vec<GitSetting>,
}

struct GitSetting {
    /// What stands between the brackets, such as `core` or `submodule "name"`, without the quotes.
    section: Vec<u8>,
    key: Vec<u8>,
    value: Vec<u8>,
}

impl GitConfig {
    /// Adds the settings of the file at `path`, if it can be read.
    pub(super) fn add_file(&mut self, path: &Path) {
        let Some(text) = read_file(path) else { return };
        let mut parser = GitConfigParser::new(&text);
        let mut section = Vec::new();
        while let Some(first) = parser.peek() {
            if first == b'[' {
                section = parser.parse_section_header();
            } else if first.is_ascii_alphabetic() {
                let key = parser.parse_key();
                let value = parser.parse_value();
                self.settings.push(GitSetting { section: section.clone(), key, value });
            } else if first.is_ascii_whitespace() {
                parser.next_byte();
            } else {
                // The line is a comment, or is damaged.
                parser.skip_line();
            }
        }
    }

    /// The last value of `section.key`.
    pub(super) fn get(&self, section: &str, key: &str) -> Option<&[u8]> {
        let setting = self.settings.iter().rfind(|setting| {
            eq_ignore_case(&setting.section, section) && eq_ignore_case(&setting.key, key)
        })?;
        Some(&setting.value)
    }

    /// Every value of `key`, in whichever section.
    pub(super) fn get_all(&self, key: &str) -> impl Iterator<Item = &[u8]> {
        self.settings
            .iter()
            .filter(move |setting| eq_ignore_case(&setting.key, key))
            .map(|setting| setting.value.as_slice())
    }

    /// Whether `section.key` is set to a value that git takes as true.
    pub(super) fn is_true(&self, section: &str, key: &str) -> bool {
        let Some(value) = self.get(section, key) else { return false };
        if ["true", "yes", "on"].iter().any(|word| eq_ignore_case(value, word)) {
            return true;
        }
        // Any number but zero is true as well.
        value.iter().any(|byte| matches!(byte, b'1'..=b'9'))
    }
}

fn eq_ignore_case(text: &[u8], word: &str) -> bool {
    text.eq_ignore_ascii_case(word.as_bytes())
}

struct GitConfigParser<'a> {
    unread: &'a [u8],
}

impl<'a> GitConfigParser<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { unread: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text) }
    }

    fn peek(&self) -> Option<u8> {
        self.unread.first().copied()
    }

    /// Consumes one byte. A CRLF is returned as one newline.
    fn next_byte(&mut self) -> Option<u8> {
        if self.unread.starts_with(b"\r\n") {
            self.unread = &self.unread[1..];
        }
        self.unread.split_off_first().copied()
    }

    /// Like [`next_byte`](Self::next_byte), but returns `None` when it consumes a newline.
    fn next_in_line(&mut self) -> Option<u8> {
        self.next_byte().filter(|byte| *byte != b'\n')
    }

    fn skip_line(&mut self) {
        while self.next_in_line().is_some() {}
    }

    /// Parses `[section]`, starting at the opening bracket.
    fn parse_section_header(&mut self) -> Vec<u8> {
        self.next_byte();
        let mut section = Vec::new();
        let mut is_quoted = false;
        while let Some(byte) = self.next_in_line() {
            match byte {
                b']' if !is_quoted => break,
                b'"' => is_quoted = !is_quoted,
                b'\\' => section.extend(self.next_byte()),
                _ => section.push(byte),
            }
        }
        section
    }

    fn parse_key(&mut self) -> Vec<u8> {
        let mut key = Vec::new();
        while self.peek().is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            key.extend(self.next_byte());
        }
        key
    }

    /// Parses the `= value` that follows a key. A key without a value is true.
    fn parse_value(&mut self) -> Vec<u8> {
        while matches!(self.peek(), Some(b' ' | b'\t')) {
            self.next_byte();
        }
        if self.next_byte() != Some(b'=') {
            return b"true".to_vec();
        }

        let mut value = Vec::new();
        let mut length_without_padding = 0;
        let mut is_quoted = false;
        while let Some(byte) = self.next_in_line() {
            match byte {
                b'#' | b';' if !is_quoted => {
                    self.skip_line();
                    break;
                }
                // Unquoted blanks count only between other parts of the value.
                b' ' | b'\t' if !is_quoted => {
                    if !value.is_empty() {
                        value.push(byte);
                    }
                    continue;
                }
                b'"' => is_quoted = !is_quoted,
                b'\\' => value.extend(self.parse_escape()),
                _ => value.push(byte),
            }
            length_without_padding = value.len();
        }
        value.truncate(length_without_padding);
        value
    }

    /// Parses what follows a backslash. At the end of a line that is nothing, and the value goes on
    /// in the next line.
    fn parse_escape(&mut self) -> Option<u8> {
        Some(match self.next_in_line()? {
            b'n' => b'\n',
            b't' => b'\t',
            b'b' => BACKSPACE,
            other => other,
        })
    }
}
