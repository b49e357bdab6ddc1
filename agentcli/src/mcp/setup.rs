//! `mcp --setup`: the command that registers this server with a host.
//!
//! Each `match` on [`Host`] names every host, so that the compiler finds it when a host is added.

use crate::describe::catalog::values::is_portable_variable_name;
use crate::hosts::Host;
use crate::sys;
use crate::text::push_shell_word;
use serde_json::json;
use std::ffi::{OsStr, OsString};
use std::fmt::Write as _;
use std::path::PathBuf;

/// The value of `--setup`.
#[derive(Clone, Copy)]
pub(super) enum SetupFor {
    Host(Host),
    /// Every known host, and other clients too.
    AllClients,
}

/// What a host has to know to start the server.
pub(super) struct ServerLaunch {
    /// The name under which the host lists the server.
    pub(super) name: String,
    pub(super) program: PathBuf,
    /// Each value is joined to its option, since opencode stores a word of digits as a number.
    pub(super) args: Vec<OsString>,
    /// The names of the variables that the tools' arguments read. A value may be a secret, so none
    /// is printed.
    pub(super) variables: Vec<String>,
}

/// What it takes for a host to pass the program's variables on to the server.
#[derive(Default)]
struct VariableSetup {
    /// Shell comments to print above the command, each with its newline.
    comments: String,
    /// Options for the host's `mcp add`, each with a space in front.
    options: String,
}

impl ServerLaunch {
    pub(super) fn setup_text(&self, setup_for: SetupFor) -> String {
        match setup_for {
            SetupFor::Host(host) => self.add_command(host),
            SetupFor::AllClients => {
                let commands = Host::ALL.map(|host| self.add_command(host) + "\n").concat();
                commands + &self.config_for_other_clients()
            }
        }
    }

    /// The `mcp add` command of `host`, with any comments above it.
    fn add_command(&self, host: Host) -> String {
        let VariableSetup { comments, options } = self.variable_setup(host);
        let mut line = format!("{} mcp add {}{options}", host.program(), self.name);

        let program = self.program.as_os_str();
        let end_of_options = OsStr::new("--");
        let first_words = match host {
            Host::Gemini => [program, end_of_options],
            Host::Claude | Host::Codex | Host::Opencode | Host::Copilot => {
                [end_of_options, program]
            }
        };
        for word in first_words {
            push_shell_word(&mut line, word);
        }
        for word in &self.args {
            push_shell_word(&mut line, word);
        }
        format!("{comments}{line}\n")
    }

    fn config_for_other_clients(&self) -> String {
        let args: Vec<_> = self.args.iter().map(|arg| arg.to_string_lossy()).collect();
        let server = json!({"command": self.program.to_string_lossy(), "args": args});
        let config = json!({"mcpServers": {&self.name: server}});

        let requirement = match &self.variables[..] {
            [] => String::new(),
            names => format!(", which must pass on {} if set", names.join(", ")),
        };
        format!("# For other clients{requirement}:\n{config:#}\n")
    }

    fn variable_setup(&self, host: Host) -> VariableSetup {
        if self.variables.is_empty() {
            return VariableSetup::default();
        }
        match host {
            Host::Codex => self.variable_setup_for_codex(),
            Host::Gemini => self.variable_setup_for_gemini(),
            // These hosts pass their whole environment on.
            Host::Claude | Host::Opencode | Host::Copilot => VariableSetup::default(),
        }
    }

    /// Codex drops every variable but a few, such as `PATH`.
    fn variable_setup_for_codex(&self) -> VariableSetup {
        let setting = format!("`env_vars = {}` in its config.toml", json!(self.variables));

        // The shells of Windows share no way to name a variable, and Codex would store a wrong one.
        if cfg!(windows) {
            let comments = format!(
                "# Codex drops this program's variables, unless you give this server\n# {setting}.\n"
            );
            return VariableSetup { comments, options: String::new() };
        }

        let mut options = String::new();
        for name in self.variables.iter().filter(|name| is_set_in_shell(name)) {
            let _ = write!(options, r#" --env "{name}=${name}""#);
        }
        let comments = format!(
            "# Codex drops this program's variables, and stores any value that --env gives. To pass on\n\
             # the current values, leave out --env, and give this server\n\
             # {setting}.\n{}",
            self.comment_on_unset_variables()
        );
        VariableSetup { comments, options }
    }

    /// Gemini drops any variable whose name or value looks like a credential's.
    fn variable_setup_for_gemini(&self) -> VariableSetup {
        let on_unset = self.comment_on_unset_variables();
        if !self.variables.iter().any(|name| is_set_in_shell(name)) {
            return VariableSetup { comments: on_unset, options: String::new() };
        }

        // Gemini may later store a value in place of its name, so the entry stays out of the project.
        let mut options = " --scope user".to_owned();
        for name in self.variables.iter().filter(|name| is_set_in_shell(name)) {
            let _ = write!(options, " --env '{name}=${name}'");
        }
        let comments = format!(
            "# Keep each variable after --env set where Gemini starts, or the server gets it empty.\n{on_unset}"
        );
        VariableSetup { comments, options }
    }

    fn comment_on_unset_variables(&self) -> String {
        let mut unset = self.variables.clone();
        unset.retain(|name| !is_set_in_shell(name));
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

/// Whether the operator's shell has the variable. A host would pass an unset variable as an empty
/// one, which clap takes for a value that hides the argument's default.
fn is_set_in_shell(name: &str) -> bool {
    is_portable_variable_name(name) && sys::launch_variable(name).is_some()
}
