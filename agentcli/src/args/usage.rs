//! clap's refusals, as errors for an agent.

use crate::Error;
use clap::error::{ContextKind, ContextValue};

/// A command line that clap refused.
pub(crate) struct Usage {
    pub(crate) refusal: clap::Error,
    /// The command that shows the relevant help.
    pub(crate) help_command: String,
}

impl Usage {
    pub(crate) fn into_error(mut self) -> Error {
        let mut take = |kind| self.refusal.remove(kind);
        let similar = [
            ContextKind::SuggestedArg,
            ContextKind::SuggestedSubcommand,
            ContextKind::SuggestedValue,
        ];
        let similar: Vec<String> =
            similar.into_iter().filter_map(&mut take).flat_map(strings).collect();
        let mut advice: Vec<String> =
            take(ContextKind::Suggested).into_iter().flat_map(strings).collect();
        let usage = take(ContextKind::Usage).map(|usage| usage.to_string());

        for tip in &mut advice {
            *tip = format!("Tip: {tip}.");
        }
        if !similar.is_empty() {
            // clap lists the closest last, and its other tips would only distract.
            let names: Vec<_> = similar.iter().rev().map(|name| format!("'{name}'")).collect();
            advice = vec![format!("Did you mean {}?", names.join(" or "))];
        }
        advice.push(format!("Run `{}` for usage", self.help_command));

        let error = Error::argument(self.message(), advice.join(" "));
        match usage {
            Some(usage) => error.with_context("usage", usage.trim_start_matches("Usage: ")),
            None => error,
        }
    }

    /// clap's own words, on one line, without colour or trailer.
    fn message(&self) -> String {
        if self.refusal.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            return "this command needs arguments, but none were given".to_owned();
        }
        let text = self.refusal.render().to_string();
        let text = text.strip_prefix("error: ").unwrap_or(&text);
        let text =
            text.rsplit_once("\n\nFor more information").map_or(text, |(message, _)| message);
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines.join(" ")
    }
}

fn strings(value: ContextValue) -> Vec<String> {
    match value {
        ContextValue::Strings(all) => all,
        ContextValue::StyledStrs(all) => all.iter().map(ToString::to_string).collect(),
        one => vec![one.to_string()],
    }
}
