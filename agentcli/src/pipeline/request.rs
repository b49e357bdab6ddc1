//! The stages of a call.

use super::Outcome;
use crate::args::{Line, Options, Unparsed};
use crate::call::{Call, Settings};
use crate::command::dispatch::{Cli, Step};
use crate::command::reply::Reply;
use crate::command::rooted::{Admit, Origin, Problem};
use crate::command::route::Danger;
use crate::error::panics;
use crate::output::{self, Format};
use crate::paths::{self, Base};
use crate::{App, Context, Error, Exit, Rooter, sys};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Who is calling.
pub(crate) struct Caller<'a> {
    /// What a relative `--cwd` is taken from.
    pub(crate) launch: Option<&'a Path>,
    /// The format when no flag picks one. `None` if the caller can only take JSON.
    pub(crate) format: Option<Format>,
    pub(crate) interactive: bool,
    /// The limit when no flag sets one; it comes before the author's.
    pub(crate) timeout: Option<Duration>,
    pub(crate) admit: Option<Admit<'a>>,
    pub(crate) server: Option<Arc<Call>>,
}

/// A call whose settings are known, and in which no hook has run yet.
pub(crate) struct Request<'a> {
    pub(crate) call: Arc<Call>,
    job: Result<Job<'a>, Error>,
}

struct Job<'a> {
    line: Line<'a>,
    options: Options,
    launch: Option<&'a Path>,
    admit: Option<Admit<'a>>,
    /// Why there is no base, which does not matter to `--help` unless the caller named one.
    no_base: Option<Error>,
}

/// Gives the command the real stdout, or says why it cannot have it.
pub(crate) type GoRaw<'a> = &'a dyn Fn() -> Result<(), Error>;

impl<'a> Request<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(app: &'a App, argv: &'a [OsString], caller: &Caller<'a>) -> Self {
        let started = Instant::now();
        let mut settings = Settings {
            format: caller.format.unwrap_or_default(),
            interactive: caller.interactive,
            server: caller.server.clone(),
            ..Settings::default()
        };
        // clap panics on a faulty definition.
        let job = panics::catch(|| Job::new(Line::read(app, argv), app, caller, &mut settings))
            .and_then(|job| job);
        Self { call: Arc::new(Call::new(settings, started)), job }
    }

    pub(crate) fn run(&mut self, go_raw: GoRaw<'_>) -> Outcome {
        let outcome = match &mut self.job {
            Ok(job) => panics::catch(|| job.run(&self.call, go_raw)).and_then(|outcome| outcome),
            Err(error) => Err(error.clone()),
        };
        outcome.unwrap_or_else(Outcome::Failed)
    }
}

impl<'a> Job<'a> {
    /// Fills in `settings` as far as it can even when it fails, so that the error is answered in
    /// the right format and says where it happened.
    fn new(
        line: Line<'a>,
        app: &App,
        caller: &Caller<'a>,
        settings: &mut Settings,
    ) -> Result<Self, Error> {
        let (options, fault) = line.options();
        if let Some(usual) = caller.format {
            let is_raw = line.shape.is_raw() && reaches_run(&options, line.shape.danger());
            let usual = if is_raw { Format::Plain } else { usual };
            settings.format = options.format.unwrap_or(usual);
        }
        settings.danger = line.shape.danger();
        let timeout = options.timeout.or(caller.timeout).or(line.shape.timeout);
        settings.timeout = timeout.filter(|limit| !limit.is_zero() && !line.shape.serves());

        let spellings = line.spellings();
        let mut no_base = None;
        match Base::establish(caller.launch, &spellings) {
            Ok(_) if line.lacks_base() => {}
            Ok(base) => {
                settings.command = line.command_name();
                let base = settings.base.insert(base);
                if let Some(Err(fault)) = caller.admit.map(|admit| admit(&base.path)) {
                    return Err(Error::argument(fault.message("--cwd"), &fault.suggestion()));
                }
                settings.project_root = paths::project_root(&base.path, line.shape.markers);
            }
            Err(error) if spellings.iter().any(|spelling| spelling.typed) => return Err(error),
            Err(error) => no_base = Some(error),
        }
        if let Some(fault) = fault {
            return Err(fault);
        }
        settings.max_output = output::checked_cap(options.max_output, app.max_output, settings)?;
        Ok(Self { line, options, launch: caller.launch, admit: caller.admit, no_base })
    }

    fn run(&mut self, call: &Arc<Call>, go_raw: GoRaw<'_>) -> Result<Outcome, Error> {
        let standing = sys::DirId::current();
        let base = call.settings.base.as_ref().map(|base| base.path.as_path());
        let mut cli = match self.line.parse(base) {
            Ok(cli) => cli,
            Err(Unparsed::Help(help)) => return Ok(Outcome::Help(help)),
            Err(Unparsed::Version(version)) => {
                return Ok(Outcome::Version {
                    version,
                    as_json: self.options.format == Some(Format::Json),
                });
            }
            Err(Unparsed::Refused(usage)) => return Ok(Outcome::Refused(usage)),
        };
        let Some(base) = base else {
            return Err(self
                .no_base
                .take()
                .unwrap_or_else(|| Error::general("no base directory".to_owned())));
        };
        self.line.check_cwd_applies()?;

        let (wants_stdout, rooted) = self.root(&mut *cli, call, base);
        if (wants_stdout || self.line.shape.is_raw())
            && reaches_run(&self.options, call.settings.danger)
        {
            go_raw()?;
            call.raw.set();
        }
        rooted?;

        let cli: Arc<dyn Cli> = cli.into();
        let cx = Context::for_call(base.to_owned(), Arc::clone(call), Some(Arc::clone(&cli)));
        let steps = cli.steps();
        let validated = steps.iter().try_for_each(|step| step.hooks().validate(&cx));
        check_unmoved(standing.as_ref())?;
        validated.map_err(Error::during_validation)?;
        if self.options.validate_only {
            return Ok(Outcome::Validated);
        }
        let outcome = self.execute(&steps, &cx);
        check_unmoved(standing.as_ref())?;
        outcome
    }

    /// Also says whether a `stdout` field was given `-`, which decides where a failure is reported.
    fn root(&self, cli: &mut dyn Cli, call: &Call, base: &Path) -> (bool, Result<(), Error>) {
        let typed = |value: &Path| self.line.was_typed(value);
        let origin = Origin::Arguments {
            launch: self.launch,
            typed: &typed,
            is_output: &|id| self.line.is_output(id),
            admit: self.admit,
        };
        let mut rooter = Rooter::new(call, base, origin);
        cli.root_paths(&mut rooter);
        if rooter.problems.is_empty() {
            return (rooter.wants_stdout, Ok(()));
        }
        let label = |problem: &Problem| {
            self.line.label(problem.depth, problem.fields.first().unwrap_or(&"argument"))
        };
        let (message, suggestion) = Problem::summarize(&rooter.problems, label);
        (rooter.wants_stdout, Err(Error::argument(message, &suggestion)))
    }

    fn execute(&self, steps: &[Step<'_>], cx: &Context) -> Result<Outcome, Error> {
        let command = steps.last().map_or(&() as _, Step::hooks);
        let reaches_run = reaches_run(&self.options, cx.call.settings.danger);
        cx.call.executing.set();
        let start = || -> Result<Reply, Error> {
            steps.iter().try_for_each(|step| step.hooks().before(cx))?;
            match cx.call.stop() {
                // The caller has given up already, so nothing more should be changed.
                Some(stop) => Err(stop.error()),
                None if reaches_run => command.run(cx),
                None => command.preview(cx),
            }
        };
        let reply = start().map_err(Error::during_execution)?;
        Ok(if reaches_run {
            Outcome::Ran(reply)
        } else if self.options.dry_run {
            Outcome::Previewed(reply)
        } else {
            let message = "this command makes changes that cannot be undone, so it needs --confirm-destructive";
            let error = Error::new(Exit::ArgError, "CONFIRMATION_REQUIRED", message);
            Outcome::Unconfirmed(reply, error.with_suggestion(self.line.confirm_command(cx.cwd())))
        })
    }
}

fn reaches_run(options: &Options, danger: Danger) -> bool {
    let held_back = danger == Danger::Destructive && (options.dry_run || !options.confirmed);
    !options.validate_only && !held_back
}

/// The backstop for what the compiler cannot see. The directory is not put back: other threads
/// would feel that too.
fn check_unmoved(before: Option<&sys::DirId>) -> Result<(), Error> {
    if sys::DirId::current().as_ref() == before {
        return Ok(());
    }
    let now = std::env::current_dir().unwrap_or_default();
    let message =
        format!("something changed the process's directory to {} during the call", now.display());
    Err(Error::new(Exit::GeneralError, "CWD_CHANGED", message).with_suggestion(
        "Check what the command did: a relative path may have named the wrong file. \
         Its author should look for a dependency that changes directory",
    ))
}
