//! What is known about one run.

use crate::agent::Agent;
use crate::prompt::Task;
use crate::settings::Settings;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Serialize)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) status: Status,
    /// The prompt's first line.
    pub(crate) summary: String,
    pub(crate) prompt_file: Option<PathBuf>,
    pub(crate) engineer: Option<String>,
    pub(crate) agent: String,
    /// Where the agent works: the repository's top, or the base if there is no repository.
    pub(crate) target: PathBuf,
    pub(crate) branch: Option<String>,
    /// HEAD as the agent started.
    pub(crate) start_commit: Option<String>,
    /// What `--commit` made.
    pub(crate) commit: Option<String>,
    pub(crate) started_at: Timestamp,
    pub(crate) finished_at: Option<Timestamp>,
    /// The agent's; null unless it exited by itself.
    pub(crate) exit_code: Option<i32>,
    pub(crate) error: Option<String>,
    /// Null if they are not known, which is not to say that there are none.
    pub(crate) changed_files: Option<Vec<PathBuf>>,
    #[serde(skip)]
    pub(crate) stat: Option<String>,
    pub(crate) directory: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Running,
    Succeeded,
    Failed,
    /// By a timeout or a signal.
    Cancelled,
    /// Never stored: it is how `Running` reads once the process is gone.
    Interrupted,
}

impl Record {
    pub(crate) fn new(settings: &Settings, target: PathBuf, task: &Task, agent: &Agent) -> Self {
        let started_at = Timestamp::now();
        let id = format!("{}-{:08x}", started_at.strftime("%Y%m%d-%H%M%S"), fastrand::u32(..));
        Self {
            directory: settings.runs_dir().join(&id),
            id,
            status: Status::Running,
            summary: task.summary(),
            prompt_file: task.file.clone(),
            engineer: None,
            agent: agent.name(),
            target,
            branch: None,
            start_commit: None,
            commit: None,
            started_at,
            finished_at: None,
            exit_code: None,
            error: None,
            changed_files: None,
            stat: None,
        }
    }

    pub(crate) fn events_file(&self) -> PathBuf {
        self.directory.join("events.jsonl")
    }

    pub(crate) fn log_file(&self) -> PathBuf {
        self.directory.join("agent.log")
    }

    pub(crate) fn patch_file(&self) -> PathBuf {
        self.directory.join("changes.patch")
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.directory.join("lock")
    }
}
