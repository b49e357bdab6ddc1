//! What `Adoption::intercept` does with a line that may hold one of the framework's flags.

use crate::args::{
    self, Adopted, AgentFlag, Builtin, CargoWord, CommandLine, Declaration, Program, ProgramKind,
    WriteProtection, tree,
};
use crate::call::{Audience, Settings};
use crate::command::rooted::AdoptedPathChecker;
use crate::describe::catalog::values::Scalar;
use crate::describe::manifest;
use crate::error::Error;
use crate::output::Format;
use crate::run::worker::Worker;
use crate::run::{Outcome, Request, answer};
use crate::{hosts, sys};
use clap::Command;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::ExitCode;

/// All that the author has said of an adopted tool.
#[derive(Default)]
pub(super) struct AdoptionOptions {
    pub(super) declared: Vec<(String, Declaration)>,
    /// Each flag that stands for a built-in command. They are pointers, so that a tool links only
    /// what it enables.
    pub(super) builtins: Vec<(AgentFlag, RunBuiltin)>,
    pub(super) skill_notes: String,
    pub(super) protection: WriteProtection,
}

/// Runs a built-in command for a tool, given the program's name and the rest of the line.
type RunBuiltin = fn(&Program, OsString, Vec<OsString>) -> ExitCode;

impl AdoptionOptions {
    pub(super) fn program(&self, tree: Command, cargo_word: CargoWord) -> Program {
        let mut tool = Adopted::default();
        tool.enabled_flags = self.builtins.iter().map(|(flag, _)| *flag).collect();
        tool.cargo_word = cargo_word;
        tool.apply_declarations(&tree, &self.declared);
        let mut program = Program::from_tree(tree, ProgramKind::Adopted(tool));
        program.describer = Some(manifest::describe);
        program.skill_notes.clone_from(&self.skill_notes);
        program.protection.clone_from(&self.protection);
        program
    }
}

/// A first look, which needs no clap command.
pub(super) fn may_be_for_framework(word: &OsStr) -> bool {
    match word.as_encoded_bytes() {
        b"-h" | b"--help" | b"help" => true,
        _ => AgentFlag::from_word(word).is_some(),
    }
}

/// Answers the process's command line. `None` if that is for the tool alone.
pub(super) fn answer_line(tree: Command, options: &AdoptionOptions) -> Option<ExitCode> {
    let mut argv: Vec<_> = env::args_os().collect();
    let cargo_word = cargo_word(&tree, &argv);
    if let CargoWord::Dropped(_) = cargo_word {
        argv.remove(1);
    }
    // A tool that sets `no_binary_name` drops the program's name itself.
    let program = options.program(tree.no_binary_name(false), cargo_word);
    let line = CommandLine::read(&program, &argv);
    if !line.has_framework_flag() {
        // The help should list the framework's flags too.
        let help = line.requested_help()?;
        help.exit();
    }
    for (flag, run_builtin) in &options.builtins {
        if let Some(words) = line.words_for_builtin(*flag) {
            return Some(run_builtin(&program, argv[0].clone(), words));
        }
    }
    if line.asks_for_schema() {
        return Some(describe(line));
    }

    // An adopted tool prints as it always did, unless a flag asks for an envelope.
    let audience = Audience { is_known_agent: hosts::is_agent_calling(), ..Audience::default() };
    let settings = Settings { format: Format::Text, audience, ..Settings::default() };
    let request = Request::new(|| line, settings, None);
    Some(match request.call.settings.format {
        Format::Json => answer_with_envelope(request),
        Format::Text => answer::relay(&request, worker_for_text(&request)),
    })
}

fn describe(line: CommandLine<'_>) -> ExitCode {
    answer::hook_panics();
    let request = Request::new(|| line, Settings::for_command_line(), None);
    answer::with_outcome_of(request, Request::describe)
}

fn worker_for_text(request: &Request<'_>) -> Result<Worker, Error> {
    let line = request.line()?;
    if line.options.max_output.is_some() {
        return Err(Error::argument(
            "--max-output caps a JSON answer, and none was asked for",
            "Add --envelope, or leave out --max-output",
        ));
    }
    Ok(Worker::adopted(line, line.words_for_tool()?))
}

fn answer_with_envelope(mut request: Request<'_>) -> ExitCode {
    answer::hook_panics();
    if let Err(refusal) = check_for_envelope(&request) {
        request.refuse(refusal);
    }
    answer::with_captured_output(request, capture)
}

fn capture(request: &Request<'_>) -> Result<Outcome, Error> {
    let line = request.line()?;
    let call = &request.call;
    let words = line.words_for_tool()?;
    let worker = Worker::adopted_for_capture(line, words.clone());
    worker.capture(call, &|exit| line.usage_error(&words, exit, call.base()))
}

/// An envelope vouches for three things: that destructive commands are declared soundly, that the
/// base is good, and that so is each argument which clap knows to be a path.
fn check_for_envelope(request: &Request<'_>) -> Result<(), Error> {
    let line = request.line()?;
    if let Some(tool) = line.program.adopted()
        && let Some(fault) = &tool.destructive_declaration_error
    {
        return Err(fault.clone());
    }
    let paths = AdoptedPathChecker::new(&request.call, request.admitted_base()?);
    for (arg, value) in line.typed_values() {
        if Scalar::from_arg(arg) != Scalar::Path {
            continue;
        }
        if let Err(fault) = paths.check(value.as_ref()) {
            return Err(Error::bad_path(&fault, &tree::label(arg)));
        }
    }
    Ok(())
}

/// What the tool makes of the `x` that cargo puts first, if it was started as `cargo x`.
pub(super) fn cargo_word(tree: &Command, argv: &[OsString]) -> CargoWord {
    let Some(name) = args::cargo_subcommand(argv) else { return CargoWord::Absent };
    let is_subcommand = tree.find_subcommand(name).is_some();
    let is_first_value = tree.get_positionals().next().is_some_and(|first| {
        first.is_hide_set()
            || first.get_possible_values().iter().any(|value| value.matches(name, false))
    });
    if is_subcommand || is_first_value {
        CargoWord::InGrammar
    } else {
        CargoWord::Dropped(name.into())
    }
}

/// Runs `builtin` as the one command of a program of its own, so that none of its options can be
/// taken for the tool's.
pub(super) fn run_builtin(
    tool: &Program,
    builtin: &'static Builtin,
    name: OsString,
    words: Vec<OsString>,
) -> ExitCode {
    let root = Command::new("").subcommand_required(true).disable_help_subcommand(true);
    let mut program = Program::from_tree(root, ProgramKind::BuiltinsFor(tool.clone().into()));
    program.builtins.push(builtin);
    sys::Signals::remove_handlers_of_main();
    answer::hook_panics();
    let argv = [vec![name, builtin.name.into()], words].concat();
    answer::run(Request::read(&program, &argv, Settings::for_command_line()), None)
}
