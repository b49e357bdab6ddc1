//! `mcp --setup`: the command that registers this server with a host.

use crate::describe::catalog::values::is_portable;
use crate::hosts::Host;
use crate::sys;
use crate::text::push_word;
use serde_json::json;
use std::ffi::{OsStr, OsString};
use std::fmt::Write as _;
use std::path::PathBuf;

pub(super) struct Registration {
    pub(super) name: String,
    pub(super) program: PathBuf,
    /// Each value is joined to its option, since opencode stores a word of digits as a number.
    pub(super) args: Vec<OsString>,
    /// Those that the tools' arguments read. Any may hold a secret, so no value is printed.
    pub(super) variables: Vec<String>,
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
        let needs = match &self.variables[..] {
            [] => String::new(),
            names => format!(", which must pass on {} if set", names.join(", ")),
        };
        format!(
            "{commands}# For other clients{needs}:\n{:#}\n",
            json!({"mcpServers": {&self.name: server}})
        )
    }

    fn command(&self, host: Host) -> String {
        let mut line = format!("{} mcp add {}", host.program(), self.name);
        // Only these two drop variables.
        let remark = match host {
            _ if self.variables.is_empty() => String::new(),
            Host::Codex => self.pass_variables_to_codex(&mut line),
            Host::Gemini => self.pass_variables_to_gemini(&mut line),
            _ => String::new(),
        };
        let (program, end) = (self.program.as_os_str(), OsStr::new("--"));
        let start = if host == Host::Gemini { [program, end] } else { [end, program] };
        for word in start.into_iter().chain(self.args.iter().map(OsString::as_os_str)) {
            push_word(&mut line, word);
        }
        remark + &line + "\n"
    }

    /// Adds to `line`, and returns a remark. Codex drops all but a few such as `PATH`.
    fn pass_variables_to_codex(&self, line: &mut String) -> String {
        let setting = format!("`env_vars = {}` in its config.toml", json!(self.variables));
        // The shells of Windows share no way to name a variable, and a wrong one would be stored.
        if cfg!(windows) {
            return format!(
                "# Codex drops this program's variables, unless you give this server\n# {setting}.\n"
            );
        }
        for name in self.variables.iter().filter(|name| is_in_shell(name)) {
            let _ = write!(line, r#" --env "{name}=${name}""#);
        }
        format!(
            "# Codex drops this program's variables, and stores any value that --env gives. To pass on\n\
             # the current values, leave out --env, and give this server\n\
             # {setting}.\n{}",
            self.remark_on_unset()
        )
    }

    /// The same. Gemini drops any whose name or value looks like a credential's.
    fn pass_variables_to_gemini(&self, line: &mut String) -> String {
        if !self.variables.iter().any(|name| is_in_shell(name)) {
            return self.remark_on_unset();
        }
        // Gemini may later put the value in place of the name, so this stays out of the project.
        *line += " --scope user";
        for name in self.variables.iter().filter(|name| is_in_shell(name)) {
            let _ = write!(line, " --env '{name}=${name}'");
        }
        format!(
            "# Keep each variable after --env set where Gemini starts, or the server gets it empty.\n{}",
            self.remark_on_unset()
        )
    }

    fn remark_on_unset(&self) -> String {
        let mut unset = self.variables.clone();
        unset.retain(|name| !is_in_shell(name));
        if unset.is_empty() {
            return String::new();
        }
        format!(
            "# Left out, as this shell does not have them: {}.\n\
             # If the server needs one, set it and run --setup again.\n",
            unset.join(", ")
        )
    }
}

/// Whether the caller's shell has the variable. A host would make any other empty, and to clap that
/// is a value, which hides the default.
fn is_in_shell(name: &str) -> bool {
    is_portable(name) && sys::launch_variable(name).is_some()
}
