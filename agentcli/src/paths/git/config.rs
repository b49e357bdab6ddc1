//! The syntax of git's config files, which `.gitmodules` shares.
//!
//! Includes are not followed. git does not follow them either when it looks for a work tree.

/// The settings of some files, in order.
#[derive(Default)]
pub(super) struct Config(Vec<Setting>);

struct Setting {
    /// What stands between the brackets, such as `core` or `submodule "name"`.
    header: Vec<u8>,
    key: Vec<u8>,
    value: Vec<u8>,
}

impl Config {
    /// Adds the settings of a file, which outrank those so far.
    pub(super) fn add(&mut self, text: &[u8]) {
        let mut reader = Reader(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
        let mut header = Vec::new();
        while let Some(first) = reader.peek() {
            if first == b'[' {
                header = reader.header();
            } else if first.is_ascii_alphabetic() {
                let key = reader.key();
                self.0.push(Setting { header: header.clone(), key, value: reader.value() });
            } else if first.is_ascii_whitespace() {
                reader.take();
            } else {
                reader.skip_line();
            }
        }
    }

    pub(super) fn get(&self, section: &str, key: &str) -> Option<&[u8]> {
        let is_wanted = |setting: &&Setting| is(&setting.header, section) && is(&setting.key, key);
        Some(&self.0.iter().rfind(is_wanted)?.value)
    }

    pub(super) fn is_true(&self, section: &str, key: &str) -> bool {
        let Some(value) = self.get(section, key) else { return false };
        if ["true", "yes", "on"].iter().any(|word| is(value, word)) {
            return true;
        }
        // So is any number but zero.
        value.iter().any(|byte| matches!(byte, b'1'..=b'9'))
    }

    /// The values of `key`, in whichever section.
    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter(move |setting| is(&setting.key, key)).map(|setting| &*setting.value)
    }
}

fn is(text: &[u8], word: &str) -> bool {
    text.eq_ignore_ascii_case(word.as_bytes())
}

/// The text that is still to be read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    /// A CRLF comes as one newline.
    fn take(&mut self) -> Option<u8> {
        if self.0.starts_with(b"\r\n") {
            self.0 = &self.0[1..];
        }
        self.0.split_off_first().copied()
    }

    fn take_in_line(&mut self) -> Option<u8> {
        self.take().filter(|byte| *byte != b'\n')
    }

    fn skip_line(&mut self) {
        while self.take_in_line().is_some() {}
    }

    fn header(&mut self) -> Vec<u8> {
        self.take();
        let mut header = Vec::new();
        let mut is_quoted = false;
        while let Some(byte) = self.take_in_line() {
            match byte {
                b']' if !is_quoted => break,
                b'"' => is_quoted = !is_quoted,
                b'\\' => header.extend(self.take()),
                _ => header.push(byte),
            }
        }
        header
    }

    fn key(&mut self) -> Vec<u8> {
        let mut key = Vec::new();
        while self.peek().is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            key.extend(self.take());
        }
        key
    }

    /// What follows a key.
    fn value(&mut self) -> Vec<u8> {
        while matches!(self.peek(), Some(b' ' | b'\t')) {
            self.take();
        }
        if self.take() != Some(b'=') {
            return b"true".to_vec();
        }
        let mut value = Vec::new();
        let mut length_without_padding = 0;
        let mut is_quoted = false;
        while let Some(byte) = self.take_in_line() {
            match byte {
                b'#' | b';' if !is_quoted => {
                    self.skip_line();
                    break;
                }
                b' ' | b'\t' if !is_quoted => {
                    if !value.is_empty() {
                        value.push(byte);
                    }
                    continue;
                }
                b'"' => is_quoted = !is_quoted,
                b'\\' => value.extend(self.escaped()),
                _ => value.push(byte),
            }
            length_without_padding = value.len();
        }
        value.truncate(length_without_padding);
        value
    }

    /// What follows a backslash. At the end of a line that is nothing, and the value goes on.
    fn escaped(&mut self) -> Option<u8> {
        Some(match self.take_in_line()? {
            b'n' => b'\n',
            b't' => b'\t',
            b'b' => 0x08,
            other => other,
        })
    }
}
