//! A resolved call, with the words that it was made of.

use super::stages::Job;
use super::{Outcome, resolve};
use crate::args::{CommandLine, Kept, Program};
use crate::call::{Call, Settings};
use crate::command::rooted::Admit;
use crate::error::{Error, panics};
use crate::paths;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// A call whose settings are known, and in which no hook has run yet.
pub(crate) struct Request<'a> {
    pub(crate) call: Arc<Call>,
    job: Result<Job<'a>, Error>,
}

impl<'a> Request<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString], settings: Settings) -> Self {
        Self::new(|| CommandLine::read(program, argv), settings, None)
    }

    /// `settings` holds what the way in knows, and what it wants unless the line says otherwise.
    pub(crate) fn new(
        read: impl FnOnce() -> CommandLine<'a>,
        mut settings: Settings,
        admit: Option<Admit<'a>>,
    ) -> Self {
        let started = Instant::now();
        // clap panics on a faulty definition.
        let mut job = panics::catch(|| {
            let mut line = read();
            let refusal = resolve::resolve(&mut line, &mut settings, admit)?;
            Ok(Job { line, admit, refusal })
        });
        let call = Arc::new(Call::new(settings, started));
        if let Ok(job) = &mut job {
            call.notes().warnings.append(&mut job.line.options.warnings);
        }
        Self { call, job }
    }

    /// In a worker: the `call` that its supervisor has resolved. The line is read only for clap.
    pub(crate) fn received(
        read: impl FnOnce() -> CommandLine<'a>,
        call: Call,
        admit: Option<Admit<'a>>,
    ) -> Self {
        let job = panics::catch(|| {
            if let Some(base) = call.base().filter(|base| !paths::is_own_directory(base)) {
                return Err(Error::main_changed_directory(base));
            }
            let job = Job { line: read(), admit, refusal: None };
            job.check_same_command(&call.settings)?;
            Ok(job)
        });
        Self { call: Arc::new(call), job }
    }

    pub(crate) fn refuse(&mut self, error: Error) {
        self.job = Err(error);
    }

    /// The command line, unless the call has been refused already.
    pub(crate) fn line(&self) -> Result<&CommandLine<'a>, Error> {
        self.job.as_ref().map(|job| &job.line).map_err(Error::clone)
    }

    /// The base, if the command may work there.
    pub(crate) fn base(&self) -> Result<&Path, Error> {
        self.job.as_ref().map_err(Error::clone)?.base(&self.call)
    }

    /// The files that the call names for the command's output.
    pub(crate) fn output_files(&self) -> Vec<PathBuf> {
        match &self.job {
            Ok(job) => job.output_files(&self.call),
            Err(_) => Vec::new(),
        }
    }

    /// Runs what `App::setup` was given, and hands each result to `keep`. If that fails, so does
    /// the request.
    pub(crate) fn set_up(&mut self, keep: &dyn Fn(Kept)) {
        if let Ok(job) = &mut self.job
            && let Err(error) = panics::catch(|| job.set_up(&self.call, keep))
        {
            self.refuse(error);
        }
    }

    /// `restore_stdout` points descriptor 1 at the real stdout.
    pub(crate) fn run(&mut self, restore_stdout: &dyn Fn()) -> Outcome {
        self.with_job(|job, call| job.run(call, restore_stdout))
    }

    /// Answers a line with `--schema`, without linking anything that runs a command.
    pub(crate) fn describe(&mut self) -> Outcome {
        self.with_job(|job, call| job.describe(call))
    }

    fn with_job(
        &mut self,
        work: impl FnOnce(&mut Job<'a>, &Arc<Call>) -> Result<Outcome, Error>,
    ) -> Outcome {
        let job = self.job.as_mut().map_err(|error| error.clone());
        job.and_then(|job| panics::catch(|| work(job, &self.call))).unwrap_or_else(Outcome::Failed)
    }
}
