//! `tool lint`.

use crate::checks::{self, Issue};
use crate::settings::Settings;
use crate::unreadable::Unreadable;
use crate::walk;
use agentcli::{AgentCommand, Context, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// Check text files for trailing whitespace, merge markers and a missing final newline.
#[derive(Args, AgentCommand)]
#[agent(safe)]
pub(crate) struct Lint {
    /// Files or directories to check.
    #[rooted(exists)]
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Report {
    issues: Vec<Issue>,
    checked_paths: Vec<PathBuf>,
}

#[agentcli::command]
impl Lint {
    fn run(&self, cx: &Context) -> Result<Report> {
        let settings = Settings::find(cx)?.unwrap_or_default();
        let unreadable = Unreadable::default();
        let files = walk::files(cx, &self.paths, &unreadable)
            .into_iter()
            .filter(|path| !settings.excludes(path));
        let mut report = Report::default();
        for path in files.take_while(|_| !cx.cancelled()) {
            match checks::check(&path) {
                Ok(Some(issues)) => {
                    report
                        .issues
                        .extend(issues.into_iter().filter(|issue| !settings.allows(issue.rule)));
                    report.checked_paths.push(path);
                }
                Ok(None) => {}
                Err(error) => unreadable.note_file(&path, &error),
            }
        }
        Ok(unreadable.check(report)?)
    }
}
