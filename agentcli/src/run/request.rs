//! A resolved call, with the words that it was made of.

use super::Outcome;
use super::resolve::{Admission, resolve};
use super::stages::Stages;
use crate::args::{CommandLine, Program, SetupGuard};
use crate::call::{Call, Settings};
use crate::command::rooted::PathPolicy;
use crate::error::{Error, panics};
use crate::paths;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// A call whose settings are known, and in which no hook has run yet.
///
/// Each step catches panics, which clap raises for a faulty definition and the author's code may too.
pub(crate) struct Request<'a> {
    pub(crate) call: Arc<Call>,
    /// An error once the call has been refused.
    stages: Result<Stages<'a>, Error>,
}

impl<'a> Request<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString], settings: Settings) -> Self {
        Self::new(|| CommandLine::read(program, argv), settings, None)
    }

    /// `settings` holds what is known of the caller, and the defaults that the line may override.
    pub(crate) fn new(
        read_line: impl FnOnce() -> CommandLine<'a>,
        mut settings: Settings,
        policy: Option<PathPolicy<'a>>,
    ) -> Self {
        let started = Instant::now();
        let mut warnings = Vec::new();
        let stages = panics::catch(|| {
            let line = read_line();
            let admission = resolve(&line, &mut settings, &mut warnings, policy)?;
            Ok(Stages { line, policy, admission })
        });
        let call = Arc::new(Call::new(settings, started));
        if stages.is_ok() {
            call.notes().warnings = warnings;
        }
        Self { call, stages }
    }

    /// In a worker: the `call` that its supervisor has resolved. The line is read only for clap.
    pub(crate) fn received(
        read_line: impl FnOnce() -> CommandLine<'a>,
        call: Call,
        policy: Option<PathPolicy<'a>>,
    ) -> Self {
        let stages = panics::catch(|| {
            if let Some(base) = call.base()
                && !paths::is_current_dir(base)
            {
                return Err(Error::main_changed_directory(base));
            }
            let stages = Stages { line: read_line(), policy, admission: Admission::Admitted };
            stages.check_same_command(&call.settings)?;
            Ok(stages)
        });
        Self { call: Arc::new(call), stages }
    }

    /// The call will be answered with `error`, in place of any earlier refusal.
    pub(crate) fn refuse(&mut self, error: Error) {
        self.stages = Err(error);
    }

    /// The command line, unless the call has been refused already.
    pub(crate) fn line(&self) -> Result<&CommandLine<'a>, Error> {
        Ok(&self.stages()?.line)
    }

    /// The base, if the command may work there.
    pub(crate) fn admitted_base(&self) -> Result<&Path, Error> {
        self.stages()?.admitted_base(&self.call)
    }

    /// The files that the call names for the command's output.
    pub(crate) fn output_files(&self) -> Vec<PathBuf> {
        match &self.stages {
            Ok(stages) => stages.output_files(&self.call),
            Err(_) => Vec::new(),
        }
    }

    /// Runs what `App::setup` was given, and hands each result to `keep`. If that fails, so does
    /// the request.
    pub(crate) fn set_up(&mut self, keep: &dyn Fn(SetupGuard)) {
        let Ok(stages) = &mut self.stages else { return };
        if let Err(error) = panics::catch(|| stages.set_up(&self.call, keep)) {
            self.refuse(error);
        }
    }

    /// `hand_over_stdout` lets the command print for itself. It tells the supervisor, if there is one,
    /// and points descriptor 1 at the caller's stdout.
    pub(crate) fn run(&mut self, hand_over_stdout: &dyn Fn()) -> Outcome {
        self.outcome_of(|stages, call| stages.run(call, hand_over_stdout))
    }

    /// Answers a line with `--schema`, without linking anything that runs a command.
    pub(crate) fn describe(&mut self) -> Outcome {
        self.outcome_of(|stages, call| stages.describe(call))
    }

    fn stages(&self) -> Result<&Stages<'a>, Error> {
        self.stages.as_ref().map_err(Error::clone)
    }

    fn outcome_of(
        &mut self,
        work: impl FnOnce(&mut Stages<'a>, &Arc<Call>) -> Result<Outcome, Error>,
    ) -> Outcome {
        match &mut self.stages {
            Ok(stages) => {
                panics::catch(|| work(stages, &self.call)).unwrap_or_else(Outcome::Failed)
            }
            Err(refusal) => Outcome::Failed(refusal.clone()),
        }
    }
}
