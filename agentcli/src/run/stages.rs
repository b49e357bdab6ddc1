//! The stages of a resolved call: set up, parse, root, validate, preview and run.

use super::confirm::{Gate, Verdict, advice};
use super::{Outcome, list};
use crate::args::{CommandLine, Kept, Parsed};
use crate::call::{Call, Goal, Mode, Settings};
use crate::command::rooted::{Admit, Input, PathSource, Problem};
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step};
use crate::error::{Error, report_among};
use crate::output::Format;
use crate::output::list::Listing;
use crate::sys;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Job<'a> {
    pub(super) line: CommandLine<'a>,
    pub(super) admit: Option<Admit<'a>>,
    /// Why the command may not work in the base, or has none. That does not matter to `--help`.
    pub(super) refusal: Option<Error>,
}

/// What rooting found out about the arguments.
struct Arguments {
    fault: Option<Error>,
    /// A `stdout` field was given `-`.
    wants_stdout: bool,
    input: Input,
}

impl Job<'_> {
    pub(super) fn set_up(&mut self, call: &Call, keep: &dyn Fn(Kept)) -> Result<(), Error> {
        let setups = &self.line.program.setups;
        if setups.is_empty() || self.line.facts.is_builtin() {
            return Ok(());
        }
        // A call that will be refused needs nothing.
        let Ok(base) = self.base(call) else { return Ok(()) };
        if self.line.asks_for_help() {
            // Should the real parse disagree, the command must not run unprepared.
            self.refusal = Some(Error::argument("this line may ask for help", "Ask for it alone"));
            return Ok(());
        }
        self.line.note_secrets(&call.secrets);
        let standing = sys::DirId::current();
        for setup in setups {
            let failed = |failure| report_among(failure, &self.line.facts.errors).during_setup();
            keep(setup(base).map_err(failed)?);
        }
        check_unmoved(standing.as_ref())?;
        self.line.rebuild();
        self.check_same_command(&call.settings)
    }

    /// The call was resolved with another copy of clap's tree, and its danger must be this one's.
    pub(super) fn check_same_command(&self, settings: &Settings) -> Result<(), Error> {
        let is_same = self.line.command_name() == settings.command
            && self.line.facts.danger() == settings.danger;
        if is_same {
            return Ok(());
        }
        Err(Error::general("the program's commands changed after it had read the call")
            .with_suggestion(
                "Nothing was run. If the program has just been replaced, start it again. Otherwise \
                 this is for its author: its commands must not depend on the directory or on `setup`",
            ))
    }

    pub(super) fn run(
        &mut self,
        call: &Arc<Call>,
        restore_stdout: &dyn Fn(),
    ) -> Result<Outcome, Error> {
        if self.line.asks_for_schema() {
            return self.describe(call);
        }
        let settings = &call.settings;
        let give_stdout = || {
            if !call.command_owns_stdout() {
                restore_stdout();
                call.stdout.given_to_command.set();
            }
        };
        // Until the command has stdout, a failure has an envelope. So where JSON is wanted, a raw
        // command gets stdout only after validation.
        let gets_stdout_early = settings.goal == Goal::Run && settings.mode.prints_to_caller();
        if settings.is_raw && gets_stdout_early && settings.format != Format::Json {
            give_stdout();
        }

        let standing = sys::DirId::current();
        self.line.load_secrets(call.base(), &call.secrets)?;
        let Parsed { mut cli, query } = match self.line.parse(call.base()) {
            Ok(parsed) => parsed,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        let base = self.base(call)?;
        let facts = &self.line.facts;
        let listing =
            facts.is_list().then(|| list::open(settings, query, facts.identity)).transpose()?;

        let Arguments { fault, wants_stdout, input } = self.root(&mut *cli, call, base);
        if input == Input::Stdin {
            call.reads_stdin.set();
        }
        let prints = settings.is_raw || wants_stdout;
        if prints && settings.goal.expects_to_run() {
            check_has_stdout(settings)?;
        }
        if prints && gets_stdout_early {
            give_stdout();
        }
        if let Some(fault) = fault {
            return Err(fault);
        }
        if settings.goal == Goal::RunIfUnchanged && !advice::can_check_token(input, settings.mode) {
            return Err(Error::input_read_once());
        }

        let cli: Arc<dyn Cli> = cli.into();
        let mut cx = Context::for_call(base.to_owned(), Arc::clone(call), Some(Arc::clone(&cli)));
        cx.errors.clone_from(&self.line.facts.errors);
        let steps = cli.steps();
        let validated = steps.iter().try_for_each(|step| step.hooks().validate(&cx));
        check_unmoved(standing.as_ref())?;
        validated.map_err(Error::during_validation)?;
        if settings.goal == Goal::Validate {
            return Ok(Outcome::Validated);
        }
        if prints && settings.goal == Goal::Run {
            give_stdout();
        }

        let hooks = steps.last().map_or(&() as _, Step::hooks);
        let gate = Gate { line: &self.line, hooks, cx: &cx, query, input };
        call.past_validation.set();
        let prepared = steps.iter().try_for_each(|step| step.hooks().before(&cx));
        let outcome = match prepared.and_then(|()| gate.verdict()) {
            Ok(Verdict::Run) => {
                // It may have been confirmed only now.
                if prints {
                    give_stdout();
                }
                execute(hooks, &cx, listing)
            }
            Ok(Verdict::Answer(outcome)) => Ok(outcome),
            Err(error) => Err(error),
        };
        check_unmoved(standing.as_ref())?;
        outcome.map_err(Error::during_execution)
    }

    pub(super) fn describe(&mut self, call: &Call) -> Result<Outcome, Error> {
        let (program, route) = match self.line.described_route(call.base()) {
            Ok(route) => (self.line.program, route),
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        self.base(call)?;
        call.past_validation.set();
        let described = program.describer.map(|describe| describe(program, route));
        Ok(Outcome::Ran(described.transpose()?.unwrap_or_default()))
    }

    /// The base, if the command may work there.
    pub(super) fn base<'c>(&self, call: &'c Call) -> Result<&'c Path, Error> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        call.base().ok_or_else(|| Error::general("there is no directory to work in"))
    }

    fn root(&self, cli: &mut dyn Cli, call: &Call, base: &Path) -> Arguments {
        self.with_rooter(call, base, |rooter| {
            cli.root_paths(rooter);
            let label = |problem: &Problem| {
                self.line.label(problem.depth, problem.fields.first().unwrap_or(&"argument"))
            };
            let refusal = || Problem::report(&rooter.problems, label, Error::refused);
            Arguments {
                fault: (!rooter.problems.is_empty()).then(refusal),
                wants_stdout: rooter.wants_stdout,
                input: rooter.input,
            }
        })
    }

    /// The files that the `#[rooted(stdout)]` fields name, less those that rooting will refuse.
    pub(super) fn output_files(&self, call: &Call) -> Vec<PathBuf> {
        let Ok(base) = self.base(call) else { return Vec::new() };
        let line = &self.line;
        let warnings_before = call.notes().warnings.len();
        let mut files = Vec::new();
        for field in &line.facts.outputs {
            for value in line.raw_values(field.depth, field.id) {
                let mut path = PathBuf::from(value);
                let is_file = self.with_rooter(call, base, |rooter| {
                    rooter.field(&mut path, field.id, field.rules);
                    rooter.problems.is_empty() && !rooter.wants_stdout
                });
                if is_file {
                    files.push(path);
                }
            }
        }
        // The worker roots them again, and gives the same warnings.
        call.notes().warnings.truncate(warnings_before);
        files
    }

    fn with_rooter<T>(
        &self,
        call: &Call,
        base: &Path,
        work: impl FnOnce(&mut Rooter<'_>) -> T,
    ) -> T {
        let line = &self.line;
        let origin = PathSource::Arguments {
            launch: line.program.launch.as_deref(),
            markers: line.facts.markers,
            typed: &|value| line.was_typed(value),
            is_output: &|id| line.is_output(id),
            admit: self.admit,
            variable: &|depth, id| line.variable(depth, id),
        };
        work(&mut Rooter::new(call, base, origin))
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

fn execute(hooks: &dyn Hooks, cx: &Context, listing: Option<Listing>) -> Result<Outcome, Error> {
    if let Some(listing) = listing {
        cx.call.list.get_or_init(|| listing);
    }
    match hooks.run(cx) {
        Err(error) if error.is_page_full() => Ok(Outcome::Ran(Reply::default())),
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
