//! Having clap parse the author's part of a line.
//!
//! Most lines are parsed once, without the framework's flags, in the tree that the scan has built.
//! If that gives no command, the line is parsed again in a tree that has the flags, so that help
//! and did-you-mean show them. That tree costs more, since all of it has to be built.
//!
//! - [`usage`] turns a refusal of clap's into an error, once [`redact`] has removed any secret.
//! - [`digest`] identifies a parsed call, for cursors and preview tokens.

mod digest;
mod redact;
mod usage;

pub(crate) use usage::UsageError;

use super::flags::AgentFlag;
use super::grammar::words::{self, ClapWords};
use super::grammar::{self, relax};
use super::help::with_flags_except;
use super::line::{CommandLine, explain_misplaced};
use super::program::{BuiltinLine, Program, ProgramKind};
use super::{base, suggest, tree};
use crate::call::Danger;
use crate::command::ParsedCommand;
use crate::error::Error;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgMatches, Command};
use std::ffi::OsString;
use std::path::Path;

/// A line without any of these is assumed not to ask for help or the version.
const HELP_WORDS: [&str; 5] = ["--help", "-h", "help", "--version", "-V"];

/// A command that is ready for its paths to be rooted.
pub(crate) struct ParsedLine {
    pub(crate) cli: Box<dyn ParsedCommand>,
    /// A digest of the command, its arguments and its base. Only a list and a destructive command
    /// have a use for it, and any other command has 0.
    pub(crate) call_digest: u64,
}

/// Why a line gave no command to run. As in clap, asking for help or the version counts as an error.
pub(crate) enum ParseError {
    Help(clap::Error),
    Version(clap::Error),
    /// The caller has to correct the line.
    Refused(UsageError),
    /// No other line would have helped, as when the server's environment lacks a secret.
    Failed(Error),
}

/// Parses the line into the author's command. `secret_values` are the contents of its secret files.
///
/// The line is mutable only for the sake of its clap tree, which is adjusted here, and which clap
/// needs to change while it parses. Cloning the tree would slow down every call.
pub(super) fn parse(
    line: &mut CommandLine<'_>,
    base: Option<&Path>,
    secret_values: &[String],
) -> Result<ParsedLine, ParseError> {
    if let Some(base) = base {
        relax::reset_base_default(&mut line.command, &line.scan.route, &line.facts, base);
    }

    let mut words = ClapWords::new(line, secret_values, None);
    if words.has_framework_flag {
        return parse_with_framework_flags(line, &words, base);
    }

    relax::lift_requirements(&mut line.command, &line.scan.route, &line.facts, &line.options);
    let mut matches = words.parse_on_route(&mut line.command, &line.scan.route);

    // The missing argument may be the author's flag for the base, for which `--cwd` was typed.
    let lacks_argument =
        matches.as_ref().is_err_and(|error| error.kind() == ErrorKind::MissingRequiredArgument);
    if lacks_argument && let Some(base_flag) = words::authors_base_flag(line, base) {
        words = ClapWords::new(line, secret_values, Some(base_flag));
        matches = words.parse_on_route(&mut line.command, &line.scan.route);
    }

    match matches.and_then(|matches| make_command(line, matches, base)) {
        Ok(parsed) => Ok(parsed),
        Err(version) if version.kind() == ErrorKind::DisplayVersion => {
            Err(ParseError::Version(version))
        }
        Err(_) => parse_with_framework_flags(line, &words, base),
    }
}

/// Whether the line asks for help or the version. No value parser runs.
pub(super) fn asks_for_help(line: &CommandLine<'_>) -> bool {
    // Most lines can be ruled out without building the whole tree.
    let is_help_word = |word: &OsString| HELP_WORDS.iter().any(|help_word| word == *help_word);
    if !line.argv.iter().any(is_help_word) {
        return false;
    }
    match grammar::check(line.program, &line.without_framework_flags()) {
        Ok(()) => false,
        Err(error) => matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion),
    }
}

/// The route of the command that `--schema` should describe. A misspelt subcommand is refused,
/// since its parent would otherwise be described in its place.
pub(super) fn described_route<'l>(
    line: &'l CommandLine<'_>,
    base: Option<&Path>,
) -> Result<&'l [String], ParseError> {
    if let Err(refusal) = grammar::check(line.program, &line.without_framework_flags())
        && refusal.kind() == ErrorKind::InvalidSubcommand
    {
        return Err(refused(line, refusal, base));
    }
    // `cargo x` is the whole program, and not one command of it.
    if line.scan.route.len() < line.program.first_caller_word() {
        return Ok(&[]);
    }
    Ok(&line.scan.route)
}

fn parse_with_framework_flags(
    line: &CommandLine<'_>,
    words: &ClapWords<'_>,
    base: Option<&Path>,
) -> Result<ParsedLine, ParseError> {
    let mut root = tree_with_flags(line, line.program);
    let result = words.parse_on_route(&mut root, &line.scan.route).and_then(|matches| {
        check_no_ignored_flag(line, &root, words, &matches)?;
        make_command(line, matches, base)
    });
    let mut error = match result {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };

    // Built-in commands make clap call a stray value an unknown subcommand. That would mislead in a
    // program that has no other subcommands, so the error is taken from a tree without them.
    let is_refusal_at_root = line.scan.route.is_empty() && error.kind() != ErrorKind::DisplayHelp;
    if is_refusal_at_root && let Some(program) = line.program.as_single_command() {
        root = tree_with_flags(line, &program);
        if let Err(plainer_error) = words.parse(&mut root) {
            error = plainer_error;
        }
    }

    if let Some(failure) = redact::missing_server_secret(line, &error) {
        return Err(ParseError::Failed(failure));
    }
    let is_group =
        tree::levels(&root, &line.scan.route).last().is_some_and(Command::has_subcommands);
    Err(match error.kind() {
        ErrorKind::DisplayHelp => ParseError::Help(error),
        ErrorKind::DisplayVersion => ParseError::Version(error),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand if is_group && !line.facts.is_raw() => {
            // Asking with `-h` gives the same text, but coloured for stdout rather than stderr.
            match words.followed_by("-h").parse(&mut root) {
                Err(help) if help.kind() == ErrorKind::DisplayHelp => ParseError::Help(help),
                _ => ParseError::Help(error),
            }
        }
        _ => refused(line, error, base),
    })
}

fn refused(line: &CommandLine<'_>, refusal: clap::Error, base: Option<&Path>) -> ParseError {
    let mut refusal = redact::without_secrets(line, refusal);
    suggest_format_for_taken_output(line, &mut refusal);
    ParseError::Refused(UsageError::new(refusal, suggest::help_command(line, base)))
}

/// In `tool --output text convert`, where `convert` has its own `--output`, the caller wants the
/// framework's other name for that flag. clap would go by spelling, and suggest `--max-output`.
fn suggest_format_for_taken_output(line: &CommandLine<'_>, refusal: &mut clap::Error) {
    let word = refusal.get(ContextKind::InvalidArg).map(ToString::to_string);
    if refusal.kind() != ErrorKind::UnknownArgument || word.as_deref() != Some("--output") {
        return;
    }
    let has_only_format = line.scan.is_taken("output") && !line.scan.is_taken("format");
    if has_only_format {
        refusal.insert(ContextKind::SuggestedArg, ContextValue::String("--format".to_owned()));
    }
}

/// The command tree of `program`, with those of the framework's flags that `line` may use.
fn tree_with_flags(line: &CommandLine<'_>, program: &Program) -> Command {
    let mut root = with_flags_except(program, &withheld_names(line));
    // The path arguments of a deferred command can be adjusted only once it is built.
    if !line.facts.path_fields.is_empty() {
        tree::build_route(&mut root, &line.scan.route);
    }
    relax::lift_requirements(&mut root, &line.scan.route, &line.facts, &line.options);
    root
}

/// The names of the framework's flags that would change how clap reads the author's words: those
/// that the author has taken, and those that would make an abbreviation on the line ambiguous.
fn withheld_names(line: &CommandLine<'_>) -> Vec<&'static str> {
    let scan = &line.scan;
    let mut withheld: Vec<_> = scan.taken_names.iter().map(|taken| taken.name).collect();
    for &name in AgentFlag::all().flat_map(|flag| flag.spec().names) {
        let would_clash = scan.abbreviated_options.iter().any(|prefix| name.starts_with(prefix));
        // A flag that ends a list of values stays among clap's words, so clap has to know it.
        let is_needed = || scan.flags.iter().any(|used| used.ends_values && used.name == name);
        if would_clash && !is_needed() {
            withheld.push(name);
        }
    }
    withheld
}

/// Refuses a flag of the framework's that clap recognized and the scan did not, since the flag
/// would have no effect. That happens when it is abbreviated, for example.
fn check_no_ignored_flag(
    line: &CommandLine<'_>,
    root: &Command,
    words: &ClapWords<'_>,
    matches: &ArgMatches,
) -> Result<(), clap::Error> {
    let levels = tree::levels(root, &line.scan.route);
    for (level, level_matches) in levels.zip(tree::matched_levels(matches)) {
        for arg in level.get_arguments() {
            if !is_only_shown(line, arg) || !tree::is_typed(level_matches, arg) {
                continue;
            }
            let message = match words.long_names().find(|name| tree::has_long(arg, name)) {
                Some(name) => explain_misplaced(line, name).message,
                None => format!("{} cannot be abbreviated: write it in full", tree::label(arg)),
            };
            return Err(clap::Error::raw(ErrorKind::UnknownArgument, message + "\n"));
        }
    }
    Ok(())
}

/// Whether the framework added `arg` to the tree only to be shown, and has left clap no word for it.
fn is_only_shown(line: &CommandLine<'_>, arg: &Arg) -> bool {
    if line.facts.secrets.iter().any(|secret| arg.get_id() == secret.from_file) {
        return true;
    }
    let Some(flag) = tree::framework_flag(arg) else { return false };
    !line.scan.flags.iter().any(|used| used.flag == flag && used.ends_values)
}

/// Makes the author's command, or a built-in command, from clap's `matches`.
fn make_command(
    line: &CommandLine<'_>,
    mut matches: ArgMatches,
    base: Option<&Path>,
) -> Result<ParsedLine, clap::Error> {
    // The digest comes first, since making the command takes the values out of the matches.
    let needs_digest = line.facts.is_list() || line.facts.danger() == Danger::Destructive;
    let digest = if needs_digest { digest::digest_call(line, &matches, base) } else { 0 };

    let cli = match (line.program.builtin(&line.scan.route), &line.program.kind) {
        (Some(builtin), _) => (builtin.parse)(&BuiltinLine {
            program: line.program,
            argv: line.argv,
            root: &line.command,
            facts: &line.facts,
            options: &line.options,
            names_base: base::is_named(line),
            matches: &matches,
        })?,
        (None, ProgramKind::Derived { parse, .. }) => parse(&mut matches)?,
        (None, _) => return Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
    };
    Ok(ParsedLine { cli, call_digest: digest })
}
