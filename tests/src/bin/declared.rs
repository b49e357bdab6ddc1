//! A program whose errors are declared with `derive(AgentError)`.

use agentcli::{AgentCommand, AgentError, App, Context, Error, Exit, Items, Result};
use anyhow::{Context as _, anyhow};
use clap::{Args, Parser, Subcommand};
use std::error::Error as StdError;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::{fmt, io};

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    /// No task has
    /// that name.
    ///
    /// This paragraph is for the program's own readers.
    #[error("no task named {name}")]
    #[agent(exit = NotFound, suggestion = "Run `kit tasks`")]
    NoSuchTask {
        #[agent(context)]
        name: String,
        #[agent(context = "searched")]
        file: PathBuf,
        attempts: u8,
    },
    /// The task ran, and failed.
    #[error("the task failed")]
    #[agent(exit = 80, code = "RED")]
    Failed(#[source] io::Error),
    #[error("the list broke off")]
    BrokenOff(#[from] Error),
}

/// Another process holds the lock.
#[derive(Debug, AgentError)]
#[agent(exit = Unavailable)]
struct LockHeld<T>(#[agent(context = "holder")] T, Option<Rc<()>>);

impl<T: fmt::Display> fmt::Display for LockHeld<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} holds the lock{}", self.0, if self.1.is_some() { " here" } else { "" })
    }
}

impl<T: fmt::Display + fmt::Debug> StdError for LockHeld<T> {}

/// The remote refused.
#[derive(Debug, thiserror::Error, AgentError)]
#[error("the remote refused")]
#[agent(exit = 81)]
struct Refused;

#[derive(Debug, thiserror::Error)]
enum Undeclared {
    #[error(transparent)]
    Hiding(KitError),
    #[error("the plan failed")]
    Showing(#[source] KitError),
}

#[derive(Parser, AgentCommand)]
#[command(name = "kit")]
#[agent(errors = KitError)]
enum Kit {
    Fail(Fail),
    Hook(Hook),
    List(List),
    Login(Login),
    #[command(subcommand)]
    #[agent(errors = Refused)]
    Remote(Remote),
}

#[derive(Subcommand, AgentCommand)]
enum Remote {
    Fail(Fail),
    Lock(Lock),
}

fn missing(name: &str) -> KitError {
    KitError::NoSuchTask { name: name.into(), file: "tasks.toml".into(), attempts: 1 }
}

fn red() -> KitError {
    KitError::Failed(io::Error::other("3 tests failed"))
}

fn lookup() -> Result<()> {
    Err(missing("lint"))?
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Fail {
    way: String,
}

#[agentcli::command]
impl Fail {
    fn run(&self, _: &Context) -> Result<()> {
        let boxed = || Box::<dyn StdError + Send + Sync>::from(missing("lint"));
        let plain = || Error::new(Exit::Conflict, "PLAIN", "plain");
        match self.way.as_str() {
            "direct" => lookup()?,
            "context" => Err(missing("lint")).context("planning")?,
            "as-context" => Err(io::Error::other("gone")).context(missing("lint"))?,
            "through-anyhow" => lookup().map_err(anyhow::Error::from).context("planning")?,
            "dyn" => Err(boxed())?,
            "dyn-in-anyhow" => Err(anyhow!(boxed()).context("planning"))?,
            "box" => Err(Box::new(missing("lint")))?,
            "in-io" => Err(io::Error::other(missing("lint")))?,
            "source" => Err(Undeclared::Showing(missing("lint")))?,
            "from" => Err(Error::from(missing("lint")))?,
            "from-failure" => lookup().map_err(Error::from)?,
            "over-plain" => Err(plain()).context(missing("lint"))?,
            "over-refused" => Err(Refused).context(missing("lint"))?,
            "under-refused" => Err(missing("lint")).context(Refused)?,
            "under-plain" => Err(missing("lint")).context(plain())?,
            "amended" => {
                lookup().map_err(|e| Error::from(e).with_context("name", 7).with_data([1]))?
            }
            "transparent" => Err(Undeclared::Hiding(missing("lint")))?,
            "red" => Err(red())?,
            "red-from" => Err(Error::from(red()))?,
            "red-as-context" => None::<()>.context(red())?,
            "refused" => Err(Refused)?,
            "refused-from" => Err(Error::from(Refused))?,
            _ => {}
        }
        Ok(())
    }
}

/// Each hook has another type of error.
#[derive(Args, AgentCommand)]
struct Hook {
    failing: String,
}

impl Hook {
    fn reach(&self, hook: &str) -> Result<(), KitError> {
        if self.failing == hook { Err(missing(hook)) } else { Ok(()) }
    }
}

#[agentcli::command]
impl Hook {
    fn validate(&self, _: &Context) -> Result<(), KitError> {
        if self.failing == "red" { Err(red()) } else { self.reach("validate") }
    }

    fn before(&self, _: &Context) -> Result<(), Box<dyn StdError>> {
        Ok(self.reach("before")?)
    }

    fn preview(&self, _: &Context) -> Result<(), Error> {
        Ok(self.reach("preview")?)
    }

    async fn run(&self, _: &Context) -> anyhow::Result<()> {
        tokio::task::yield_now().await;
        self.reach("run").context("waiting")
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct List {}

#[agentcli::command]
impl List {
    fn run(&self, _: &Context, items: &mut Items<u8>) -> Result<(), KitError> {
        (0..5).try_for_each(|item| items.push(item))?;
        Err(red())
    }
}

#[derive(Args, AgentCommand)]
struct Login {
    #[arg(long)]
    #[agent(secret)]
    token: String,
}

#[agentcli::command]
impl Login {
    fn run(&self, _: &Context) -> Result<()> {
        Err(missing(&self.token))?
    }
}

#[derive(Args, AgentCommand)]
#[agent(errors = LockHeld<u32>, errors = KitError)]
struct Lock {}

#[agentcli::command]
impl Lock {
    fn run(&self, _: &Context) -> Result<(), Box<dyn StdError>> {
        Err(LockHeld(7_u32, None))?
    }
}

fn main() -> ExitCode {
    let mut app = App::new::<Kit>();
    agentcli_tests::run_fixture(app.enable_cwd_flag().enable_manifest().enable_skill().enable_mcp())
}
