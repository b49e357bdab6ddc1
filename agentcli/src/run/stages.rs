//! The stages of a resolved call: set up, parse, root, validate, confirm and run.

use super::confirm::{self, Confirmation, Decision};
use super::resolve::Admission;
use super::rooting::ArgumentRooter;
use super::{Outcome, list};
use crate::args::{CommandLine, ParsedLine, SetupGuard};
use crate::call::{Call, Goal, Mode, Settings};
use crate::command::rooted::{InputKind, PathPolicy};
use crate::command::{Context, Hooks, Reply, RouteStep};
use crate::error::{Error, report_among};
use crate::output::Format;
use crate::output::list::Listing;
use crate::sys::DirId;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Stages<'a> {
    pub(super) line: CommandLine<'a>,
    pub(super) policy: Option<PathPolicy<'a>>,
    pub(super) admission: Admission,
}

impl Stages<'_> {
    /// Runs what `App::setup` was given, and hands each result to `keep`.
    pub(super) fn set_up(&mut self, call: &Call, keep: &dyn Fn(SetupGuard)) -> Result<(), Error> {
        let setups = &self.line.program.setups;
        if setups.is_empty() || self.line.facts.is_builtin() {
            return Ok(());
        }
        // A call that will be refused needs nothing.
        let Ok(base) = self.admitted_base(call) else { return Ok(()) };
        if self.line.asks_for_help() {
            // Should the real parse find no request for help, the command must not run unprepared.
            let refusal = Error::argument("this line may ask for help", "Ask for it alone");
            self.admission = Admission::HelpOnly(refusal);
            return Ok(());
        }

        self.line.register_secrets(&call.secrets);
        let directory = DirId::current();
        for setup in setups {
            match setup(base) {
                Ok(guard) => keep(guard),
                Err(failure) => {
                    return Err(report_among(failure, &self.line.facts.errors).during_setup());
                }
            }
        }
        check_still_in(directory.as_ref())?;
        self.line.read_again();
        self.check_same_command(&call.settings)
    }

    /// The call was resolved with another copy of clap's tree, in another process or before `setup`.
    /// What was decided there holds only if this copy leads to the same command and danger.
    pub(super) fn check_same_command(&self, settings: &Settings) -> Result<(), Error> {
        let is_same = self.line.command_name() == settings.command
            && self.line.facts.danger() == settings.danger;
        if is_same { Ok(()) } else { Err(Error::commands_changed()) }
    }

    /// `hand_over_stdout` lets the command print for itself. It tells the supervisor, if there is one,
    /// and points descriptor 1 at the caller's stdout.
    pub(super) fn run(
        &mut self,
        call: &Arc<Call>,
        hand_over_stdout: &dyn Fn(),
    ) -> Result<Outcome, Error> {
        if self.line.asks_for_schema() {
            return self.describe(call);
        }
        let settings = &call.settings;
        // Once the command has stdout, a failure gets no envelope. So the more that the caller
        // relies on one, the later the command gets stdout.
        let give_stdout = || {
            if !call.command_owns_stdout() {
                hand_over_stdout();
                call.stdout.given_to_command.set();
            }
        };
        let runs_for_caller = settings.goal == Goal::Run && settings.mode.prints_to_caller();
        if settings.is_raw && runs_for_caller && settings.format == Format::Text {
            give_stdout();
        }

        // Parse.
        let directory = DirId::current();
        let secret_values = self.line.load_secrets(call.base(), &call.secrets)?;
        let ParsedLine { mut cli, call_digest } = match self.line.parse(call.base(), &secret_values)
        {
            Ok(parsed) => parsed,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        // The line does not ask for help, so a refusal from `resolve` now takes effect.
        let base = self.admitted_base(call)?;
        let mut listing = None;
        if self.line.facts.is_list() {
            listing = Some(list::open(settings, call_digest, self.line.facts.identity)?);
        }

        // Root.
        let arguments = self.rooter(call, base).root(&mut *cli);
        let input = arguments.input;
        if input == InputKind::Stdin {
            call.reads_stdin.set();
        }
        let prints = settings.is_raw || arguments.wants_stdout;
        if prints && settings.goal.expects_to_run() {
            check_has_stdout(settings)?;
        }
        if prints && runs_for_caller {
            give_stdout();
        }
        if let Some(refusal) = arguments.refusal {
            return Err(refusal);
        }
        confirm::check_token_can_be_used(input, settings)?;

        // Validate.
        let cli = Arc::new(cli);
        let mut cx = Context::for_call(base.to_owned(), Arc::clone(call), Some(cli.clone()));
        cx.error_types.clone_from(&self.line.facts.errors);
        let steps = cli.steps();
        let validated = steps.iter().try_for_each(|step| step.hooks().validate(&cx));
        check_still_in(directory.as_ref())?;
        validated.map_err(Error::during_validation)?;
        if settings.goal == Goal::Validate {
            return Ok(Outcome::Validated);
        }
        if prints && settings.goal == Goal::Run {
            give_stdout();
        }

        // Confirm and run.
        call.past_validation.set();
        let hooks = steps.last().map_or(&() as _, RouteStep::hooks);
        let confirmation = Confirmation { line: &self.line, hooks, cx: &cx, call_digest, input };
        let confirm_and_run = || {
            for step in &steps {
                step.hooks().before(&cx)?;
            }
            if let Decision::Answer(outcome) = confirmation.decide()? {
                return Ok(outcome);
            }
            if prints {
                give_stdout();
            }
            run_command(hooks, &cx, listing)
        };
        let outcome = confirm_and_run();
        check_still_in(directory.as_ref())?;
        outcome.map_err(Error::during_execution)
    }

    /// Answers `--schema`.
    pub(super) fn describe(&mut self, call: &Call) -> Result<Outcome, Error> {
        let route = match self.line.described_route(call.base()) {
            Ok(route) => route,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        self.admitted_base(call)?;
        call.past_validation.set();
        let program = self.line.program;
        let describe = program.describer.expect("only a program with a describer has `--schema`");
        Ok(Outcome::Ran(describe(program, route)?))
    }

    /// The base, if the command may work there.
    pub(super) fn admitted_base<'c>(&self, call: &'c Call) -> Result<&'c Path, Error> {
        if let Admission::HelpOnly(refusal) = &self.admission {
            return Err(refusal.clone());
        }
        call.base().ok_or_else(|| Error::general("there is no directory to work in"))
    }

    pub(super) fn output_files(&self, call: &Call) -> Vec<PathBuf> {
        match self.admitted_base(call) {
            Ok(base) => self.rooter(call, base).output_files(),
            Err(_) => Vec::new(),
        }
    }

    fn rooter<'r>(&'r self, call: &'r Call, base: &'r Path) -> ArgumentRooter<'r> {
        ArgumentRooter { line: &self.line, policy: self.policy, call, base }
    }
}

/// Refuses a command that is to print for itself where nobody would read that.
fn check_has_stdout(settings: &Settings) -> Result<(), Error> {
    match settings.mode {
        Mode::Library => Err(Error::argument(
            "this call writes straight to stdout, so it cannot be made in-process",
            "Run the program itself, or name a file instead of `-`",
        )),
        // The server captures only what a raw command prints.
        Mode::ToolCall if !settings.is_raw => Err(Error::argument(
            "a tool call has no stdout for `-` to stand for",
            "Name a file instead",
        )),
        _ => Ok(()),
    }
}

fn run_command(
    hooks: &dyn Hooks,
    cx: &Context,
    listing: Option<Listing>,
) -> Result<Outcome, Error> {
    if let Some(listing) = listing {
        cx.call.list.get_or_init(|| listing);
    }
    match hooks.run(cx) {
        Ok(reply) => Ok(Outcome::Ran(reply)),
        Err(error) if error.is_page_full() => Ok(Outcome::Ran(Reply::default())),
        Err(error) => Err(error),
    }
}

/// Catches a change of directory that the compiler could not see. The directory is not put back,
/// since other threads would feel that change too.
fn check_still_in(directory: Option<&DirId>) -> Result<(), Error> {
    if DirId::current().as_ref() == directory {
        return Ok(());
    }
    Err(Error::cwd_changed(env::current_dir().ok().as_deref()))
}
