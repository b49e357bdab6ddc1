//! The stages of a call.

use super::{Outcome, locate};
use crate::args::{CommandLine, Options, Program};
use crate::call::{Asker, Call, Danger, Format, Settings};
use crate::command::rooted::{Admit, Origin, Problem};
use crate::command::{Cli, Context, Reply, Rooter, Step};
use crate::error::{Error, panics};
use crate::{output, sys};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// A call whose settings are known, and in which no hook has run yet.
pub(crate) struct Request<'a> {
    pub(crate) call: Arc<Call>,
    job: Result<Job<'a>, Error>,
}

struct Job<'a> {
    line: CommandLine<'a>,
    options: Options,
    admit: Option<Admit<'a>>,
    /// Why there is no base, which does not matter to `--help` unless the caller named one.
    no_base: Option<Error>,
    /// An argument names stdin or a pipe, which a second run would find empty.
    reads_stream: bool,
}

impl<'a> Request<'a> {
    /// `argv` starts with the program's name. `settings` holds what the caller knows, and what it
    /// wants unless a flag says otherwise.
    pub(crate) fn read(
        program: &'a Program,
        argv: &'a [OsString],
        mut settings: Settings,
        admit: Option<Admit<'a>>,
    ) -> Self {
        let started = Instant::now();
        // clap panics on a faulty definition.
        let job =
            panics::catch(|| Job::new(CommandLine::read(program, argv), &mut settings, admit));
        Self::new(settings, started, job)
    }

    /// For a line that has been read already.
    pub(crate) fn of_line(line: CommandLine<'a>, mut settings: Settings) -> Self {
        let (started, job) = (Instant::now(), Job::new(line, &mut settings, None));
        Self::new(settings, started, job)
    }

    fn new(settings: Settings, started: Instant, mut job: Result<Job<'a>, Error>) -> Self {
        let call = Arc::new(Call::new(settings, started));
        if let Ok(job) = &mut job {
            call.notes().warnings.append(&mut job.options.warnings);
        }
        Self { call, job }
    }

    /// The command line, unless the call has been refused already.
    pub(crate) fn line(&self) -> Result<&CommandLine<'a>, Error> {
        self.job.as_ref().map(|job| &job.line).map_err(Error::clone)
    }

    /// `go_raw` gives the command the real stdout.
    pub(crate) fn run(&mut self, go_raw: &dyn Fn()) -> Outcome {
        let job = self.job.as_mut().map_err(|error| error.clone());
        job.and_then(|job| panics::catch(|| job.run(&self.call, go_raw)))
            .unwrap_or_else(Outcome::Failed)
    }
}

impl<'a> Job<'a> {
    /// Fills in `settings` as far as it can even when it fails, so that the error is answered in
    /// the right format and says where it happened.
    fn new(
        line: CommandLine<'a>,
        settings: &mut Settings,
        admit: Option<Admit<'a>>,
    ) -> Result<Self, Error> {
        let (program, (options, fault)) = (line.program, line.options());
        if settings.asker == Asker::Shell {
            let is_raw = line.facts.is_raw() && reaches_run(&options, line.facts.danger());
            let usual = if is_raw { Format::Plain } else { settings.format };
            settings.format = options.format.unwrap_or(usual);
        }
        settings.danger = line.facts.danger();
        let timeout = options.timeout.or(settings.timeout).or(line.facts.timeout);
        settings.timeout = timeout
            .filter(|limit| !limit.is_zero() && !line.facts.serves() && !settings.is_captured);

        settings.interactive &= settings.format != Format::Json;

        let no_base = locate::settle(&line, settings, admit);
        let cap = output::checked_cap(options.max_output, program.max_output, settings);
        settings.max_output = cap.as_ref().ok().copied().flatten();
        let no_base = no_base?;
        fault.map_or(cap, Err)?;
        Ok(Self { line, options, admit, no_base, reads_stream: false })
    }

    fn run(&mut self, call: &Arc<Call>, go_raw: &dyn Fn()) -> Result<Outcome, Error> {
        let standing = sys::DirId::current();
        let base = call.base();
        let mut cli = match self.line.parse(base) {
            Ok(cli) => cli,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        let Some(base) = base else {
            return Err(self.no_base.take().unwrap_or_else(|| Error::general("no base directory")));
        };
        self.line.check_cwd_applies()?;

        let (wants_stdout, rooted) = self.root(&mut *cli, call, base);
        let is_raw = self.line.facts.is_raw();
        let owns_stdout =
            (wants_stdout || is_raw) && reaches_run(&self.options, call.settings.danger);
        // Under a supervisor that captures it, a raw command is still refused with an envelope.
        let is_captured = is_raw && call.settings.is_captured;
        let hand_over_stdout = || {
            go_raw();
            call.raw.set();
        };
        if owns_stdout && !is_captured {
            check_has_stdout(call.settings.asker)?;
            if is_raw && call.settings.format == Format::Json && !self.line.facts.is_builtin {
                output::warn_at_once(
                    "this command prints its own output, so it has no JSON answer",
                );
            }
            hand_over_stdout();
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
        if owns_stdout && is_captured {
            hand_over_stdout();
        }
        let outcome = self.execute(&steps, &cx);
        check_unmoved(standing.as_ref())?;
        outcome
    }

    /// Also says whether a `stdout` field was given `-`, which decides where a failure is reported.
    fn root(&mut self, cli: &mut dyn Cli, call: &Call, base: &Path) -> (bool, Result<(), Error>) {
        let typed = |value: &Path| self.line.was_typed(value);
        let origin = Origin::Arguments {
            launch: self.line.program.launch.as_deref(),
            typed: &typed,
            is_output: &|id| self.line.is_output(id),
            admit: self.admit,
            variable: &|depth, id| self.line.variable(depth, id),
        };
        let mut rooter = Rooter::new(call, base, origin);
        cli.root_paths(&mut rooter);
        self.reads_stream = rooter.reads_stream;
        if rooter.problems.is_empty() {
            return (rooter.wants_stdout, Ok(()));
        }
        let label = |problem: &Problem| {
            self.line.label(problem.depth, problem.fields.first().unwrap_or(&"argument"))
        };
        (rooter.wants_stdout, Err(Error::refused(Problem::summarize(&rooter.problems, label))))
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
            Outcome::FailedWith(reply, self.unconfirmed(cx))
        })
    }

    fn unconfirmed(&self, cx: &Context) -> Error {
        if cx.call.settings.asker == Asker::McpClient {
            let advice = r#"Check the preview, then call again with "confirm_destructive": true"#;
            return Error::unconfirmed("confirming", advice);
        }
        let advice = match self.line.confirm_command(cx.cwd()) {
            Some(command) if self.reads_stream => {
                format!("Send the same input on stdin again, to: {command}")
            }
            Some(command) => command,
            None => "Run the same command again with --confirm-destructive".to_owned(),
        };
        Error::unconfirmed("--confirm-destructive", &advice)
    }
}

fn check_has_stdout(asker: Asker) -> Result<(), Error> {
    let (message, advice) = match asker {
        Asker::Shell => return Ok(()),
        Asker::InProcess => (
            "this call writes straight to stdout, so it cannot be made in-process",
            "Run the program itself, or name a file instead of `-`",
        ),
        Asker::McpClient => {
            ("a tool call has no stdout for `-` to stand for", "Name a file instead")
        }
    };
    Err(Error::argument(message, advice))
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
    Err(Error::cwd_changed(&std::env::current_dir().unwrap_or_default()))
}
