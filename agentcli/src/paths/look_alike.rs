//! A name that is not on the disk, beside one that looks the same.
//!
//! A model cannot see how an accent is stored, or which kind of space, hyphen or quote a name has, and
//! writes the usual one. Taken literally, that would make a second entry which nobody can tell
//! from the first.

use super::exists;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

pub(crate) struct LookAlike {
    /// The whole path, with each name as the disk has it.
    pub(super) meant: PathBuf,
    /// The first name that differs.
    pub(super) given_name: OsString,
    pub(super) real_name: OsString,
    /// The spelling that is taken literally. `None` if the path has to exist.
    pub(crate) literal: Option<PathBuf>,
}

/// It remembers the directory that it read last, since a line can name thousands of files in one.
#[derive(Default)]
pub(crate) struct LookAlikes(RefCell<Listing>);

#[derive(Default)]
struct Listing {
    dir: PathBuf,
    by_appearance: BTreeMap<String, OsString>,
}

impl LookAlikes {
    /// `path` is the absolute form of `given`.
    pub(crate) fn find(&self, path: &Path, given: &Path) -> Option<LookAlike> {
        if !can_mislead(given.as_os_str()) || is_literal(given) || exists(path) {
            return None;
        }
        let mut meant = PathBuf::new();
        let mut first_difference = None;
        for part in path.components() {
            let name = part.as_os_str();
            match self.twin_in(&meant, name) {
                Some(twin) => {
                    meant.push(&twin);
                    first_difference.get_or_insert((name.to_owned(), twin));
                }
                None => meant.push(name),
            }
        }
        let (given_name, real_name) = first_difference?;
        let literal = given.parent()?.join(".").join(".").join(given.file_name()?);
        Some(LookAlike { meant, given_name, real_name, literal: Some(literal) })
    }

    /// The entry of `dir` that looks like `name`, if `name` itself is not there.
    fn twin_in(&self, dir: &Path, name: &OsStr) -> Option<OsString> {
        if !dir.is_absolute() || !can_mislead(name) || exists(&dir.join(name)) {
            return None;
        }
        let mut listing = self.0.borrow_mut();
        if listing.dir != dir {
            *listing = Listing::of(dir);
        }
        listing.by_appearance.get(&appearance(name)?).filter(|twin| *twin != name).cloned()
    }
}

impl Listing {
    fn of(dir: &Path) -> Self {
        let mut by_appearance = BTreeMap::new();
        for entry in dir.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if can_mislead(&name)
                && let Some(appearance) = appearance(&name)
            {
                by_appearance.insert(appearance, name);
            }
        }
        Self { dir: dir.to_owned(), by_appearance }
    }
}

/// The same for all names that look the same.
fn appearance(name: &OsStr) -> Option<String> {
    let usual = |c: char| match c {
        '\u{2010}' | '\u{2011}' => '-',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}' | '\u{201d}' => '"',
        _ if c.is_whitespace() && !c.is_control() => ' ',
        _ => c,
    };
    // This is NFD. The crate's `nfd` would also link its much larger tables for NFKD.
    let mut parts = Vec::new();
    for c in name.to_str()?.chars() {
        decompose_canonical(c, |part| parts.push(usual(part)));
    }
    for accents in parts.split_mut(|c| canonical_combining_class(*c) == 0) {
        accents.sort_by_key(|c| canonical_combining_class(*c));
    }
    Some(parts.into_iter().collect())
}

fn can_mislead(name: &OsStr) -> bool {
    name.as_encoded_bytes().iter().any(|byte| !byte.is_ascii() || b" -'\"".contains(byte))
}

/// Whether `given` holds `././`. A single `./` is too common to mean that the name was chosen.
fn is_literal(given: &Path) -> bool {
    let bytes = given.as_os_str().as_encoded_bytes();
    let parts: Vec<_> = bytes.split(|byte| path::is_separator(char::from(*byte))).collect();
    parts.windows(2).any(|pair| pair == [b".", b"."])
}
