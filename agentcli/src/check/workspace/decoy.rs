//! A directory that looks like the project and is not, so that using it by mistake shows.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Names nearest the top come first, and those are the ones that programs look for.
const MOST_ENTRIES: usize = 2000;

/// Version managers read these to choose an interpreter, before the program has begun. The decoy
/// has the project's own, and reading them is not held against the program.
pub(in crate::check) const VERSION_FILES: [&str; 11] = [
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

pub(super) fn build(project: &Path, decoy: &Path, skipped: &Path) -> io::Result<()> {
    fs::create_dir_all(decoy)?;
    let (mut pending, mut room) = (VecDeque::from([PathBuf::new()]), MOST_ENTRIES);
    while let Some(dir) = pending.pop_front() {
        let entries = fs::read_dir(project.join(&dir)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        names.sort();
        names.truncate(room);
        room -= names.len();
        for name in names {
            let path = dir.join(&name);
            let (real, fake) = (project.join(&path), decoy.join(&path));
            if name == ".git" {
                repository(&fake)?;
            } else if real.is_dir() {
                fs::create_dir(&fake)?;
                if !real.is_symlink() && real != skipped {
                    pending.push_back(path);
                }
            } else if VERSION_FILES.iter().any(|file| name == *file) && real.is_file() {
                write(&fake, &fs::read(&real).unwrap_or_default())?;
            } else if path.extension().is_some_and(|extension| extension == "json") {
                write(&fake, b"{\"decoy\": true}\n")?;
            } else {
                // A comment in most formats, so that a program goes on rather than fails.
                write(&fake, b"# decoy\n")?;
            }
        }
    }
    // With this, a listing differs too.
    write(&decoy.join("only-in-the-decoy.txt"), b"# decoy\n")
}

/// The least that git takes for a repository, with a branch and a user of its own.
fn repository(git_dir: &Path) -> io::Result<()> {
    fs::create_dir_all(git_dir.join("objects"))?;
    fs::create_dir_all(git_dir.join("refs"))?;
    write(&git_dir.join("HEAD"), b"ref: refs/heads/decoy\n")?;
    write(&git_dir.join("config"), b"[user]\nname = Decoy\nemail = decoy@example.invalid\n")
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(content)?;
    // Long ago, so that a write shows however coarse the clock is.
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
}
