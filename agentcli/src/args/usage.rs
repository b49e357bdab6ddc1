//! clap's refusals, as errors for an agent.

use crate::Error;
use clap::error::ContextKind;

/// A command line that clap refused.
pub(crate) struct Usage {
    pub(crate) refusal: clap::Error,
    /// The command that shows the relevant help.
    pub(crate) help_command: String,
}

impl Usage {
    pub(crate) fn into_error(mut self) -> Error {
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

        let advice = format!("{advice}Run `{}` for usage", self.help_command);
        let error = Error::argument(self.message(), &advice);
        match usage {
            Some(usage) => {
                error.with_context("usage", usage.strip_prefix("Usage: ").unwrap_or(&usage))
            }
            None => error,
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
