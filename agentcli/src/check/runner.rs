//! Preparing the command and its workspace, and making one run at a time.

use super::command_line::{CheckedCommand, find_program};
use super::dirs::LaunchFrom;
use super::environment::RunEnvironment;
use super::excerpt::excerpt;
use super::options::CheckOptions;
use super::output;
use super::path_rewrite::ProjectPathRewriter;
use super::run_record::RunRecord;
use super::subprocess::{self, RawRunOutput};
use super::trace::{self, TraceEvidence, TracedCommand};
use super::workspace::{CheckWorkspace, external_git_dirs};
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::sys::sync;
use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The variable that stops git's upward search for a repository.
const GIT_CEILING: &str = "GIT_CEILING_DIRECTORIES";

/// How often, and at which interval, an executable that is busy is tried again.
const BUSY_RETRIES: usize = 100;
const BUSY_RETRY_DELAY: Duration = Duration::from_millis(20);

/// How a run is given the directory flag. The number is the flag's position among the words.
#[derive(Clone, Copy)]
pub(super) enum FlagInRun {
    Omitted,
    /// `FLAG <project>`
    NamesProject(usize),
    /// `FLAG <missing>`
    NamesMissing(usize),
    /// `<project> FLAG`, which only works if the directory is an operand.
    AfterProject(usize),
    /// `<missing> FLAG`
    AfterMissing(usize),
}

/// What came of the attempt to run the command under strace.
pub(super) enum TraceOutcome {
    Traced {
        run: Box<RunRecord>,
        evidence: TraceEvidence,
    },
    /// There is no trace, for this reason.
    Unavailable(String),
}

#[derive(Clone, Copy)]
enum StraceMode<'a> {
    Off,
    LogTo(&'a Path),
}

/// Why a run has left no record.
enum RunAborted {
    /// The first word could not be executed. If that word is strace, the check goes on without it.
    CannotStart(io::Error),
    /// The check was stopped, or the workspace could not be reset.
    Fatal(Error),
}

impl From<Error> for RunAborted {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) struct CheckRunner<'a> {
    pub(super) options: &'a CheckOptions,
    pub(super) workspace: CheckWorkspace<'a>,
    pub(super) command: CheckedCommand,
    environment: RunEnvironment,
    runs_made: u64,
}

impl<'a> CheckRunner<'a> {
    pub(super) fn new(options: &'a CheckOptions) -> Result<Self, Error> {
        options.flag.validate()?;
        let workspace = CheckWorkspace::new(options)?;
        let command = CheckedCommand::new(
            &options.program,
            &options.args,
            options.flag.clone(),
            &workspace.dirs.original,
        );
        let environment = RunEnvironment::new(&options.env);

        let mut runner = Self { options, workspace, command, environment, runs_made: 0 };
        if !options.in_place {
            runner.switch_to_copy()?;
        }
        Ok(runner)
    }

    /// Copies the project, and points the command and its environment at the copy.
    fn switch_to_copy(&mut self) -> Result<(), Error> {
        self.report_progress("copying the project");
        let dirs = self.workspace.dirs.clone();
        let mut rewriter = ProjectPathRewriter {
            dirs: dirs.clone(),
            variables: self.environment.all_variables(),
            external_git_dirs: external_git_dirs(&dirs.original),
        };
        let needed_files = self.files_named_by_command(&rewriter);

        // From here on, a `$NAME` in the command stands for the variable's rewritten value.
        self.environment = self.environment.rewritten(&rewriter);
        rewriter.variables = self.environment.all_variables();
        let rewritten = self.command.rewritten(&rewriter);

        self.workspace.copy_project(rewriter.clone(), &needed_files, &*self.options.should_stop)?;

        // Relative paths can only be followed now that the launch directories exist.
        let launch_dirs =
            [dirs.launch_dir(LaunchFrom::Project), dirs.launch_dir(LaunchFrom::Decoy)];
        rewritten.ensure_no_route_to_original(&self.command, &rewriter, &launch_dirs)?;
        self.command = rewritten;
        Ok(())
    }

    /// The files of the real project that the command names, including programs found on `PATH`.
    fn files_named_by_command(&self, rewriter: &ProjectPathRewriter) -> Vec<PathBuf> {
        let search_path = self.environment.search_path();
        let mut files = Vec::new();
        for word in self.command.program_words() {
            if let Some(program) = find_program(word, &search_path, &self.workspace.dirs.original) {
                files.extend(rewriter.project_files_named_by(program.as_os_str()));
            }
        }
        for word in self.command.words() {
            files.extend(rewriter.project_files_named_by(word));
        }
        files
    }

    /// The executable or the script of the program under test.
    pub(super) fn program_file(&self) -> Option<PathBuf> {
        let program = self.command.program_words().last()?;
        find_program(program, &self.environment.search_path(), &self.workspace.dirs.project)
    }

    /// Runs the command once, in a workspace that has been reset.
    pub(super) fn run(&mut self, from: LaunchFrom, flag: FlagInRun) -> Result<RunRecord, Error> {
        let mut run = match self.record_run(from, flag, StraceMode::Off) {
            Ok(run) => run,
            Err(RunAborted::CannotStart(cause)) => return Err(subprocess::cannot_start(&cause)),
            Err(RunAborted::Fatal(error)) => return Err(error),
        };
        // The search cannot wait for the next reset, since a path may name what the run created.
        if matches!(flag, FlagInRun::Omitted | FlagInRun::NamesProject(_)) {
            run.relative_paths =
                output::find_relative_paths(&run.output, &self.workspace.dirs, from);
        }
        Ok(run)
    }

    /// Runs the command once from the decoy, under strace.
    pub(super) fn trace(&mut self, flag: FlagInRun) -> Result<TraceOutcome, Error> {
        if !self.options.trace {
            return Ok(TraceOutcome::Unavailable(String::from("tracing was turned off")));
        }

        let log = self.workspace.dirs.temp_root.join("strace.log");
        let run = match self.record_run(LaunchFrom::Decoy, flag, StraceMode::LogTo(&log)) {
            Ok(run) => Box::new(run),
            Err(RunAborted::CannotStart(cause)) => {
                let reason = match cause.kind() {
                    io::ErrorKind::NotFound => String::from("strace is not installed"),
                    _ => cause.to_string(),
                };
                return Ok(TraceOutcome::Unavailable(reason));
            }
            Err(RunAborted::Fatal(error)) => return Err(error),
        };

        let command = TracedCommand {
            words: self.words_with(flag),
            program_word_count: self.command.program_words().len(),
            flag_position: match flag {
                FlagInRun::NamesProject(position) => Some(position),
                _ => None,
            },
        };
        let Some(evidence) = trace::read_log(&log, &command, &self.workspace.dirs) else {
            let strace_error = run.output.stderr.lines().next().unwrap_or("it gave no reason");
            let reason = format!("strace could not trace the program: {}", excerpt(strace_error));
            return Ok(TraceOutcome::Unavailable(reason));
        };
        Ok(TraceOutcome::Traced { run, evidence })
    }

    fn record_run(
        &mut self,
        from: LaunchFrom,
        flag: FlagInRun,
        strace: StraceMode<'_>,
    ) -> Result<RunRecord, RunAborted> {
        self.announce_run(from, strace);
        self.runs_made += 1;
        self.workspace.reset()?;
        self.ensure_not_stopped()?;

        let words = self.words_with(flag);
        let result = match strace {
            StraceMode::Off => self.execute(&words, from),
            StraceMode::LogTo(log) => self.execute(&trace::strace_command(log, &words), from),
        };
        self.ensure_not_stopped()?;

        // The next reset undoes only the changes that have been collected.
        let changes = self.workspace.collect_changes();
        let raw = result.map_err(RunAborted::CannotStart)?;
        Ok(RunRecord::new(&words, from, &raw, &changes, &self.workspace.dirs))
    }

    fn words_with(&self, flag: FlagInRun) -> Vec<OsString> {
        let command = &self.command;
        let project = &self.workspace.dirs.project;
        let missing = &self.workspace.dirs.missing();
        match flag {
            FlagInRun::Omitted => command.words().to_vec(),
            FlagInRun::NamesProject(position) => command.with_flag(position, project),
            FlagInRun::NamesMissing(position) => command.with_flag(position, missing),
            FlagInRun::AfterProject(position) => command.with_flag_swapped(position, project),
            FlagInRun::AfterMissing(position) => command.with_flag_swapped(position, missing),
        }
    }

    fn execute(&self, words: &[OsString], from: LaunchFrom) -> io::Result<RawRunOutput> {
        let dirs = &self.workspace.dirs;
        // The base is the project, so that relative `PATH` entries always find the same program.
        let cx = Context::new(&dirs.project);
        let mut command = cx.command(&words[0]);
        command.args(&words[1..]).current_dir(dirs.launch_dir(from));
        command.envs(&self.environment.overrides);
        if !self.options.env.iter().any(|(name, _)| name == GIT_CEILING) {
            // The temporary directory may itself lie in somebody's repository.
            command.env(GIT_CEILING, &dirs.temp_root);
        }

        // A program that was just copied is busy while another thread's fork holds its descriptor.
        for _ in 0..BUSY_RETRIES {
            match subprocess::run_with_limits(&cx, &mut command, self.options) {
                Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => {
                    sync::sleep(BUSY_RETRY_DELAY);
                }
                result => return result,
            }
        }
        subprocess::run_with_limits(&cx, &mut command, self.options)
    }

    fn ensure_not_stopped(&self) -> Result<(), Error> {
        if (self.options.should_stop)() {
            return Err(Error::new(Exit::GeneralError, "CANCELLED", "the check was stopped"));
        }
        Ok(())
    }

    fn announce_run(&self, from: LaunchFrom, strace: StraceMode<'_>) {
        let verb = match strace {
            StraceMode::Off => "running",
            StraceMode::LogTo(_) => "tracing",
        };
        let directory = match from {
            LaunchFrom::Project => "the project",
            LaunchFrom::Decoy => "the decoy",
            LaunchFrom::Empty => "an empty directory",
        };
        self.report_progress(format_args!("{verb} the command in {directory}"));
    }

    /// The progress has no total, since each run decides whether another is needed.
    fn report_progress(&self, message: impl Display) {
        if let Some(cx) = &self.options.context {
            cx.progress(self.runs_made, None, message);
        }
    }
}
