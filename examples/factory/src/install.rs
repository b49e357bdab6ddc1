//! `factory install`.

use crate::errors::GitignoreNotMerged;
use crate::prompt::{SYSTEM_TEMPLATE, USER_TEMPLATE};
use crate::settings::{CONFIG, SYSTEM_PROMPT, USER_PROMPT};
use agentcli::{AgentCommand, Context, Error};
use anyhow::{Result, ensure};
use bstr::ByteSlice;
use clap::Args;
use fs_err::{self as fs, OpenOptions};
use serde::Serialize;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

const FILES: [(&str, &str); 4] = [
    (CONFIG, include_str!("../templates/factory.yaml")),
    (SYSTEM_PROMPT, SYSTEM_TEMPLATE),
    (USER_PROMPT, USER_TEMPLATE),
    (".factory/.env.sample", include_str!("../templates/env.sample")),
];

const IGNORED: [&str; 2] = ["/.factory/data/", "/.factory/.env"];

/// Put a config, prompts and an env sample into the target. Existing files are kept.
#[derive(Args, AgentCommand)]
#[agent(errors = GitignoreNotMerged)]
pub(crate) struct Install;

#[derive(Serialize)]
struct Installed {
    files: Vec<Stamped>,
}

#[derive(Serialize)]
struct Stamped {
    path: PathBuf,
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Created,
    Merged,
    Unchanged,
    /// It differs from what would be written, and was left alone.
    Kept,
}

#[agentcli::command]
impl Install {
    fn run(&self, cx: &Context) -> Result<Installed> {
        let mut files = Vec::new();
        for (name, content) in FILES {
            let path = cx.resolve(name);
            files.push(Stamped { outcome: stamp(&path, content)?, path });
        }
        let path = cx.resolve(".gitignore");
        let outcome = merge_gitignore(&path)?;
        let is_merged = !matches!(outcome, Outcome::Kept);
        files.push(Stamped { outcome, path: path.clone() });
        let installed = Installed { files };
        ensure!(is_merged, Error::from(GitignoreNotMerged(path)).with_data(installed));
        Ok(installed)
    }
}

fn stamp(path: &Path, content: &str) -> Result<Outcome> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    match OpenOptions::new().write(true).create_new(true).open(path) {
        Ok(mut file) => {
            // Left behind, half a file would pass for an edited one.
            file.write_all(content.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))?;
            Ok(Outcome::Created)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let same = fs::read(path).is_ok_and(|found| found == content.as_bytes());
            Ok(if same { Outcome::Unchanged } else { Outcome::Kept })
        }
        Err(error) => Err(error.into()),
    }
}

/// Only ever appends, so every byte that was there stays. A file that git cannot read is kept as it is.
fn merge_gitignore(path: &Path) -> Result<Outcome> {
    let existing = fs::read(path).ok();
    if path.is_symlink() || existing.as_ref().is_some_and(|bytes| bytes.contains(&0)) {
        return Ok(Outcome::Kept);
    }
    if existing.as_ref().is_some_and(|bytes| missing_lines(bytes).is_empty()) {
        return Ok(Outcome::Unchanged);
    }
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    // Read again under a lock, or two installs at once would both append.
    fs4::FileExt::lock(file.file())?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    file.write_all(missing_lines(&bytes).as_bytes())?;
    Ok(if existing.is_some() { Outcome::Merged } else { Outcome::Created })
}

/// What to append to a `.gitignore`, in its own line ending.
fn missing_lines(gitignore: &[u8]) -> String {
    let text = gitignore.strip_prefix("\u{feff}".as_bytes()).unwrap_or(gitignore);
    let newline = if text.contains_str("\r\n") { "\r\n" } else { "\n" };
    let has = |entry: &str| {
        let spellings = [entry.as_bytes(), entry.trim_start_matches('/').as_bytes()];
        text.lines().any(|line| spellings.contains(&line.trim_ascii_end()))
    };
    let mut lines: Vec<&str> = IGNORED.into_iter().filter(|entry| !has(entry)).collect();
    if lines.is_empty() {
        return String::new();
    }
    if !text.is_empty() && !text.ends_with(b"\n") {
        lines.insert(0, "");
    }
    lines.join(newline) + newline
}
