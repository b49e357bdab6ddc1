//! `skill permissions`: a host's own rules for shell commands, made from the danger levels.

mod formats;
mod rules;
mod wildcards;

use super::call_syntax::Spelling;
use crate::args::Program;
use crate::describe::catalog::Entry;
use crate::error::Error;
use crate::hosts::Host;
use rules::Rules;
use serde::Serialize;
use std::ffi::OsStr;
use std::io::{self, Write};

const NONE_FOR_COPILOT: &str = "Copilot CLI has no file of rules for shell commands";

#[derive(Serialize)]
pub(super) struct Permissions {
    files: Vec<RuleFile>,
}

#[derive(Serialize)]
struct RuleFile {
    host: &'static str,
    /// Where the host looks for it: in the project, or under `~`.
    file: String,
    text: String,
    /// The file may hold other settings already.
    #[serde(skip)]
    is_shared: bool,
}

/// The host that the caller named, if it has such rules.
pub(super) fn host_named(name: &OsStr) -> Result<Host, Error> {
    match Host::named(name) {
        Some(Host::Copilot) => Err(Error::argument(
            NONE_FOR_COPILOT,
            "Leave it as it is: unless you allow all tools, it asks before it runs this program",
        )),
        Some(host) => Ok(host),
        None => Err(Error::argument(
            format!("there are no rules for a host called \"{}\"", name.display()),
            "Name one of claude, codex, gemini and opencode, or leave it out for all",
        )),
    }
}

impl Permissions {
    /// For `host`, or else for all that have such rules. `entries` includes the hidden commands.
    pub(super) fn of(
        program: &Program,
        spelling: &Spelling,
        entries: &[Entry<'_>],
        host: Option<Host>,
    ) -> Self {
        let rules = Rules::of(program, spelling, entries);
        let name = super::front_matter::name(&spelling.title);
        let hosts = Host::ALL.into_iter().filter(|each| host.is_none_or(|host| host == *each));
        Self { files: hosts.filter_map(|host| RuleFile::of(host, &name, &rules)).collect() }
    }

    /// A single file is all of stdout, so that it can be redirected.
    pub(super) fn print(&self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        if let [only] = &self.files[..] {
            stdout.write_all(only.text.as_bytes())?;
            return writeln!(io::stderr(), "{}", only.instruction());
        }
        for file in &self.files {
            writeln!(stdout, "## {}\n{}\n\n{}", file.host, file.instruction(), file.text)?;
        }
        writeln!(stdout, "## {}\n{NONE_FOR_COPILOT}.", Host::Copilot.program())
    }
}

impl RuleFile {
    fn of(host: Host, name: &str, rules: &Rules) -> Option<Self> {
        let (file, text) = match host {
            Host::Claude => (".claude/settings.local.json".to_owned(), formats::claude(rules)),
            Host::Codex => (format!("~/.codex/rules/{name}.rules"), formats::codex(rules)),
            Host::Gemini => (format!("~/.gemini/policies/{name}.toml"), formats::gemini(rules)),
            Host::Opencode => (".opencode/opencode.json".to_owned(), formats::opencode(rules)),
            Host::Copilot => return None,
        };
        let is_shared = matches!(host, Host::Claude | Host::Opencode);
        Some(Self { host: host.program(), file, text, is_shared })
    }

    fn instruction(&self) -> String {
        if self.is_shared {
            format!("Add these rules to {} in your project, and keep what it has.", self.file)
        } else {
            format!("Save these rules as {}.", self.file)
        }
    }
}
