//! `mcp --setup`: the command that registers this server with a host.

use crate::host::Host;
use crate::text::push_word;
use serde_json::json;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub(super) struct Registration {
    pub(super) name: String,
    pub(super) program: PathBuf,
    /// Each value is joined to its option, since opencode stores a word of digits as a number.
    pub(super) args: Vec<OsString>,
    /// The variables that hold secrets.
    pub(super) secrets: Vec<String>,
}

impl Registration {
    /// For `host`, or else for all of them and for other clients.
    pub(super) fn text(&self, host: Option<Host>) -> String {
        if let Some(host) = host {
            return self.command(host);
        }
        let args: Vec<_> = self.args.iter().map(|arg| arg.to_string_lossy()).collect();
        let server = json!({"command": self.program.to_string_lossy(), "args": args});
        let commands = Host::ALL.map(|host| self.command(host) + "\n").concat();
        let needs = match &self.secrets[..] {
            [] => String::new(),
            names => format!(", which must pass on {}", names.join(", ")),
        };
        format!(
            "{commands}# For other clients{needs}:\n{:#}\n",
            json!({"mcpServers": {&self.name: server}})
        )
    }

    fn command(&self, host: Host) -> String {
        let (mut line, mut remark) =
            (format!("{} mcp add {}", host.program(), self.name), String::new());
        // Only these two drop variables.
        match host {
            _ if self.secrets.is_empty() => {}
            Host::Codex => {
                line.extend(self.secrets.iter().map(|name| format!(r#" --env "{name}=${name}""#)));
                remark = format!(
                    "# Codex stores the values. To avoid that, leave out --env, and give this server\n\
                     # `env_vars = {}` in its config.toml.\n",
                    json!(self.secrets)
                );
            }
            // Gemini may later put the value in place of the name, so this stays out of the project.
            Host::Gemini => {
                line += " --scope user";
                line.extend(self.secrets.iter().map(|name| format!(" --env '{name}=${name}'")));
            }
            _ => {}
        }
        let (program, end) = (self.program.as_os_str(), OsStr::new("--"));
        let start = if host == Host::Gemini { [program, end] } else { [end, program] };
        for word in start.into_iter().chain(self.args.iter().map(OsString::as_os_str)) {
            push_word(&mut line, word);
        }
        remark + &line + "\n"
    }
}
