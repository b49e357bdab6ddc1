//! Which hosts have permission rules, where each keeps them, and in which format.
//!
//! [`rule_support`] is the only place in `describe/` that tells the hosts apart.

use super::formats;
use super::rules::PermissionRules;
use crate::error::Error;
use crate::hosts::Host;
use std::ffi::OsStr;

/// Whether a host has a file of rules for shell commands.
pub(super) enum RuleSupport {
    Supported(HostFormat),
    /// `reason` says that the host has no such file, and `advice` says what to do instead.
    Unsupported {
        reason: &'static str,
        advice: &'static str,
    },
}

/// How to write the rules for one host.
pub(crate) struct HostFormat {
    pub(super) host: Host,
    pub(super) location: RuleLocation,
    pub(super) render: fn(&PermissionRules) -> String,
}

/// Where a host looks for rules.
#[derive(Clone, Copy)]
pub(super) enum RuleLocation {
    /// This file in the project, which may hold other settings already.
    ProjectSettings(&'static str),
    /// A file in `dir` that is named after the program, and holds only its rules.
    FilePerProgram { dir: &'static str, extension: &'static str },
}

pub(super) fn rule_support(host: Host) -> RuleSupport {
    match host {
        Host::Claude => RuleSupport::Supported(HostFormat {
            host,
            location: RuleLocation::ProjectSettings(".claude/settings.local.json"),
            render: formats::claude,
        }),
        Host::Codex => RuleSupport::Supported(HostFormat {
            host,
            location: RuleLocation::FilePerProgram { dir: "~/.codex/rules", extension: "rules" },
            render: formats::codex,
        }),
        Host::Gemini => RuleSupport::Supported(HostFormat {
            host,
            location: RuleLocation::FilePerProgram { dir: "~/.gemini/policies", extension: "toml" },
            render: formats::gemini,
        }),
        Host::Opencode => RuleSupport::Supported(HostFormat {
            host,
            location: RuleLocation::ProjectSettings(".opencode/opencode.json"),
            render: formats::opencode,
        }),
        Host::Copilot => RuleSupport::Unsupported {
            reason: "Copilot CLI has no file of rules for shell commands",
            advice: "Leave it as it is: unless you allow all tools, it asks before it runs this \
                     program",
        },
    }
}

impl HostFormat {
    /// The format of each host that has one.
    pub(crate) fn all() -> Vec<Self> {
        let mut formats = Vec::new();
        for host in Host::ALL {
            if let RuleSupport::Supported(format) = rule_support(host) {
                formats.push(format);
            }
        }
        formats
    }

    /// The format of the host that the caller has named.
    pub(crate) fn named(name: &OsStr) -> Result<Self, Error> {
        let Some(host) = Host::named(name) else {
            return Err(Error::argument(
                format!("there are no rules for a host called \"{}\"", name.display()),
                format!("Name one of {}, or leave it out for all", list_hosts("and")),
            ));
        };
        match rule_support(host) {
            RuleSupport::Supported(format) => Ok(format),
            RuleSupport::Unsupported { reason, advice } => Err(Error::argument(reason, advice)),
        }
    }
}

impl RuleLocation {
    pub(super) fn path(self, skill_name: &str) -> String {
        match self {
            Self::ProjectSettings(path) => path.to_owned(),
            Self::FilePerProgram { dir, extension } => format!("{dir}/{skill_name}.{extension}"),
        }
    }
}

/// The names of the hosts that have rules, as in "a, b or c" for the `conjunction` "or".
pub(crate) fn list_hosts(conjunction: &str) -> String {
    let names: Vec<_> = HostFormat::all().iter().map(|format| format.host.program()).collect();
    match &names[..] {
        [] | [_] => names.concat(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}
