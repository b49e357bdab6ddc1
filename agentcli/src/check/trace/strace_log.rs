//! Reading the log of `strace -f -y -xx`.
//!
//! `-xx` writes every string in hex, so no comma, quote or bracket in a name can mislead a split.

use crate::check::excerpt::os_string;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

pub(super) struct Syscall {
    pub(super) thread: u32,
    pub(super) name: String,
    pub(super) args: String,
    /// `None` if it failed.
    pub(super) result: Option<u32>,
    /// What the result is a descriptor of.
    pub(super) opened: Option<PathBuf>,
}

/// The calls in the order in which they returned.
pub(super) fn syscalls(log: &Path) -> io::Result<impl Iterator<Item = Syscall>> {
    let mut unfinished: HashMap<u32, String> = HashMap::new();
    let lines = BufReader::new(File::open(log)?).lines().map_while(Result::ok);
    Ok(lines.filter_map(move |line| {
        let (thread, text) = line.split_once(' ')?;
        let (thread, text) = (thread.parse().ok()?, text.trim_start());
        if let Some(start) = text.strip_suffix("<unfinished ...>") {
            unfinished.insert(thread, start.trim_end().to_owned());
            return None;
        }
        match text.strip_prefix("<... ").and_then(|text| text.split_once("resumed>")) {
            Some((_, end)) => Syscall::parse(thread, &(unfinished.remove(&thread)? + end)),
            None => Syscall::parse(thread, text),
        }
    }))
}

impl Syscall {
    fn parse(thread: u32, text: &str) -> Option<Self> {
        let (call, result) = text.rsplit_once(" = ")?;
        let (name, args) = call.trim_end().strip_suffix(')')?.split_once('(')?;
        let opened = descriptor(result);
        let result = result.split([' ', '<']).next()?.parse().ok();
        Some(Self { thread, name: name.to_owned(), args: args.to_owned(), result, opened })
    }

    /// The string arguments, each with the directory descriptor that precedes it, if one does.
    pub(super) fn paths(&self) -> impl Iterator<Item = (Option<PathBuf>, PathBuf)> {
        let mut previous = "";
        self.args.split(", ").filter_map(move |arg| {
            let before = std::mem::replace(&mut previous, arg);
            Some((descriptor(before), decode(arg.strip_prefix('"')?.split('"').next()?).into()))
        })
    }

    /// What the first argument is a descriptor of.
    pub(super) fn descriptor(&self) -> Option<PathBuf> {
        descriptor(self.args.split(", ").next()?)
    }

    /// The file of a Unix socket's address.
    pub(super) fn socket_path(&self) -> Option<PathBuf> {
        Some(decode(self.args.split_once("sun_path=\"")?.1.split('"').next()?).into())
    }

    /// The arguments of an `execve`.
    pub(super) fn argv(&self) -> Vec<OsString> {
        let list = self.args.split(['[', ']']).nth(1).unwrap_or_default();
        list.split('"').skip(1).step_by(2).map(decode).collect()
    }
}

/// `None` for what has no path, such as a pipe.
fn descriptor(arg: &str) -> Option<PathBuf> {
    let path = PathBuf::from(decode(arg.split_once('<')?.1.split_once('>')?.0));
    path.is_absolute().then_some(path)
}

/// Every byte is written `\xNN`, so there is no `%` to be misread.
fn decode(text: &str) -> OsString {
    os_string(&percent_decode_str(&text.replace("\\x", "%")).collect::<Vec<_>>())
}
