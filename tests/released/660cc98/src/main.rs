//! Checks and lists the text files of a project.

mod build;
mod checks;
mod lint;
mod list_files;
mod settings;
mod validate;
mod walk;

use agentcli::{AgentCommand, App};
use clap::Parser;
use std::process::ExitCode;

/// Check and list the text files of a project.
#[derive(Parser, AgentCommand)]
#[command(name = "tool", version)]
enum Tool {
    Lint(lint::Lint),
    ListFiles(list_files::ListFiles),
    Build(build::Build),
    Validate(validate::Validate),
}

fn main() -> ExitCode {
    let mut app = App::new::<Tool>();
    app.enable_cwd_flag().enable_manifest().enable_mcp();
    app.run()
}
