//! `factory.yaml`, and the defaults for what it leaves out.

use crate::agent::Program;
use agentcli::{Context, Error, Rooted};
use clap::Args;
use serde::Deserialize;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) const CONFIG: &str = "factory.yaml";
pub(crate) const SYSTEM_PROMPT: &str = ".factory/prompts/system.md";
pub(crate) const USER_PROMPT: &str = ".factory/prompts/user.md";
const DATA_DIR: &str = ".factory/data";
const ENV_FILE: &str = ".factory/.env";

#[derive(Args, Rooted)]
pub(crate) struct ConfigFlag {
    /// The config to use, instead of the nearest factory.yaml.
    #[rooted(file)]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// What a config brings along lies beside it. What a run leaves behind belongs to the target.
#[derive(Default, Deserialize, Rooted)]
#[serde(default, deny_unknown_fields)]
struct Config {
    #[rooted]
    agent: AgentConfig,
    #[rooted]
    prompts: PromptFiles,
    #[rooted(base = "project_root")]
    data_dir: Option<PathBuf>,
    #[rooted(base = "project_root")]
    database: Option<PathBuf>,
    database_wait_seconds: Option<u16>,
    #[rooted(base = "project_root")]
    env_file: Option<PathBuf>,
}

#[derive(Default, Deserialize, Rooted)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AgentConfig {
    #[rooted]
    pub(crate) program: Option<Program>,
    pub(crate) args: Vec<String>,
}

/// `None` stands for the built-in template.
#[derive(Default, Deserialize, Rooted)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PromptFiles {
    #[rooted]
    pub(crate) system: Option<PathBuf>,
    #[rooted]
    pub(crate) user: Option<PathBuf>,
}

/// The settings in force. Every path is absolute.
pub(crate) struct Settings {
    /// The target's root: the nearest directory with a `factory.yaml` or a `.git`, else the base.
    pub(crate) root: PathBuf,
    pub(crate) agent: AgentConfig,
    pub(crate) prompts: PromptFiles,
    pub(crate) data_dir: PathBuf,
    pub(crate) database: PathBuf,
    /// How long another program may keep the database locked.
    pub(crate) database_wait: Duration,
    pub(crate) env_file: Option<PathBuf>,
}

impl Settings {
    pub(crate) fn load(cx: &Context, flag: &ConfigFlag) -> Result<Self, Error> {
        let config: Config = match &flag.config {
            Some(path) => cx.config_at(path)?,
            None => cx.config(CONFIG)?.unwrap_or_default(),
        };
        let root = cx.project_root().unwrap_or(cx.cwd());
        let installed = |name| Some(root.join(name)).filter(|path| path.exists());
        let data_dir = config.data_dir.unwrap_or_else(|| root.join(DATA_DIR));
        Ok(Self {
            root: root.to_owned(),
            agent: config.agent,
            prompts: PromptFiles {
                system: config.prompts.system.or_else(|| installed(SYSTEM_PROMPT)),
                user: config.prompts.user.or_else(|| installed(USER_PROMPT)),
            },
            database: config.database.unwrap_or_else(|| data_dir.join("factory.db")),
            database_wait: Duration::from_secs(config.database_wait_seconds.unwrap_or(60).into()),
            data_dir,
            env_file: config.env_file.or_else(|| installed(ENV_FILE)),
        })
    }

    pub(crate) fn runs_dir(&self) -> PathBuf {
        self.data_dir.join("runs")
    }

    /// What must never count as a change or be committed, whether or not git ignores it.
    pub(crate) fn private_paths(&self) -> Vec<PathBuf> {
        // git names files by where they physically are.
        let physical = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        let database = physical(&self.database);
        let mut journal = database.clone();
        journal.as_mut_os_string().push("-journal");
        let mut paths = vec![physical(&self.runs_dir()), database, journal];
        paths.extend(self.env_file.iter().map(physical));
        paths
    }
}
