//! The program that real agent hosts call in `tests/hosts`: one command for each kind of answer.

use agentcli::{AgentCommand, App, Context, Error, Exit, Items, Result, Rooted};
use clap::{Args, Parser, ValueEnum};
use schemars::JsonSchema;
use serde::Serialize;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Keep the ledger of a lighthouse.
#[derive(Parser, AgentCommand)]
#[command(name = "hosted", version = "1.2.3")]
enum Hosted {
    Read(Read),
    Write(Write),
    List(List),
    Dump(Dump),
    Purge(Purge),
    #[command(alias = "torch")]
    Burn(Burn),
    Login(Login),
    Sign(Sign),
    Shell(Shell),
    Ticket(Ticket),
}

/// Read a note.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Read {
    #[rooted]
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
struct Note {
    text: String,
    path: PathBuf,
}

#[agentcli::command]
impl Read {
    fn run(&self, _: &Context) -> Result<Note> {
        if !self.path.exists() {
            Err(Error::new(Exit::NotFound, "NO_SUCH_NOTE", "there is no such note"))?;
        }
        Ok(Note { text: fs::read_to_string(&self.path)?, path: self.path.clone() })
    }
}

/// Write a note.
#[derive(Args, AgentCommand)]
struct Write {
    #[rooted]
    path: PathBuf,
    text: String,
}

#[agentcli::command]
impl Write {
    fn run(&self, _: &Context) -> Result<Note> {
        fs::write(&self.path, &self.text)?;
        Ok(Note { text: self.text.clone(), path: self.path.clone() })
    }
}

/// Look up a ticket, or else the latest one.
#[derive(Args, AgentCommand, Serialize, JsonSchema)]
#[agent(safe)]
struct Ticket {
    id: Option<u64>,
}

#[agentcli::command]
impl Ticket {
    fn run(&self, _: &Context) -> Result<Self> {
        Ok(Self { id: self.id.or(Some(1_234_567_890_123_456_789)) })
    }
}

/// Hosts count bytes, characters or tokens, so the kind of text matters to their limits.
#[derive(Clone, Copy, ValueEnum)]
enum Filler {
    Short,
    Prose,
    Quotes,
    Japanese,
}

/// The keys are out of alphabetical order, so that a copy with sorted keys differs.
#[derive(Serialize, JsonSchema)]
struct Entry {
    text: String,
    number: u32,
}

#[derive(Args, Rooted)]
struct Ledger {
    /// How many entries there are.
    count: u32,
    /// What the entries say.
    #[arg(long, value_enum, default_value = "prose")]
    filler: Filler,
}

impl Ledger {
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let text = match self.filler {
            Filler::Short => "a".to_owned(),
            Filler::Prose => "The lamp was lit at dusk. ".repeat(30),
            Filler::Quotes => r#""a\b" "#.repeat(10),
            Filler::Japanese => "灯台の明かりがともる。".repeat(10),
        };
        (0..self.count).map(move |number| Entry { text: text.clone(), number })
    }
}

/// List the entries, a page at a time.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct List {
    #[command(flatten)]
    ledger: Ledger,
}

#[agentcli::command]
impl List {
    fn run(&self, _: &Context, page: &mut Items<Entry>) -> Result<()> {
        Ok(self.ledger.entries().try_for_each(|entry| page.push(entry))?)
    }
}

/// Show all the entries at once.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Dump {
    #[command(flatten)]
    ledger: Ledger,
    /// Fail, with the entries as data.
    #[arg(long)]
    fail: bool,
}

#[agentcli::command]
impl Dump {
    fn run(&self, _: &Context) -> Result<Vec<Entry>> {
        let entries: Vec<_> = self.ledger.entries().collect();
        if self.fail {
            let error = Error::new(Exit::Conflict, "UNBALANCED", "the ledger does not add up");
            Err(error.with_data(&entries))?;
        }
        Ok(entries)
    }
}

/// Erase the entries.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Purge {
    #[command(flatten)]
    ledger: Ledger,
}

#[agentcli::command]
impl Purge {
    fn preview(&self, _: &Context) -> Result<Vec<Entry>> {
        Ok(self.ledger.entries().collect())
    }

    fn run(&self, cx: &Context) -> Result<Vec<Entry>> {
        self.preview(cx)
    }
}

/// Remove the drafts.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Burn;

#[agentcli::command]
impl Burn {
    fn preview(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let mut drafts = Vec::new();
        for entry in fs::read_dir(cx.cwd())? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "draft") {
                drafts.push(path);
            }
        }
        Ok(drafts)
    }

    fn run(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let drafts = self.preview(cx)?;
        drafts.iter().try_for_each(fs::remove_file)?;
        Ok(drafts)
    }
}

/// Say whether the token is the one in a file.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Login {
    #[rooted(file)]
    expected: PathBuf,
    #[agent(secret)]
    #[arg(long, env = "HOSTED_TOKEN")]
    token: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Token {
    Right,
    Wrong,
    Missing,
}

#[agentcli::command]
impl Login {
    fn run(&self, _: &Context) -> Result<Token> {
        Ok(match &self.token {
            Some(token) if *token == fs::read_to_string(&self.expected)? => Token::Right,
            Some(_) => Token::Wrong,
            None => Token::Missing,
        })
    }
}

/// Say who signs the ledger, and in what ink.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Sign {
    // Gemini drops a variable with `AUTH` in its name.
    #[arg(long, env = "HOSTED_AUTHOR", default_value = "nobody")]
    author: String,
    #[arg(long, env = "HOSTED_INK", default_value = "black")]
    ink: String,
}

#[agentcli::command]
impl Sign {
    fn run(&self, _: &Context) -> Result<String> {
        Ok(format!("{} in {}", self.author, self.ink))
    }
}

/// Run a shell script.
#[derive(Args, AgentCommand)]
struct Shell {
    script: String,
}

#[agentcli::command]
impl Shell {
    fn run(&self, cx: &Context) -> Result<bool> {
        Ok(cx.command("sh").args(["-c", &self.script]).status()?.success())
    }
}

fn main() -> ExitCode {
    let mut app = App::new::<Hosted>();
    app.enable_skill().skill_notes("Trim the wick first.");
    app.enable_cwd_flag().enable_mcp().run()
}
