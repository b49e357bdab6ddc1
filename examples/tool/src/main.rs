//! Checks, mends and searches the text files of a project.

mod build;
mod checkout;
mod checks;
mod fix;
mod lint;
mod list_files;
mod release;
mod search;
mod settings;
mod shown;
mod unreadable;
mod validate;
mod walk;

use agentcli::{AgentCommand, App};
use clap::Parser;
use std::process::ExitCode;

/// Check, mend and search the text files of a project.
#[derive(Parser, AgentCommand)]
#[command(name = "tool", version)]
enum Tool {
    Lint(lint::Lint),
    Fix(fix::Fix),
    Search(search::Search),
    ListFiles(list_files::ListFiles),
    Build(build::Build),
    Validate(validate::Validate),
    Release(release::Release),
}

fn main() -> ExitCode {
    let mut app = App::new::<Tool>();
    app.enable_cwd_flag().enable_prompts().enable_manifest().enable_skill().enable_mcp();
    app.skill_notes(include_str!("skill_notes.md"));
    app.run()
}
