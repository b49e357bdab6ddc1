//! Noticing a name that is not on the disk, beside an existing name that looks the same.
//!
//! A model cannot see how an accent is stored, or which kind of space, hyphen or quote a name has,
//! and writes the usual kind. Taken literally, its path would create a second entry that nobody can
//! tell from the first. A caller who does want the second entry writes `././` in the path.

use super::entry::entry_exists;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

/// A path that differs from the names on the disk only in ways that cannot be seen.
pub(crate) struct LookAlike {
    /// The whole path, with each name as the disk has it.
    pub(super) meant: PathBuf,
    /// The first name that differs, as the caller wrote it.
    pub(super) given_name: OsString,
    /// The first name that differs, as the disk has it.
    pub(super) real_name: OsString,
    /// The spelling that would be taken literally. `None` if the path has to exist.
    pub(super) literal: Option<PathBuf>,
}

impl LookAlike {
    /// Leaves out the literal spelling, which is of no use for a path that has to exist.
    pub(crate) fn without_literal(self) -> Self {
        Self { literal: None, ..self }
    }
}

/// Looks for look-alikes on the disk.
#[derive(Default)]
pub(crate) struct LookAlikeFinder {
    /// The last directory is remembered, since a line can name thousands of files in one directory.
    last_read: RefCell<DirIndex>,
}

impl LookAlikeFinder {
    /// `path` is the absolute form of `given`.
    pub(crate) fn find(&self, path: &Path, given: &Path) -> Option<LookAlike> {
        if !may_have_look_alike(given.as_os_str()) {
            return None;
        }
        if is_marked_literal(given) || entry_exists(path) {
            return None;
        }

        let mut meant = PathBuf::new();
        let mut first_difference = None;
        for component in path.components() {
            let name = component.as_os_str();
            let Some(real_name) = self.find_in_dir(&meant, name) else {
                meant.push(name);
                continue;
            };
            meant.push(&real_name);
            if first_difference.is_none() {
                first_difference = Some((name, real_name));
            }
        }

        let (given_name, real_name) = first_difference?;
        let literal = given.parent()?.join(".").join(".").join(given.file_name()?);
        Some(LookAlike {
            meant,
            given_name: given_name.to_owned(),
            real_name,
            literal: Some(literal),
        })
    }

    /// The entry of `dir` that looks like `name`, if `name` itself is not there.
    fn find_in_dir(&self, dir: &Path, name: &OsStr) -> Option<OsString> {
        if !dir.is_absolute() || !may_have_look_alike(name) {
            return None;
        }
        if entry_exists(&dir.join(name)) {
            return None;
        }

        let mut index = self.last_read.borrow_mut();
        if index.dir != dir {
            *index = DirIndex::read(dir);
        }
        let real_name = index.names_by_appearance.get(&appearance(name)?)?;
        if real_name == name { None } else { Some(real_name.clone()) }
    }
}

/// The names in one directory that may have look-alikes.
#[derive(Default)]
struct DirIndex {
    dir: PathBuf,
    names_by_appearance: HashMap<String, OsString>,
}

impl DirIndex {
    /// A directory that cannot be read counts as empty.
    fn read(dir: &Path) -> Self {
        let mut index = Self { dir: dir.to_owned(), names_by_appearance: HashMap::new() };
        let Ok(entries) = dir.read_dir() else { return index };
        for entry in entries.flatten() {
            let name = entry.file_name();
            if may_have_look_alike(&name)
                && let Some(appearance) = appearance(&name)
            {
                index.names_by_appearance.insert(appearance, name);
            }
        }
        index
    }
}

/// A key that is equal for all names that look the same. `None` if `name` is not UTF-8.
fn appearance(name: &OsStr) -> Option<String> {
    // These two loops compute Unicode's NFD. The crate's `nfd` would also link its much larger
    // tables for NFKD.
    let mut decomposed = Vec::new();
    for c in name.to_str()?.chars() {
        decompose_canonical(c, |part| decomposed.push(usual_punctuation(part)));
    }
    for accents in decomposed.split_mut(|c| canonical_combining_class(*c) == 0) {
        accents.sort_by_key(|c| canonical_combining_class(*c));
    }
    Some(decomposed.into_iter().collect())
}

/// The ASCII hyphen, quote or space that `c` looks like, or else `c` itself.
fn usual_punctuation(c: char) -> char {
    match c {
        '\u{2010}' | '\u{2011}' => '-',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}' | '\u{201d}' => '"',
        _ if c.is_whitespace() && !c.is_control() => ' ',
        _ => c,
    }
}

/// A quick test, which spares most paths any look at the disk.
fn may_have_look_alike(name: &OsStr) -> bool {
    name.as_encoded_bytes().iter().any(|byte| !byte.is_ascii() || b" -'\"".contains(byte))
}

/// Whether `given` holds `././`. A single `./` is too common to show that the name was chosen.
fn is_marked_literal(given: &Path) -> bool {
    let bytes = given.as_os_str().as_encoded_bytes();
    let names: Vec<_> = bytes.split(|byte| path::is_separator(char::from(*byte))).collect();
    names.windows(2).any(|pair| pair == [b".", b"."])
}
