//! `factory diff`.

use crate::errors::{DiffError, NoRepository, NoSuchRun, NotAGitCheckout};
use crate::git::{Change, Discovery, Git};
use crate::settings::{ConfigFlag, Settings};
use crate::store::Database;
use agentcli::{AgentCommand, Context};
use anyhow::Result;
use clap::Args;
use fs_err as fs;
use serde::Serialize;
use std::path::PathBuf;

/// Show what a run changed, or how the work tree differs from a branch.
#[derive(Args, AgentCommand)]
#[agent(safe, errors = DiffError, errors = NoRepository, errors = NotAGitCheckout, errors = NoSuchRun)]
pub(crate) struct Diff {
    /// The run to show [default: the newest].
    run: Option<String>,
    /// Compare the work tree with the commit at which it forked from this revision.
    #[arg(long, value_name = "REVISION", conflicts_with = "run")]
    against: Option<String>,
    /// Leave out the patch.
    #[arg(long)]
    stat: bool,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    source: Source,
    files: Vec<Change>,
    stat: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Source {
    Run { run: String, patch_file: PathBuf },
    WorkTree { merge_base: String, dirty: bool, untracked_files: Vec<PathBuf> },
}

#[agentcli::command]
impl Diff {
    fn run(&self, cx: &Context) -> Result<Report> {
        let settings = Settings::load(cx, &self.config)?;
        match &self.against {
            Some(revision) => self.of_work_tree(cx, &settings, revision),
            None => self.of_run(&settings),
        }
    }

    fn of_run(&self, settings: &Settings) -> Result<Report> {
        let database = Database::read(settings)?;
        let record = database.find(self.run.as_deref())?;
        let patch_file = record.patch_file();
        let stat = record.stat.ok_or_else(|| DiffError::ChangesNotRecorded(record.id.clone()))?;
        let patch = if self.stat { None } else { Some(lossy(&fs::read(&patch_file)?)) };
        let files = database.changes(&record.id)?;
        Ok(Report { source: Source::Run { run: record.id, patch_file }, files, stat, patch })
    }

    fn of_work_tree(&self, cx: &Context, settings: &Settings, revision: &str) -> Result<Report> {
        let git = match Git::discover(cx)? {
            Discovery::Found(git) => git.overlooking(settings.private_paths()),
            Discovery::Missing(reason) => return Err(reason.into()),
        };
        let commit = |name: &str| -> Result<_> {
            Ok(git.rev(name)?.ok_or_else(|| DiffError::NoSuchRevision(name.into()))?)
        };
        let fork = git.merge_base(&commit(revision)?, &commit("HEAD")?)?;
        let fork = fork.ok_or_else(|| DiffError::NoMergeBase(revision.into()))?;

        let diff = git.diff(&fork, None)?;
        let source = Source::WorkTree {
            merge_base: git.short_sha(&fork)?,
            dirty: git.is_dirty()?,
            untracked_files: git.untracked_files()?,
        };
        let patch = if self.stat { None } else { Some(lossy(&diff.text()?)) };
        Ok(Report { source, files: diff.files()?, stat: diff.stat()?, patch })
    }
}

/// JSON has no place for other bytes; a run's `patch_file` keeps them.
fn lossy(patch: &[u8]) -> String {
    String::from_utf8_lossy(patch).into_owned()
}
