//! clap's refusals, as errors for an agent.

use crate::call::Asker;
use crate::error::Error;
use clap::error::ContextKind;

/// A command line that clap refused.
pub(crate) struct Usage {
    pub(crate) refusal: clap::Error,
    /// The command that shows the relevant help.
    pub(crate) help_command: String,
}

impl Usage {
    pub(crate) fn into_error(mut self, asker: Asker) -> Error {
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

        if asker == Asker::McpClient {
            return Error::argument(self.message(), "Give the arguments as the input schema says");
        }
        let usage = usage.as_ref().map(|usage| usage.strip_prefix("Usage: ").unwrap_or(usage));
        Error::argument(self.message(), format!("{advice}Run `{}` for usage", self.help_command))
            .with_context_if_any("usage", usage)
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
