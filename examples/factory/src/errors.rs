//! The failures whose advice is always the same. `--schema` and the skill list them.

use agentcli::AgentError;
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error, AgentError)]
pub(crate) enum RunError {
    /// Neither --agent nor factory.yaml names an agent.
    #[error("no agent is configured")]
    #[agent(exit = Precondition)]
    #[agent(suggestion = "Pass --agent PROGRAM, or set agent.program in factory.yaml")]
    NoAgent,
    /// The prompt holds no text.
    #[error("the prompt is empty")]
    #[agent(exit = Precondition, suggestion = "Say what the agent should do")]
    EmptyPrompt,
    /// The prompt looks like the name of a file, and there is none.
    #[error("there is no file {}", .0.display())]
    #[agent(exit = NotFound)]
    #[agent(suggestion = "Correct the name. If it is the task's text, pass - and send it on stdin")]
    NoPromptFile(PathBuf),
    /// A prompt, a template or the env file is not UTF-8.
    #[error("{0} is not UTF-8")]
    #[agent(exit = Precondition, suggestion = "Convert it to UTF-8")]
    NotText(String),
    /// A prompt, a template or the env file cannot be read.
    #[error("{0}")]
    #[agent(exit = Precondition)]
    #[agent(suggestion = "Correct the path, or run `factory install` to restore a default file")]
    FileUnreadable(io::Error),
    /// A template cannot be rendered.
    #[error("invalid template {0}")]
    #[agent(exit = Precondition)]
    #[agent(suggestion = "The variables are prompt, target, branch and engineer. \
        Put literal braces between {% raw %} and {% endraw %}")]
    TemplateInvalid(String),
    /// A line of the env file is malformed.
    #[error("variable {number} of {} is malformed", file.display())]
    #[agent(exit = Precondition, suggestion = "Write NAME=value, and quote a value that has spaces")]
    EnvFileInvalid { file: PathBuf, number: usize },
    /// --commit needs a name and an address for git.
    #[error("git does not know whom to commit as")]
    #[agent(exit = Precondition, suggestion = "Set user.name and user.email with `git config`")]
    NoGitIdentity,
    /// The name of --branch is taken.
    #[error("the branch {existing} already exists{but}")]
    #[agent(exit = Conflict)]
    #[agent(suggestion = "Pick another name, or switch to it and leave out --branch")]
    BranchExists { existing: String, but: String },
    /// The agent's program cannot be started.
    #[error("{0}")]
    #[agent(suggestion = "Name an executable on PATH, or give a path such as ./agent.sh")]
    AgentNotStarted(io::Error),
    /// The run's directory was removed while it ran.
    #[error("{} was removed during the run", .0.display())]
    #[agent(suggestion = "If the agent runs `git clean -x`, set data_dir outside the target")]
    RecordLost(PathBuf),
    /// The agent succeeded, but changed files that held your own work, so nothing was committed.
    #[error("the changed files hold earlier uncommitted work, so none was committed")]
    #[agent(exit = PartialFailure)]
    #[agent(suggestion = "Review them and commit; `factory diff` shows the agent's part")]
    UncommittedWork {
        #[agent(context)]
        files: Vec<PathBuf>,
    },
    /// The agent succeeded, but git did not commit its changes.
    #[error("{0:#}")]
    #[agent(exit = PartialFailure)]
    #[agent(suggestion = "The agent's changes are still in the work tree; commit them")]
    CommitFailed(anyhow::Error),
}

#[derive(Debug, thiserror::Error, AgentError)]
pub(crate) enum DiffError {
    /// The run has no record of its changes.
    #[error(
        "run {0} has no record of its changes: it is unfinished, was stopped early, or had no repository"
    )]
    #[agent(exit = NotFound)]
    #[agent(suggestion = "`factory diff --against HEAD` shows the work tree as it is now")]
    ChangesNotRecorded(String),
    /// --against names no commit.
    #[error("{0:?} names no commit")]
    #[agent(exit = NotFound, suggestion = "Name a branch, tag or commit of the target's history")]
    NoSuchRevision(String),
    /// --against shares no history with HEAD.
    #[error("{0:?} shares no history with HEAD")]
    #[agent(exit = NotFound, suggestion = "Name a branch, tag or commit of the target's history")]
    NoMergeBase(String),
}

/// The files are installed, but git cannot read .gitignore, so it does not ignore factory's data.
#[derive(Debug, thiserror::Error, AgentError)]
#[error("{} is a symlink or not UTF-8, so nothing was added to it", .0.display())]
#[agent(exit = PartialFailure, suggestion = "Make it a plain UTF-8 file, and install again")]
pub(crate) struct GitignoreNotMerged(pub(crate) PathBuf);

/// The target is not in a git repository.
#[derive(Debug, thiserror::Error, AgentError)]
#[error("{} is not in a git repository", .0.display())]
#[agent(exit = Precondition, code = "NOT_A_REPOSITORY")]
#[agent(suggestion = "Run `git init` there, or name another directory with --target-root")]
pub(crate) struct NoRepository(pub(crate) PathBuf);

/// The target is a checkout of jj or another system, and git would use the checkout around it.
#[derive(Debug, thiserror::Error, AgentError)]
#[error(
    "{} is a checkout of another system than git, and git would use {} in its place",
    checkout.display(),
    git_checkout.display()
)]
#[agent(exit = Precondition)]
#[agent(suggestion = "Make it a git checkout too (in jj's first workspace, run \
    `jj git colocation enable`), or name a git checkout with --target-root")]
pub(crate) struct NotAGitCheckout {
    #[agent(context)]
    pub(crate) checkout: PathBuf,
    #[agent(context)]
    pub(crate) git_checkout: PathBuf,
}

/// The target has no such run.
#[derive(Debug, thiserror::Error, AgentError)]
#[error("{} has no {which}", target.display())]
#[agent(exit = NotFound, suggestion = "`factory runs` lists the runs, and `factory run` starts one")]
pub(crate) struct NoSuchRun {
    pub(crate) target: PathBuf,
    pub(crate) which: String,
}
