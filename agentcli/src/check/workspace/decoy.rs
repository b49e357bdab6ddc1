//! Building the decoy: a directory with the project's file names but other contents, so that a
//! program which uses it by mistake gives another result.

use crate::check::dirs::{CheckDirs, LaunchFrom};
use crate::paths::sorted_names;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_DECOY_ENTRIES: usize = 2000;

/// This is a comment in most formats, so that a program which reads it goes on rather than fails.
const DECOY_TEXT: &[u8] = b"# decoy\n";
const DECOY_JSON: &[u8] = b"{\"decoy\": true}\n";

/// Version managers read these files to choose an interpreter, before the program has begun. The
/// decoy has the project's own, and reading them is not held against the program.
pub(crate) const VERSION_FILES: [&str; 11] = [
    ".go-version",
    ".java-version",
    ".mise.toml",
    ".node-version",
    ".nvmrc",
    ".perl-version",
    ".python-version",
    ".ruby-version",
    ".tool-versions",
    "rust-toolchain",
    "rust-toolchain.toml",
];

pub(super) fn build(dirs: &CheckDirs) -> io::Result<()> {
    let decoy = dirs.launch_dir(LaunchFrom::Decoy);
    fs::create_dir_all(&decoy)?;

    // The walk is breadth first, since programs look for the names nearest the top.
    let mut pending_dirs = VecDeque::from([PathBuf::new()]);
    let mut entries_left = MAX_DECOY_ENTRIES;
    while let Some(dir) = pending_dirs.pop_front() {
        let mut names = sorted_names(&dirs.original.join(&dir));
        names.truncate(entries_left);
        entries_left -= names.len();

        for name in names {
            let relative = dir.join(&name);
            let real = dirs.original.join(&relative);
            let fake = decoy.join(&relative);
            if name == ".git" {
                create_repository(&fake)?;
            } else if real.is_dir() {
                fs::create_dir(&fake)?;
                if !real.is_symlink() && real != dirs.temp_root {
                    pending_dirs.push_back(relative);
                }
            } else {
                imitate_file(&real, &fake)?;
            }
        }
    }

    // This file makes a listing of the decoy differ from a listing of the project.
    write_backdated(&decoy.join("only-in-the-decoy.txt"), DECOY_TEXT)
}

fn imitate_file(real: &Path, fake: &Path) -> io::Result<()> {
    let is_version_file = VERSION_FILES.iter().any(|name| real.ends_with(name)) && real.is_file();
    if is_version_file {
        // A version file that cannot be read chooses no version, and neither does an empty one.
        write_backdated(fake, &fs::read(real).unwrap_or_default())
    } else if real.extension().is_some_and(|extension| extension == "json") {
        write_backdated(fake, DECOY_JSON)
    } else {
        write_backdated(fake, DECOY_TEXT)
    }
}

/// Creates the least that git takes for a repository, with a branch and a user of its own.
fn create_repository(git_dir: &Path) -> io::Result<()> {
    fs::create_dir_all(git_dir.join("objects"))?;
    fs::create_dir_all(git_dir.join("refs"))?;
    write_backdated(&git_dir.join("HEAD"), b"ref: refs/heads/decoy\n")?;
    let config = b"[user]\nname = Decoy\nemail = decoy@example.invalid\n";
    write_backdated(&git_dir.join("config"), config)
}

/// The file gets an old modification time, so that a later write shows however coarse the clock is.
fn write_backdated(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(contents)?;
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
}
