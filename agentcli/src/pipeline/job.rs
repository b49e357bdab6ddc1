//! The stages of a resolved call: parse, root, validate, preview and run.

use super::{Outcome, confirm, list};
use crate::args::{CommandLine, Parsed};
use crate::call::list::Listing;
use crate::call::{Call, Destination, Format};
use crate::caller::Caller;
use crate::command::rooted::{Admit, Origin, Problem};
use crate::command::{Cli, Context, Reply, Rooter, Step};
use crate::error::Error;
use crate::{output, sys};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(super) struct Job<'a> {
    pub(super) line: CommandLine<'a>,
    pub(super) admit: Option<Admit<'a>>,
    /// Why there is no base, which does not matter to `--help` unless the caller named one.
    pub(super) no_base: Option<Error>,
}

/// What rooting found out about the arguments.
struct Arguments {
    fault: Option<Error>,
    handover: Handover,
    /// One names stdin or a pipe, which a second run would find empty.
    reads_stream: bool,
}

/// When the command gets stdout. Until then a failure has an envelope.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handover {
    Never,
    AtOnce,
    /// A supervisor captures what it prints, so a refusal can still have an envelope.
    OnceValidated,
    OnceConfirmed,
}

impl Job<'_> {
    pub(super) fn run(&mut self, call: &Arc<Call>, go_raw: &dyn Fn()) -> Result<Outcome, Error> {
        if self.line.asks_for_schema() {
            return self.describe(call);
        }
        let standing = sys::DirId::current();
        self.line.load_secrets(call.base(), &call.secrets)?;
        let Parsed { mut cli, query } = match self.line.parse(call.base()) {
            Ok(parsed) => parsed,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        let base = self.base(call)?;
        let open = || list::open(&self.line.options, &call.settings, query);
        let listing = self.line.facts.is_list().then(open).transpose()?;

        let Arguments { fault, handover, reads_stream } = self.root(&mut *cli, call, base)?;
        let reach = |stage| {
            if stage == handover {
                go_raw();
                call.stdout.is_commands.set();
            }
        };
        reach(Handover::AtOnce);
        fault.map_or(Ok(()), Err)?;

        let cli: Arc<dyn Cli> = cli.into();
        let mut cx = Context::for_call(base.to_owned(), Arc::clone(call), Some(Arc::clone(&cli)));
        cx.errors.clone_from(&self.line.facts.errors);
        let steps = cli.steps();
        let validated = steps.iter().try_for_each(|step| step.hooks().validate(&cx));
        check_unmoved(standing.as_ref())?;
        validated.map_err(Error::during_validation)?;
        if self.line.options.validate_only {
            return Ok(Outcome::Validated);
        }
        reach(Handover::OnceValidated);

        let outcome = self.prepare(&steps, &cx, reads_stream).transpose().unwrap_or_else(|| {
            reach(Handover::OnceConfirmed);
            execute(&steps, &cx, listing)
        });
        check_unmoved(standing.as_ref())?;
        outcome.map_err(Error::during_execution)
    }

    pub(super) fn describe(&mut self, call: &Call) -> Result<Outcome, Error> {
        let (program, route) = match self.line.described_route(call.base()) {
            Ok(route) => (self.line.program, route),
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        self.base(call)?;
        call.executing.set();
        let described = program.describer.map(|describe| describe(program, route));
        Ok(Outcome::Ran(described.transpose()?.unwrap_or_default()))
    }

    /// The base, if the command may work there.
    fn base<'c>(&self, call: &'c Call) -> Result<&'c Path, Error> {
        let missing = || Error::general("there is no directory to work in");
        let base = call.base().ok_or_else(|| self.no_base.clone().unwrap_or_else(missing))?;
        self.line.check_cwd_applies()?;
        let must_name = self.line.facts.requires_cwd && !call.settings.audience.can_answer;
        if must_name && !self.line.names_base() {
            return Err(Error::cwd_required("--cwd"));
        }
        Ok(base)
    }

    fn root(&self, cli: &mut dyn Cli, call: &Call, base: &Path) -> Result<Arguments, Error> {
        let line = &self.line;
        let origin = Origin::Arguments {
            launch: line.program.launch.as_deref(),
            typed: &|value| line.was_typed(value),
            is_output: &|id| line.is_output(id),
            admit: self.admit,
            variable: &|depth, id| line.variable(depth, id),
        };
        let mut rooter = Rooter::new(call, base, origin);
        cli.root_paths(&mut rooter);
        let label = |problem: &Problem| {
            line.label(problem.depth, problem.fields.first().unwrap_or(&"argument"))
        };
        let refusal = || Error::refused(Problem::summarize(&rooter.problems, label));
        Ok(Arguments {
            fault: (!rooter.problems.is_empty()).then(refusal),
            handover: self.handover(call, rooter.wants_stdout)?,
            reads_stream: rooter.reads_stream,
        })
    }

    /// `wants_stdout` says that a `stdout` field was given `-`.
    fn handover(&self, call: &Call, wants_stdout: bool) -> Result<Handover, Error> {
        let (settings, facts) = (&call.settings, &self.line.facts);
        match settings.caller {
            _ if !wants_stdout && !facts.is_raw() => Ok(Handover::Never),
            _ if !self.line.options.reach_run(settings.danger) => Ok(Handover::OnceConfirmed),
            _ if facts.is_raw() && settings.destination == Destination::Supervisor => {
                Ok(Handover::OnceValidated)
            }
            Caller::InProcess => Err(Error::argument(
                "this call writes straight to stdout, so it cannot be made in-process",
                "Run the program itself, or name a file instead of `-`",
            )),
            Caller::McpClient => Err(Error::argument(
                "a tool call has no stdout for `-` to stand for",
                "Name a file instead",
            )),
            Caller::Shell => {
                if facts.is_raw() && settings.format == Format::Json && !facts.is_builtin {
                    let message = "this command prints its own output, so it has no JSON answer";
                    output::warn_at_once(message);
                }
                Ok(Handover::AtOnce)
            }
        }
    }

    /// Runs `before`, and the preview if one is due. `None` if the command is to run.
    fn prepare(
        &self,
        steps: &[Step<'_>],
        cx: &Context,
        reads_stream: bool,
    ) -> Result<Option<Outcome>, Error> {
        let (call, options) = (&cx.call, &self.line.options);
        // Once the caller has given up, nothing more should be changed.
        let check_wanted = || call.stop().map_or(Ok(()), |stop| Err(stop.error()));
        call.executing.set();
        steps.iter().try_for_each(|step| step.hooks().before(cx))?;
        check_wanted()?;
        if options.reach_run(call.settings.danger) {
            return Ok(None);
        }
        call.is_previewing.store(true, Relaxed);
        let preview = steps.last().map_or(&() as _, Step::hooks).preview(cx)?;
        call.is_previewing.store(false, Relaxed);
        if options.dry_run {
            return Ok(Some(Outcome::Previewed(preview)));
        }
        let can_ask = call.settings.audience.can_answer && !reads_stream;
        let Some(prompt) = self.line.program.prompt.filter(|_| can_ask) else {
            let refusal = confirm::refusal(&self.line, cx, reads_stream);
            return Ok(Some(Outcome::FailedWith(preview, refusal)));
        };
        check_wanted().and_then(|()| prompt(call, &preview)).and_then(|()| check_wanted())?;
        Ok(None)
    }
}

fn execute(steps: &[Step<'_>], cx: &Context, listing: Option<Listing>) -> Result<Outcome, Error> {
    if let Some(listing) = listing {
        cx.call.list.get_or_init(|| listing);
    }
    match steps.last().map_or(&() as _, Step::hooks).run(cx) {
        Err(error) if error.is_enough() => Ok(Outcome::Ran(Reply::default())),
        returned => returned.map(Outcome::Ran),
    }
}

/// The backstop for what the compiler cannot see. The directory is not put back: other threads
/// would feel that too.
fn check_unmoved(before: Option<&sys::DirId>) -> Result<(), Error> {
    if sys::DirId::current().as_ref() == before {
        return Ok(());
    }
    Err(Error::cwd_changed(&std::env::current_dir().unwrap_or_default()))
}
