//! Making a [`CommandLine`] from words.
//!
//! [`misread`] finds flags that stand where they would be misunderstood.

mod misread;

use super::line::CommandLine;
use crate::args::adopted;
use crate::args::flags::{AgentFlag, Options};
use crate::args::program::Program;
use crate::args::scan::{self, FlagUse, Scan};
use crate::call::{Danger, Mode};
use crate::command::{RouteFacts, RunFacts};
use crate::error::Error;
use crate::output::Format;
use crate::text::Wording;
use std::cell::OnceCell;
use std::ffi::OsString;
use std::mem;

impl<'a> CommandLine<'a> {
    /// Reads `argv`, which starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString]) -> Self {
        Self::read_with_options(program, argv, Wording::CommandLine, Options::default())
    }

    /// Reads a call whose `options` come apart from its words, as those of an MCP call do.
    pub(crate) fn read_with_options(
        program: &'a Program,
        argv: &'a [OsString],
        wording: Wording,
        mut options: Options,
    ) -> Self {
        let mut command = program.command();
        let (mut scan, mut facts) = scan::scan(program, &mut command, argv);

        if let Some(declared) = program.declarations(&scan.route)
            && let Some(danger) = adopted::danger_by_switch(declared, &scan, wording)
        {
            facts.set_danger(danger);
        }

        // `--schema` replaces the command with a built-in command that describes it. Flags that
        // matter only to a run are dropped, so that `--schema` can be added to any line.
        let asks_for_schema = scan.has_flag(AgentFlag::Schema);
        if asks_for_schema {
            scan.flags.retain(matters_to_schema);
            scan.secret_files.clear();
            facts = facts.into_builtin(Danger::Safe, RunFacts::plain(false), Mode::Direct);
        }

        let invalid_flag = set_options(&mut options, &scan, wording).err();
        if asks_for_schema {
            options.format.get_or_insert(Format::Json);
        }

        let line = Self {
            program,
            argv,
            wording,
            command,
            scan,
            facts,
            options,
            flag_error: None,
            grammar_matches: OnceCell::new(),
        };
        Self { flag_error: check(&line, invalid_flag).err(), ..line }
    }

    /// Reads the line again with a fresh clap tree. A tree holds the values that its environment
    /// variables had when it was made, and `setup` may have changed those.
    pub(crate) fn read_again(&mut self) {
        let fresh =
            Self::read_with_options(self.program, self.argv, self.wording, Options::default());
        *self = Self { options: mem::take(&mut self.options), ..fresh };
    }
}

fn matters_to_schema(used: &FlagUse<'_>) -> bool {
    match used.flag {
        AgentFlag::Cwd | AgentFlag::Json | AgentFlag::MaxOutput | AgentFlag::Schema => true,
        AgentFlag::Output => used.value.is_none_or(|format| format != "jsonl"),
        _ => false,
    }
}

/// Sets every valid flag, even after an invalid flag, and returns the first error.
fn set_options(options: &mut Options, scan: &Scan<'_>, wording: Wording) -> Result<(), Error> {
    let mut first_result = Ok(());
    for used in &scan.flags {
        let result = options.set(used.flag, &wording.flag_name(used.name), used.value);
        if first_result.is_ok() {
            first_result = result;
        }
    }
    first_result
}

/// Finds the first mistake in the framework's part of `line`.
fn check(line: &CommandLine<'_>, invalid_flag: Option<Error>) -> Result<(), Error> {
    if !line.program.is_adopted() {
        check_no_reserved_name(&line.scan, &line.facts)?;
    }
    if let Some(error) = invalid_flag {
        return Err(error);
    }
    if line.options.streams && !line.facts.is_list() {
        return Err(Error::streaming_not_supported());
    }
    // With `--schema` nothing runs, so a misread flag does no harm.
    if !line.asks_for_schema() {
        misread::check(line)?;
    }
    Ok(())
}

/// Refuses an option of the author's that has a name which the framework cannot give up. The derive
/// refuses these too, but it cannot see an option that comes from another type.
fn check_no_reserved_name(scan: &Scan<'_>, facts: &RouteFacts) -> Result<(), Error> {
    let is_destructive = facts.danger() == Danger::Destructive;
    for taken in &scan.taken_names {
        let fix = match AgentFlag::from_name(taken.name) {
            Some((AgentFlag::Cwd, "cwd")) => "mark the field `#[agent(cwd)]`, or rename the flag",
            Some((flag, _)) if flag.previews_or_confirms() && is_destructive => {
                "remove the flag: a destructive command gets it from agentcli"
            }
            _ => continue,
        };
        let message = format!("this program defines --{}, which agentcli reserves", taken.name);
        let advice = format!("This is for the program's author: {fix}");
        return Err(Error::general(message).with_suggestion(advice));
    }
    Ok(())
}
