//! Running the command once on a fresh stage, and recording all that it did.

use super::command_line::CheckedLine;
use super::environment::Environment;
use super::excerpt::excerpt;
use super::output::{self, Facts, Output};
use super::path_rewrite::Redirect;
use super::subprocess::{self, End};
use super::trace::{self, Trace};
use super::workspace::{self, Launch, Stage};
use super::{Check, verified_call};
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::sys::sync;
use crate::text::push_word;
use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

const CEILING: &str = "GIT_CEILING_DIRECTORIES";

/// Where the flag goes, and what it names.
#[derive(Clone, Copy)]
pub(super) enum FlagTarget {
    Absent,
    Project(usize),
    Missing(usize),
    /// The project stands in the flag's place, and the flag has no value.
    ProjectApart(usize),
    MissingApart(usize),
}

pub(super) enum MetaCwd {
    Absent,
    Right,
    Wrong(String),
}

/// One run. Its text has placeholders for the stage's directories.
pub(super) struct Run {
    /// The shell command that would repeat it.
    pub(super) command: String,
    pub(super) end: End,
    pub(super) output: Output,
    pub(super) meta_cwd: MetaCwd,
    pub(super) relative_paths: Vec<String>,
    pub(super) project_changes: Facts,
    /// The changes to the launch directory, in the form that they would have in the project.
    pub(super) displaced_changes: Facts,
    pub(super) launch_changes: Vec<String>,
    pub(super) created_missing: bool,
    facts: OnceCell<Facts>,
}

impl Run {
    pub(super) fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| Facts::of_output(&self.output))
    }

    /// How it ended, and its own word on why.
    pub(super) fn ending(&self) -> String {
        let said = self.output.complaint().map(|said| format!(": {}", excerpt(&said)));
        format!("{}{}", self.end, said.unwrap_or_default())
    }

    pub(super) fn summary(&self) -> String {
        format!("`{}` {}", self.command, self.ending())
    }
}

pub(super) struct Runner<'a> {
    pub(super) check: &'a Check,
    pub(super) stage: Stage<'a>,
    pub(super) line: CheckedLine,
    environment: Environment,
    runs_made: u64,
}

impl<'a> Runner<'a> {
    pub(super) fn new(check: &'a Check) -> Result<Self, Error> {
        if check.flag.trim_matches(['-', '=']).is_empty() {
            let message = format!("'{}' is not the name of a flag", check.flag);
            let advice = "Name the program's directory flag, such as --cwd, -C or --dir=";
            return Err(Error::argument(message, advice));
        }
        let stage = Stage::new(check)?;
        let line = CheckedLine::new(&check.program, &check.args, &check.flag, &stage.original);
        let environment = Environment::new(check, None);
        let mut runner = Self { check, stage, line, environment, runs_made: 0 };
        if !check.in_place {
            runner.move_to_copy()?;
        }
        Ok(runner)
    }

    /// Copies the project, and points the command at the copy.
    fn move_to_copy(&mut self) -> Result<(), Error> {
        self.progress("copying the project");
        let Stage { original, project, root, .. } = &self.stage;
        let mut redirect = Redirect {
            original: original.clone(),
            copy: project.clone(),
            stage: root.clone(),
            variables: self.environment.all(),
            history: workspace::history_of(original),
        };
        let programs = self.line.programs(&self.environment.search_path(), original);
        let words =
            programs.into_iter().flatten().map(OsString::from).chain(self.line.words.clone());
        let named: Vec<_> =
            words.flat_map(|word| redirect.named(word.as_encoded_bytes())).collect();

        self.environment = Environment::new(self.check, Some(&redirect));
        redirect.variables = self.environment.all();
        let line = self.line.redirected(&redirect);
        self.stage.copy_project(redirect.clone(), named.into_iter(), &*self.check.should_stop)?;
        let dirs = [Launch::Project, Launch::Decoy].map(|launch| self.stage.dir(launch));
        line.ensure_redirected(&self.line, &redirect, &dirs)?;
        self.line = line;
        Ok(())
    }

    /// The file of the program under test.
    pub(super) fn program(&self) -> Option<PathBuf> {
        self.line.programs(&self.environment.search_path(), &self.stage.project).pop()?
    }

    pub(super) fn run(&mut self, launch: Launch, flag: FlagTarget) -> Result<Run, Error> {
        self.run_under(&[], launch, flag)?.map_err(|cause| subprocess::cannot_start(&cause))
    }

    /// Runs from the decoy under strace. The inner error says why that was not possible.
    pub(super) fn trace(
        &mut self,
        flag: FlagTarget,
    ) -> Result<Result<(Run, Trace), String>, Error> {
        if !self.check.trace {
            return Ok(Err(String::from("tracing was turned off")));
        }
        let log = self.stage.root.join("strace.log");
        let run = match self.run_under(&trace::wrapper(&log), Launch::Decoy, flag)? {
            Ok(run) => run,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(Err(String::from("strace is not installed")));
            }
            Err(cause) => return Ok(Err(cause.to_string())),
        };
        let words = self.words(flag);
        let head = self.line.head;
        let telling_from = match flag {
            FlagTarget::Project(place) => place,
            _ => head.min(words.len() - 1),
        };
        let subject = trace::Subject { words: &words, head, telling_from };
        Ok(match trace::read(&log, &subject, &self.stage) {
            Some(trace) => Ok((run, trace)),
            None => Err(format!(
                "strace could not trace the program: {}",
                excerpt(run.output.stderr.lines().next().unwrap_or("it gave no reason"))
            )),
        })
    }

    fn words(&self, flag: FlagTarget) -> Vec<OsString> {
        let Stage { project, missing, .. } = &self.stage;
        match flag {
            FlagTarget::Absent => self.line.words.clone(),
            FlagTarget::Project(place) => self.line.with_flag(place, project),
            FlagTarget::Missing(place) => self.line.with_flag(place, missing),
            FlagTarget::ProjectApart(place) => self.line.with_flag_apart(place, project),
            FlagTarget::MissingApart(place) => self.line.with_flag_apart(place, missing),
        }
    }

    /// The inner error is a failure to start.
    fn run_under(
        &mut self,
        wrapper: &[OsString],
        launch: Launch,
        flag: FlagTarget,
    ) -> Result<io::Result<Run>, Error> {
        let verb = if wrapper.is_empty() { "running" } else { "tracing" };
        let place = match launch {
            Launch::Project => "the project",
            Launch::Decoy => "the decoy",
            Launch::Empty => "an empty directory",
        };
        self.progress(format_args!("{verb} the command in {place}"));
        self.runs_made += 1;
        self.stage.reset()?;
        self.go_on()?;
        let (words, dir) = (self.words(flag), self.stage.dir(launch));
        let ended = self.execute(&[wrapper, &words].concat(), launch);
        self.go_on()?;
        let aftermath = self.stage.inspect();
        let ended = match ended {
            Ok(ended) => ended,
            Err(cause) => return Ok(Err(cause)),
        };

        let stage = &self.stage;
        let (output, reported) = Output::read(&ended, stage);
        let shown = |word: &OsString| {
            let (text, redacted) = (word.to_string_lossy(), stage.redact(&word.to_string_lossy()));
            if text == redacted {
                return quoted(word);
            }
            // A placeholder's brackets are no reason for quotes.
            let bare = redacted.replace(['<', '>'], "");
            let is_plain = quoted(bare.as_ref()) == bare && !text.contains(['<', '>']);
            if is_plain { redacted } else { quoted(redacted.as_ref()) }
        };
        let words: Vec<String> = words.iter().map(shown).collect();
        let is_judged =
            wrapper.is_empty() && matches!(flag, FlagTarget::Absent | FlagTarget::Project(_));
        let relative_paths =
            if is_judged { output::relative_paths(&output, stage, &dir) } else { Vec::new() };
        Ok(Ok(Run {
            command: format!("cd {} && {}", shown(&dir.clone().into()), words.join(" ")),
            end: ended.end,
            meta_cwd: match reported {
                None => MetaCwd::Absent,
                Some(cwd) if verified_call::names(&cwd, &stage.project) => MetaCwd::Right,
                Some(cwd) => MetaCwd::Wrong(excerpt(&stage.redact(&cwd.to_string()))),
            },
            relative_paths,
            output,
            project_changes: Facts::of_changes(
                aftermath.in_project.iter().map(|change| &*change.path),
            ),
            displaced_changes: Facts::of_changes(
                aftermath
                    .where_launched
                    .iter()
                    .filter_map(|change| change.path.strip_prefix(&dir).ok()),
            ),
            launch_changes: (aftermath.where_launched.iter())
                .map(|change| stage.redact(&change.to_string()))
                .collect(),
            created_missing: aftermath.created_missing,
            facts: OnceCell::new(),
        }))
    }

    /// There is no total, since each run decides whether another is needed.
    fn progress(&self, message: impl Display) {
        if let Some(cx) = &self.check.caller {
            cx.progress(self.runs_made, None, message);
        }
    }

    fn go_on(&self) -> Result<(), Error> {
        if (self.check.should_stop)() {
            return Err(Error::new(Exit::GeneralError, "CANCELLED", "the check was stopped"));
        }
        Ok(())
    }

    fn execute(&self, words: &[OsString], launch: Launch) -> io::Result<subprocess::Ended> {
        // Based in the project, so that relative `PATH` entries find the same program every time.
        let cx = Context::new(&self.stage.project);
        let mut command = cx.command(&words[0]);
        command.args(&words[1..]).current_dir(self.stage.dir(launch));
        command.envs(&self.environment.changes);
        if !self.check.env.iter().any(|(name, _)| name == CEILING) {
            // The temporary directory may itself lie in somebody's repository.
            command.env(CEILING, &self.stage.root);
        }
        // A program that was just copied is busy while another thread's fork holds its descriptor.
        for _ in 0..100 {
            match subprocess::run(&cx, &mut command, Some(self.check)) {
                Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => {
                    sync::sleep(Duration::from_millis(20));
                }
                result => return result,
            }
        }
        subprocess::run(&cx, &mut command, Some(self.check))
    }
}

fn quoted(word: &OsStr) -> String {
    let mut quoted = String::new();
    push_word(&mut quoted, word);
    quoted
}
