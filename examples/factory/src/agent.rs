//! The program that does the work.

use crate::errors::RunError;
use crate::prompt::read_text;
use crate::settings::Settings;
use crate::store::Record;
use agentcli::{Context, Error, Exit, Rooted, Rooter};
use anyhow::Result;
use fs_err::File;
use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

/// A path to a program, or a bare name to look up on `PATH`.
#[derive(Clone, Deserialize)]
pub(crate) struct Program(PathBuf);

impl Rooted for Program {
    fn root(&mut self, rooter: &mut Rooter<'_>) {
        let is_bare_name = self.0.file_name() == Some(self.0.as_os_str());
        if !is_bare_name {
            self.0.root(rooter);
        }
    }
}

impl From<OsString> for Program {
    fn from(program: OsString) -> Self {
        Self(program.into())
    }
}

pub(crate) struct Agent {
    program: PathBuf,
    args: Vec<String>,
    variables: Vec<(String, String)>,
}

impl Agent {
    /// The configured arguments belong to the configured program, so `chosen` gets none.
    pub(crate) fn choose(chosen: Option<&Program>, settings: &Settings) -> Result<Self, RunError> {
        let (Program(program), args) = match (chosen, &settings.agent.program) {
            (Some(program), _) => (program.clone(), Vec::new()),
            (None, Some(program)) => (program.clone(), settings.agent.args.clone()),
            (None, None) => return Err(RunError::NoAgent),
        };
        let variables = settings.env_file.as_deref().map(read_variables).transpose()?;
        Ok(Self { program, args, variables: variables.unwrap_or_default() })
    }

    pub(crate) fn name(&self) -> String {
        self.program.display().to_string()
    }

    /// Every stream is a file, so an agent can neither block on a pipe nor fill our memory, and
    /// its log is complete however the run ends.
    pub(crate) fn work(&self, cx: &Context, run: &Record, prompt: &Path) -> Result<ExitStatus> {
        let log = File::create(run.log_file())?.into_file();
        let status = cx
            .command(&self.program)
            .args(&self.args)
            .current_dir(&run.target)
            .envs(self.variables.clone())
            .env("FACTORY_RUN_ID", &run.id)
            .env("FACTORY_RUN_DIR", &run.directory)
            .stdin(File::open(prompt)?.into_file())
            .stdout(log.try_clone()?)
            .stderr(log)
            .status();
        Ok(status.map_err(RunError::AgentNotStarted)?)
    }

    pub(crate) fn failure(&self, status: ExitStatus, log: &Path) -> Error {
        let message = format!("the agent {} failed ({status})", self.name());
        Error::new(Exit::GeneralError, "AGENT_FAILED", message)
            .with_suggestion(format!("Read its log, {}", log.display()))
            .with_context("log", log)
            .with_context("log_tail", tail(log).ok())
    }
}

/// The variables of an env file that are not set already.
fn read_variables(file: &Path) -> Result<Vec<(String, String)>, RunError> {
    let text = read_text(file)?;
    let mut variables = Vec::new();
    for (index, entry) in dotenvy::from_read_iter(text.as_bytes()).enumerate() {
        // The parser's own message quotes the line, which may hold a secret.
        let (name, value) =
            entry.map_err(|_| RunError::EnvFileInvalid { file: file.into(), number: index + 1 })?;
        if env::var_os(&name).is_none() {
            variables.push((name, value));
        }
    }
    Ok(variables)
}

fn tail(log: &Path) -> io::Result<String> {
    const LENGTH: u64 = 2000;
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LENGTH)))?;
    file.take(LENGTH).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
