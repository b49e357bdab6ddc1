//! `factory run`.

use crate::agent::{Agent, Program};
use crate::errors::{NoRepository, NotAGitCheckout, RunError};
use crate::git::{self, Discovery, Git, Oid, Turn};
use crate::prompt::{Prompts, Task};
use crate::settings::{ConfigFlag, Settings};
use crate::store::{Database, Event, Record, Recorder, Status};
use agentcli::{AgentCommand, Context, Error, Exit};
use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use minijinja::context;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Give a prompt to an agent in the target repository, and record what it does.
#[derive(Args, AgentCommand)]
#[agent(errors = RunError, errors = NoRepository, errors = NotAGitCheckout)]
pub(crate) struct Run {
    /// The task: text, a file, or - for stdin.
    #[arg(allow_hyphen_values = true)]
    prompt: OsString,
    /// The agent to start, instead of the configured one.
    #[rooted]
    #[arg(long, value_name = "PROGRAM")]
    agent: Option<Program>,
    #[command(flatten)]
    config: ConfigFlag,
    /// A template to use instead of the configured system prompt.
    #[rooted(file)]
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// A template to use instead of the configured user prompt.
    #[rooted(file)]
    #[arg(long, value_name = "FILE")]
    user_prompt: Option<PathBuf>,
    /// Create this branch, and switch to it, before the agent starts.
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Commit the files that the agent changed, and no others, if it succeeds.
    #[arg(long)]
    commit: bool,
    /// The commit's message [default: the prompt's first line].
    #[arg(long, short, requires = "commit", allow_hyphen_values = true, value_name = "TEXT")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    message: Option<String>,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    record: Record,
    log_file: PathBuf,
    events_file: PathBuf,
    database: PathBuf,
}

#[agentcli::command]
impl Run {
    fn validate(&self, cx: &Context) -> Result<()> {
        ensure!(!self.prompt.is_empty(), "PROMPT is empty");
        if let Some(name) = &self.branch {
            ensure!(git::is_branch_name(cx, name)?, "--branch {name:?} is not a valid branch name");
        }
        Ok(())
    }

    fn run(&self, cx: &Context) -> Result<Report> {
        // All that can be refused comes first, while nothing has been written.
        let settings = Settings::load(cx, &self.config)?;
        let agent = Agent::choose(self.agent.as_ref(), &settings)?;
        let task = Task::read(cx, &self.prompt)?;
        let git = self.repository(cx)?;
        let target = git.as_ref().map_or(cx.cwd(), Git::root).to_owned();
        let mut record = Record::new(&settings, target, &task, &agent);
        record.engineer = git::engineer(cx, git.as_ref())?;
        self.prompts(&settings, &task, &record, git.as_ref())?;

        let database = Database::create(&settings)?;
        let git = git.map(|git| git.overlooking(settings.private_paths()));
        let _turn =
            git.as_ref().map(|git| git.wait_for_work_tree(self.moves_head())).transpose()?;
        // The runs that went first may have created a branch, or switched to one.
        let branch_turn = self.reserve_branch(git.as_ref())?;
        let prompts = self.prompts(&settings, &task, &record, git.as_ref())?;
        let mut recorder = Recorder::start(database, record)?;
        let outcome = self.perform(cx, git.as_ref(), branch_turn, &agent, &prompts, &mut recorder);

        let (status, error) = match outcome {
            Ok(()) => (Status::Succeeded, None),
            // The framework answers TIMEOUT or CANCELLED, and includes the report.
            Err(_) if cx.cancelled() => (Status::Cancelled, None),
            Err(cause) => (Status::Failed, Some(explain(cause))),
        };
        let unsaved = recorder.finish(status, error.as_ref()).err().map(explain);
        let record = recorder.record;
        let (log_file, events_file) = (record.log_file(), record.events_file());
        let report = Report { record, log_file, events_file, database: settings.database };
        match unsaved.or(error) {
            Some(error) => Err(error.with_data(report).into()),
            None => Ok(report),
        }
    }

    fn moves_head(&self) -> bool {
        self.commit || self.branch.is_some()
    }

    /// The target's repository, if it can do what the options ask.
    fn repository(&self, cx: &Context) -> Result<Option<Git>> {
        let git = match Git::discover(cx)? {
            Discovery::Found(git) => git,
            Discovery::Missing(reason) => {
                ensure!(!self.moves_head(), reason);
                cx.warn(reason.code(), format!("{reason}, so changes are not recorded"));
                return Ok(None);
            }
        };
        self.ensure_branch_is_new(&git)?;
        ensure!(!self.commit || git.has_identity()?, RunError::NoGitIdentity);
        Ok(Some(git))
    }

    fn ensure_branch_is_new(&self, git: &Git) -> Result<()> {
        let Some(name) = &self.branch else { return Ok(()) };
        let Some(existing) = git.branch_in_the_way(name)? else { return Ok(()) };
        let but = format!(", so git cannot also have {name}");
        let but = if existing == *name { String::new() } else { but };
        Err(RunError::BranchExists { existing, but }.into())
    }

    /// Keeps other runs from taking the name of `--branch`, until the turn is dropped.
    fn reserve_branch(&self, git: Option<&Git>) -> Result<Option<Turn>> {
        let Some(git) = git.filter(|_| self.branch.is_some()) else { return Ok(None) };
        let turn = git.wait_for_branches()?;
        self.ensure_branch_is_new(git)?;
        Ok(Some(turn))
    }

    fn prompts(
        &self,
        settings: &Settings,
        task: &Task,
        record: &Record,
        git: Option<&Git>,
    ) -> Result<Prompts> {
        let current = git.map(Git::current_branch).transpose()?.flatten();
        let variables = context! {
            prompt => task.text.as_str(),
            target => record.target.display().to_string(),
            branch => self.branch.as_deref().or(current.as_deref()).unwrap_or_default(),
            engineer => record.engineer.as_deref().unwrap_or_default(),
        };
        Prompts::render(
            self.system_prompt.as_deref().or(settings.prompts.system.as_deref()),
            self.user_prompt.as_deref().or(settings.prompts.user.as_deref()),
            &variables,
        )
    }

    fn perform(
        &self,
        cx: &Context,
        git: Option<&Git>,
        branch_turn: Option<Turn>,
        agent: &Agent,
        prompts: &Prompts,
        recorder: &mut Recorder,
    ) -> Result<()> {
        let steps = if self.commit { 4 } else { 3 };
        let progress = |done, step: &str| cx.progress(done, Some(steps), step);
        progress(0, "preparing the run");
        let stdin = prompts.save(&recorder.record.directory.join("prompts"))?;
        let before = git.map(|git| self.prepare(git, branch_turn, recorder)).transpose()?;

        // Asking now also tells the framework to wait for the record, should the call be stopped.
        ensure!(!cx.cancelled(), "cancelled");
        recorder.log(&Event::AgentStarted { agent: &agent.name() })?;
        progress(1, "the agent is working");
        let status = agent.work(cx, &recorder.record, &stdin)?;
        recorder.record.exit_code = status.code();
        recorder.log(&Event::AgentExited { exit_code: status.code() })?;
        // An agent that is told to stop may well exit with 0.
        ensure!(!cx.cancelled(), "cancelled");

        progress(2, "recording the changes");
        // What a failing agent changed is recorded too, but never committed.
        let noted = before.as_ref().map(|before| before.record_changes(recorder)).transpose();
        ensure!(status.success(), agent.failure(status, &recorder.record.log_file()));
        noted?;
        if let Some(before) = before.filter(|_| self.commit) {
            progress(3, "committing");
            self.commit_changes(cx, &before, recorder)?;
        }
        progress(steps, "done");
        Ok(())
    }

    fn prepare<'a>(
        &self,
        git: &'a Git,
        branch_turn: Option<Turn>,
        recorder: &mut Recorder,
    ) -> Result<Before<'a>> {
        recorder.record.branch = git.current_branch()?;
        if let Some(name) = &self.branch {
            git.create_branch(name)?;
            recorder.log(&Event::BranchCreated { branch: name })?;
            recorder.record.branch = Some(name.clone());
        }
        drop(branch_turn);
        recorder.record.start_commit = git.rev("HEAD")?.map(String::from);
        recorder.save()?;
        let mut uncommitted = git.changed_files()?;
        // An agent that rewrites .gitignore must not get the user's secrets committed.
        uncommitted.extend(git.ignored_paths()?);
        Ok(Before { git, tree: git.snapshot()?, uncommitted })
    }

    fn commit_changes(&self, cx: &Context, before: &Before, recorder: &mut Recorder) -> Result<()> {
        let (git, record) = (before.git, &recorder.record);
        // The agent may have committed some of its changes itself.
        let uncommitted = git.changed_files()?;
        let changed = record.changed_files.iter().flatten();
        let files: BTreeSet<&Path> =
            changed.filter(|file| uncommitted.contains(*file)).map(PathBuf::as_path).collect();
        if files.is_empty() {
            cx.warn("NOTHING_TO_COMMIT", "the agent left no changes to commit");
            return Ok(());
        }

        let shared = files.iter().filter(|file| before.had_work_in(file));
        let shared: Vec<_> = shared.map(PathBuf::from).collect();
        ensure!(shared.is_empty(), RunError::UncommittedWork { files: shared });

        let subject = self.message.as_ref().unwrap_or(&record.summary);
        let message = format!("{subject}\n\nFactory-Run: {}", record.id);
        let commit = git.commit_all(&files, &message).map_err(RunError::CommitFailed)?;
        recorder.record.commit = Some(commit.to_string());
        recorder.log(&Event::Committed { commit: &commit })
    }
}

/// The work tree as the agent found it, by which its changes are told from the user's.
struct Before<'a> {
    git: &'a Git,
    tree: Oid,
    uncommitted: BTreeSet<PathBuf>,
}

impl Before<'_> {
    fn had_work_in(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.uncommitted.contains(path))
    }

    fn record_changes(&self, recorder: &mut Recorder) -> Result<()> {
        let after = self.git.snapshot()?;
        recorder.record_changes(&self.git.diff(&self.tree, Some(&after))?)
    }
}

/// An error without a code of its own gets one, so that it can carry the report.
fn explain(cause: anyhow::Error) -> Error {
    cause
        .downcast::<RunError>()
        .map(Error::from)
        .or_else(anyhow::Error::downcast)
        .unwrap_or_else(|cause| Error::new(Exit::GeneralError, "RUN_FAILED", format!("{cause:#}")))
}
