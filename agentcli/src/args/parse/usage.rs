//! clap's refusals, as errors for an agent.

use crate::args::AgentFlag;
use crate::error::Error;
use crate::text::{Wording, escaped, is_unprintable};
use clap::error::{ContextKind, ContextValue};
use std::env;
use std::io::{self, Write};

/// A command line that clap refused.
pub(crate) struct Usage {
    refusal: clap::Error,
    /// The command that shows the relevant help.
    help_command: String,
}

impl Usage {
    pub(crate) fn new(mut refusal: clap::Error, help_command: String) -> Self {
        // clap would propose passing `--dry-run` as a value, for a real run.
        let word =
            refusal.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        if AgentFlag::safety_flag_in(word.as_ref()).is_some() {
            refusal.remove(ContextKind::Suggested);
        }
        Self { refusal, help_command }
    }

    /// Prints it as clap would, unless it may quote something that commands a terminal.
    pub(crate) fn print(&self) -> io::Result<()> {
        let text = self.refusal.render().to_string();
        // Rendering without colour has dropped any escape sequence in the arguments too.
        let has_escape = env::args_os().any(|word| word.as_encoded_bytes().contains(&0x1b));
        if !has_escape && !text.contains(|c| c != '\n' && is_unprintable(c)) {
            return self.refusal.print();
        }
        text.split_terminator('\n')
            .try_for_each(|line| writeln!(io::stderr(), "{}", escaped(line, true)))
    }

    pub(crate) fn into_error(mut self, wording: Wording) -> Error {
        let mut take = |kind| self.refusal.remove(kind).map(|value| value.to_string());
        let mut advice = String::new();
        for kind in [
            ContextKind::SuggestedArg,
            ContextKind::SuggestedSubcommand,
            ContextKind::SuggestedValue,
        ] {
            if let Some(names) = take(kind) {
                // clap lists the closest last.
                let mut names: Vec<&str> = names.split(", ").collect();
                names.reverse();
                advice = format!("Did you mean '{}'? ", names.join("' or '"));
            }
        }
        // Beside a near miss, clap's other tips would only distract.
        if let (Some(tips), true) = (take(ContextKind::Suggested), advice.is_empty()) {
            advice = format!("Tip: {tips}. ");
        }
        let usage = take(ContextKind::Usage);

        if wording == Wording::Mcp {
            self.name_arguments();
            if let Some(choice) = self.conflict() {
                return Error::argument(self.message(), format!("Leave out {choice}"));
            }
            let advice = if advice.starts_with("Did") { &advice } else { "" };
            return Error::argument(
                self.message(),
                format!("{advice}Give the arguments as the input schema says"),
            );
        }
        let usage = usage.as_ref().map(|usage| usage.strip_prefix("Usage: ").unwrap_or(usage));
        Error::argument(self.message(), format!("{advice}Run `{}` for usage", self.help_command))
            .with_context_if_any("usage", usage)
    }

    /// The two sides of a conflict between arguments.
    fn conflict(&self) -> Option<String> {
        let prior = self.refusal.get(ContextKind::PriorArg)?;
        Some(format!("`{}` or `{prior}`", self.refusal.get(ContextKind::InvalidArg)?))
    }

    /// Each argument of a tool call stands in as `--name <VALUE>`, but the client wrote `name`.
    fn name_arguments(&mut self) {
        let plain = |shown: String| {
            let flags = shown
                .split([' ', '|', '<', '>', '[', ']'])
                .filter_map(|word| word.strip_prefix("--"));
            let names: Vec<_> = flags.map(|name| name.trim_end_matches('.')).collect();
            if names.is_empty() { shown } else { names.join(" or ") }
        };
        for kind in [ContextKind::InvalidArg, ContextKind::PriorArg] {
            let named = match self.refusal.remove(kind) {
                Some(ContextValue::String(one)) => ContextValue::String(plain(one)),
                Some(ContextValue::Strings(all)) => ContextValue::Strings(vec![
                    all.into_iter().map(plain).collect::<Vec<_>>().join(", "),
                ]),
                Some(other) => other,
                None => continue,
            };
            self.refusal.insert(kind, named);
        }
    }

    /// clap's own words, on one line, without colour or trailer.
    fn message(&self) -> String {
        if self.refusal.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            return "this command needs arguments, but none were given".to_owned();
        }
        let text = self.refusal.render().to_string();
        let lines = text.strip_prefix("error: ").unwrap_or(&text).lines().map(str::trim_ascii);
        let lines =
            lines.filter(|line| !line.is_empty() && !line.starts_with("For more information, try"));
        lines.collect::<Vec<_>>().join(" ")
    }
}
