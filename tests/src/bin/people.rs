//! A tool that people and agents share: prompts, secrets and a required directory.

use agentcli::{AgentCommand, App, Context, Error, Exit, Result};
use clap::{ArgGroup, Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, io};

#[derive(Parser, AgentCommand)]
#[command(name = "people", infer_long_args = true)]
enum People {
    Who(Who),
    Remove(Remove),
    #[agent(raw)]
    Wipe(Wipe),
    Touch(Touch),
    #[agent(require_cwd)]
    Edit(Edit),
    Login(Login),
    Unlock(Unlock),
    Remote(Remote),
    Exec(Exec),
    Choose(Choose),
    Cat(Cat),
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Who;

#[agentcli::command]
impl Who {
    fn run(&self, cx: &Context) -> Result<&str> {
        Ok(if cx.is_interactive() { "a person" } else { "nobody" })
    }
}

#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Remove {
    #[rooted(stdin)]
    path: PathBuf,
    #[agent(secret)]
    #[arg(long)]
    token: Option<String>,
}

#[agentcli::command]
impl Remove {
    fn preview(&self, cx: &Context) -> Result<[&PathBuf; 1]> {
        cx.warn("CAREFUL", "there is no copy");
        Ok([&self.path])
    }

    fn run(&self, _: &Context) -> Result<[&PathBuf; 1]> {
        fs::remove_file(&self.path)?;
        Ok([&self.path])
    }

    fn render(&self, [path]: &[&PathBuf; 1], cx: &Context) -> String {
        format!("{} {}", if cx.is_preview() { "would remove" } else { "removed" }, path.display())
    }
}

#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Wipe;

#[agentcli::command]
impl Wipe {
    fn preview(&self, _: &Context) -> Result<&str> {
        Ok("everything")
    }

    fn run(&self, _: &Context) -> Result<ExitCode> {
        println!("wiped");
        Ok(ExitCode::from(42))
    }
}

/// Its preview has another type than its result.
#[derive(Args, AgentCommand)]
#[agent(project_root = [".git"])]
struct Touch {
    #[rooted]
    path: PathBuf,
    #[rooted(confined)]
    #[arg(long)]
    like: Option<PathBuf>,
}

#[agentcli::command]
impl Touch {
    fn preview(&self, _: &Context) -> Result<&str> {
        Ok("one file")
    }

    fn run(&self, _: &Context) -> Result<u8> {
        fs::write(&self.path, "")?;
        Ok(1)
    }

    fn render(&self, count: &u8, _: &Context) -> String {
        format!("{count} touched")
    }
}

#[derive(Args, AgentCommand)]
struct Edit {
    #[agent(cwd)]
    #[arg(short = 'C', env = "PEOPLE_DIR", default_value = ".")]
    directory: PathBuf,
}

#[agentcli::command]
impl Edit {
    fn run(&self, cx: &Context) -> Result<()> {
        Ok(fs::write(cx.resolve("edited"), "")?)
    }
}

#[derive(Args, AgentCommand)]
struct Login {
    #[agent(secret)]
    #[arg(short, short_alias = 'A', long = "api-key", env = "PEOPLE_KEY", value_parser = without_spaces)]
    key: String,
    #[agent(secret)]
    #[arg(long, default_value = "24681357")]
    pin: u32,
    #[arg(long)]
    fail: bool,
}

fn without_spaces(key: &str) -> Result<String, String> {
    if key.contains(' ') { Err(format!("{key:?} has a space")) } else { Ok(key.to_owned()) }
}

#[agentcli::command]
impl Login {
    fn run(&self, cx: &Context) -> Result<&str, Error> {
        let Self { key, pin, .. } = self;
        if !self.fail {
            return Ok(key);
        }
        cx.warn("OLD_KEY", format!("{key} is old"));
        Err(Error::new(Exit::AuthRequired, "REFUSED", format!("{key:?} was refused"))
            .with_source(io::Error::other(format!("401 for /?key={key}")))
            .with_suggestion(format!("Renew {key}"))
            .with_context("sent", (key, pin, 7)))
    }
}

/// Its secrets may be given at either level.
#[derive(Args, AgentCommand)]
struct Remote {
    #[agent(secret)]
    #[arg(long, global = true, env = "PEOPLE_KEY")]
    shared: Option<String>,
    #[agent(secret)]
    #[arg(long, global = true)]
    own: Option<String>,
    #[command(subcommand)]
    action: RemoteAction,
}

#[derive(clap::Subcommand, AgentCommand)]
enum RemoteAction {
    Push(Push),
}

#[agentcli::command]
impl Remote {
    fn before(&self, _: &Context) -> Result<(), Error> {
        let message = format!("{:?} {:?}", self.shared, self.own);
        let wait = std::time::Duration::from_millis(1500);
        Err(Error::new(Exit::RateLimited, "REFUSED", message).with_retry_after(wait))
    }
}

#[derive(Args, AgentCommand)]
struct Push;

#[agentcli::command]
impl Push {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
struct Unlock {
    user: String,
    #[agent(secret)]
    password: String,
}

#[agentcli::command]
impl Unlock {
    fn run(&self, _: &Context) -> Result<[&str; 2]> {
        Ok([&self.user, &self.password])
    }
}

#[derive(Args, AgentCommand)]
struct Exec {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

#[agentcli::command]
impl Exec {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<&[String]> {
        Ok(&self.words)
    }
}

#[derive(Args, AgentCommand)]
#[command(group = ArgGroup::new("place").args(["repo", "all"]).required(true))]
struct Choose {
    #[agent(cwd)]
    #[arg(long)]
    repo: Option<PathBuf>,
    #[arg(long)]
    all: bool,
    #[arg(long, requires = "repo")]
    branch: Option<String>,
}

#[agentcli::command]
impl Choose {
    fn run(&self, _: &Context) -> Result<Option<&PathBuf>> {
        Ok(self.repo.as_ref())
    }
}

#[derive(Args, AgentCommand)]
struct Cat {
    #[rooted(stdin)]
    #[arg(default_value = "-")]
    input: PathBuf,
}

#[agentcli::command]
impl Cat {
    fn run(&self, _: &Context) -> io::Result<String> {
        if self.input.as_os_str() == "-" {
            io::read_to_string(io::stdin())
        } else {
            fs::read_to_string(&self.input)
        }
    }
}

fn main() -> ExitCode {
    let mut app = App::new::<People>();
    app.enable_cwd_flag().enable_manifest().enable_skill().enable_mcp().enable_prompts();
    if env::var_os("TEXT_BY_DEFAULT").is_some() {
        app.text_by_default();
    }
    agentcli_tests::run_fixture(&mut app)
}
