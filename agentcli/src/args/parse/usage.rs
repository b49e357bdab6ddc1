//! A refusal of clap's, as text for a person or as an error for an agent.

use crate::args::flags::AgentFlag;
use crate::error::Error;
use crate::text::{Wording, is_unprintable, printable_with_tabs};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use std::env;
use std::io::{self, Write};

const ESCAPE: u8 = 0x1b;

/// A command line that clap refused.
pub(crate) struct UsageError {
    refusal: clap::Error,
    /// The command that shows the relevant help.
    help_command: String,
}

impl UsageError {
    pub(crate) fn new(mut refusal: clap::Error, help_command: String) -> Self {
        // clap would propose passing an unexpected `--dry-run` as a value, which means a real run.
        if let Some(word) = refusal.get(ContextKind::InvalidArg)
            && AgentFlag::safeguard_in(&word.to_string()).is_some()
        {
            refusal.remove(ContextKind::Suggested);
        }
        Self { refusal, help_command }
    }

    /// Prints the refusal as clap would, but escaped if it may quote a terminal's control codes.
    pub(crate) fn print(&self) -> io::Result<()> {
        let text = self.refusal.render().to_string();
        // `text` has lost its colours, and with them any escape sequence that it quotes. So those
        // have to be looked for in the arguments.
        let has_escape = env::args_os().any(|word| word.as_encoded_bytes().contains(&ESCAPE));
        let has_control = text.contains(|letter| letter != '\n' && is_unprintable(letter));
        if !has_escape && !has_control {
            return self.refusal.print();
        }
        for line in text.split_terminator('\n') {
            writeln!(io::stderr(), "{}", printable_with_tabs(line))?;
        }
        Ok(())
    }

    pub(crate) fn into_error(mut self, wording: Wording) -> Error {
        // These parts are taken out, so that the message is left with the complaint alone.
        let did_you_mean = self.take_did_you_mean();
        let tips = self.take(ContextKind::Suggested);
        let usage = self.take(ContextKind::Usage);

        if wording == Wording::Mcp {
            return self.into_tool_error(did_you_mean);
        }
        let hint = match (did_you_mean, tips) {
            // Beside a near miss, clap's other tips would only distract.
            (Some(question), _) => question,
            (None, Some(tips)) => format!("Tip: {tips}. "),
            (None, None) => String::new(),
        };
        let usage = usage.as_ref().map(|usage| usage.strip_prefix("Usage: ").unwrap_or(usage));
        Error::argument(self.message(), format!("{hint}Run `{}` for usage", self.help_command))
            .with_context_if_any("usage", usage)
    }

    /// The error for an MCP client, which knows arguments by name and has no `--help`.
    fn into_tool_error(mut self, did_you_mean: Option<String>) -> Error {
        self.rename_flags(ContextKind::InvalidArg);
        self.rename_flags(ContextKind::PriorArg);

        let advice = if let Some(argument) = self.refusal.get(ContextKind::InvalidArg)
            && let Some(conflicting) = self.refusal.get(ContextKind::PriorArg)
        {
            format!("Leave out `{argument}` or `{conflicting}`")
        } else {
            did_you_mean.unwrap_or_default() + "Give the arguments as the input schema says"
        };
        Error::argument(self.message(), advice)
    }

    /// Takes out the names that clap found similar, and words them as a question, with a space after.
    fn take_did_you_mean(&mut self) -> Option<String> {
        let mut question = None;
        for kind in [
            ContextKind::SuggestedArg,
            ContextKind::SuggestedSubcommand,
            ContextKind::SuggestedValue,
        ] {
            if let Some(names) = self.take(kind) {
                // clap lists the closest name last.
                let mut names: Vec<&str> = names.split(", ").collect();
                names.reverse();
                question = Some(format!("Did you mean '{}'? ", names.join("' or '")));
            }
        }
        question
    }

    fn take(&mut self, kind: ContextKind) -> Option<String> {
        self.refusal.remove(kind).map(|value| value.to_string())
    }

    /// clap reads each argument of an MCP call as a flag. This puts back the names that the client
    /// wrote, in one part of the refusal.
    fn rename_flags(&mut self, kind: ContextKind) {
        let renamed = match self.refusal.remove(kind) {
            None => return,
            Some(ContextValue::String(flag)) => ContextValue::String(argument_names(flag)),
            Some(ContextValue::Strings(flags)) => {
                let names: Vec<_> = flags.into_iter().map(argument_names).collect();
                ContextValue::Strings(vec![names.join(", ")])
            }
            Some(other) => other,
        };
        self.refusal.insert(kind, renamed);
    }

    /// clap's complaint on one line, without colour, and without its pointer to `--help`.
    fn message(&self) -> String {
        if self.refusal.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            return "this command needs arguments, but none were given".to_owned();
        }
        let rendered = self.refusal.render().to_string();
        let text = rendered.strip_prefix("error: ").unwrap_or(&rendered);
        let lines: Vec<_> = text
            .lines()
            .map(str::trim_ascii)
            .filter(|line| !line.is_empty() && !line.starts_with("For more information, try"))
            .collect();
        lines.join(" ")
    }
}

/// Turns clap's `--name <VALUE>` into `name`, and a group's `<--a|--b>` into `a or b`.
fn argument_names(shown: String) -> String {
    let names: Vec<_> = shown
        .split([' ', '|', '<', '>', '[', ']'])
        .filter_map(|word| word.strip_prefix("--"))
        .map(|name| name.trim_end_matches('.'))
        .collect();
    if names.is_empty() { shown } else { names.join(" or ") }
}
