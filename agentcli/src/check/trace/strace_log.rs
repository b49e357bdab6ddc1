//! Parsing the log of `strace -f -y -xx`, whose lines look like this:
//!
//! ```text
//! 4711 openat(AT_FDCWD<\x2f\x61>, "\x62", O_RDONLY) = 3<\x2f\x61\x2f\x62>
//! ```
//!
//! `-f` puts the thread's id first, and `-y` puts a descriptor's path after it in angle brackets.
//! `-xx` writes every string in hex, so no comma, quote or bracket in a name can mislead a split.

use crate::check::os_bytes::os_string;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};

/// The system calls of a log, in the order in which they returned.
pub(super) struct StraceLog {
    lines: Lines<BufReader<File>>,
    /// strace splits a call over two lines if another thread's call comes between its start and its
    /// return. This has the first part, by thread.
    unfinished: HashMap<u32, String>,
}

impl StraceLog {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { lines: BufReader::new(File::open(path)?).lines(), unfinished: HashMap::new() })
    }

    /// `None` unless `line` completes a call.
    fn parse_line(&mut self, line: &str) -> Option<TracedSyscall> {
        let (thread, text) = line.split_once(' ')?;
        let thread = thread.parse().ok()?;
        let text = text.trim_start();

        if let Some(first_part) = text.strip_suffix("<unfinished ...>") {
            self.unfinished.insert(thread, first_part.trim_end().to_owned());
            return None;
        }
        if text.starts_with("<... ")
            && let Some((_, second_part)) = text.split_once("resumed>")
        {
            let first_part = self.unfinished.remove(&thread)?;
            return TracedSyscall::parse(thread, &(first_part + second_part));
        }
        TracedSyscall::parse(thread, text)
    }
}

impl Iterator for StraceLog {
    type Item = TracedSyscall;

    fn next(&mut self) -> Option<TracedSyscall> {
        loop {
            let line = self.lines.next()?.ok()?;
            if let Some(call) = self.parse_line(&line) {
                return Some(call);
            }
        }
    }
}

pub(super) struct TracedSyscall {
    pub(super) thread: u32,
    pub(super) name: String,
    /// The text between the parentheses.
    pub(super) args: String,
    /// `None` if the call failed.
    pub(super) result: Option<u32>,
    /// The file that the result is a descriptor of.
    pub(super) opened_path: Option<PathBuf>,
}

/// An argument of a system call that is a string.
pub(super) struct SyscallString {
    pub(super) text: OsString,
    /// The path of the descriptor that comes just before the string, as in `openat`.
    pub(super) preceding_dir: Option<PathBuf>,
}

impl TracedSyscall {
    fn parse(thread: u32, text: &str) -> Option<Self> {
        let (call, result) = text.rsplit_once(" = ")?;
        let (name, args) = call.trim_end().strip_suffix(')')?.split_once('(')?;
        let number = result.split([' ', '<']).next()?;
        Some(Self {
            thread,
            name: name.to_owned(),
            args: args.to_owned(),
            result: number.parse().ok(),
            opened_path: path_of_descriptor(result),
        })
    }

    pub(super) fn succeeded(&self) -> bool {
        self.result.is_some()
    }

    /// Whether this is `open`, `openat` or one of their like.
    pub(super) fn is_open(&self) -> bool {
        self.name.starts_with("open")
    }

    /// The string at `index`, counting only the arguments that are strings.
    pub(super) fn string_argument(&self, index: usize) -> Option<SyscallString> {
        let mut strings_seen = 0;
        let mut previous = "";
        for arg in self.args.split(", ") {
            if let Some(text) = leading_string(arg) {
                if strings_seen == index {
                    let preceding_dir = path_of_descriptor(previous);
                    return Some(SyscallString { text, preceding_dir });
                }
                strings_seen += 1;
            }
            previous = arg;
        }
        None
    }

    /// The file that the first argument is a descriptor of.
    pub(super) fn descriptor_path(&self) -> Option<PathBuf> {
        path_of_descriptor(self.args.split(", ").next()?)
    }

    /// The file in the address of a Unix socket.
    pub(super) fn socket_path(&self) -> Option<PathBuf> {
        let (_, address) = self.args.split_once("sun_path=")?;
        leading_string(address).map(PathBuf::from)
    }

    /// The command line of an `execve`, which is its first list in square brackets.
    pub(super) fn argv(&self) -> Vec<OsString> {
        let Some(list) = self.args.split(['[', ']']).nth(1) else { return Vec::new() };
        // Every second piece lies between an opening quote and a closing one.
        list.split('"').skip(1).step_by(2).map(decode_hex).collect()
    }
}

/// The string that `text` begins with, if `text` begins with a quote.
fn leading_string(text: &str) -> Option<OsString> {
    let hex = text.strip_prefix('"')?.split('"').next()?;
    Some(decode_hex(hex))
}

/// The path in `3<PATH>`. `None` for a descriptor that has no path, such as a pipe.
fn path_of_descriptor(text: &str) -> Option<PathBuf> {
    let (_, after_bracket) = text.split_once('<')?;
    let (hex, _) = after_bracket.split_once('>')?;
    let path = PathBuf::from(decode_hex(hex));
    path.is_absolute().then_some(path)
}

/// Decodes `\xNN` as if it were `%NN`. Every byte is in hex, so there is no real `%` to be misread.
fn decode_hex(text: &str) -> OsString {
    let bytes: Vec<u8> = percent_decode_str(&text.replace("\\x", "%")).collect();
    os_string(&bytes)
}
