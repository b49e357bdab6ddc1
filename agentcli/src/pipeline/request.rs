//! Resolving a call: the form of its answer, its limits and its base.

use super::job::Job;
use super::{Outcome, budget, locate};
use crate::args::{CommandLine, Program};
use crate::call::{Call, Destination, Format, Settings};
use crate::caller::Caller;
use crate::command::rooted::Admit;
use crate::error::{Error, panics};
use std::ffi::OsString;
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
        let mut job = panics::catch(|| resolve(read(), &mut settings, admit));
        let call = Arc::new(Call::new(settings, started));
        if let Ok(job) = &mut job {
            call.notes().warnings.append(&mut job.line.options.warnings);
        }
        Self { call, job }
    }

    /// The command line, unless the call has been refused already.
    pub(crate) fn line(&self) -> Result<&CommandLine<'a>, Error> {
        self.job.as_ref().map(|job| &job.line).map_err(Error::clone)
    }

    /// `go_raw` gives the command the real stdout.
    pub(crate) fn run(&mut self, go_raw: &dyn Fn()) -> Outcome {
        self.with_job(|job, call| job.run(call, go_raw))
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

/// Fills in `settings` as far as it can even when it fails, so that the error is answered in the
/// right form and says where it happened.
fn resolve<'a>(
    mut line: CommandLine<'a>,
    settings: &mut Settings,
    admit: Option<Admit<'a>>,
) -> Result<Job<'a>, Error> {
    (settings.role, settings.danger) = (line.program.role, line.facts.danger());
    if settings.caller == Caller::Shell {
        settle_form(&mut line, settings);
    }
    if settings.destination != Destination::Supervisor {
        settle_times(&line, settings);
    }
    let no_base = locate::settle(&mut line, settings, admit);
    let budget = budget::of(&line, settings).map(|budget| settings.budget = budget);
    let no_base = no_base?;
    line.fault.take().map_or(budget, Err)?;
    Ok(Job { line, admit, no_base })
}

/// Who gets the answer, in what format, and what a person sees meanwhile.
fn settle_form(line: &mut CommandLine<'_>, settings: &mut Settings) {
    let (options, facts) = (&line.options, &mut line.facts);
    if options.format != Some(Format::Json) {
        facts.print_document();
    }
    if facts.serves() && !options.validate_only {
        settings.destination = Destination::Stderr;
    }
    let for_people = settings.format == Format::Text;
    settings.format = match options.format {
        Some(format) => format,
        None if facts.is_raw() && options.reach_run(facts.danger()) => Format::Plain,
        None if line.program.text_by_default => Format::Text,
        None => settings.format,
    };
    // A bar would garble what a raw command prints, and the items that a pager shows.
    let streams = facts.is_list() && (options.stream.is_some() || settings.format != Format::Json);
    settings.audience.sees_bar &= !facts.is_raw() && (for_people || !streams);
    settings.audience.can_answer &= settings.format != Format::Json;
}

fn settle_times(line: &CommandLine<'_>, settings: &mut Settings) {
    settings.heartbeat = line.options.heartbeat.filter(|every| !every.is_zero());
    // A server's limit is for its calls.
    let timeout = line.options.timeout.or(line.facts.timeout);
    settings.timeout = timeout.filter(|limit| !limit.is_zero() && !line.facts.serves());
}
