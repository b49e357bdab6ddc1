//! Commands that return lists, and report progress.

use agentcli::{AgentCommand, App, Context, Error, Exit, Items, Result};
use clap::{Args, Parser, ValueEnum};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

#[derive(Parser, AgentCommand)]
#[command(name = "lists")]
enum Lists {
    #[agent(safe)]
    Count(Count),
    /// The same, but it may change things.
    Change(Count),
    Words(Words),
    Lines(Lines),
    Threads(Threads),
    Awaited(Awaited),
    Own(Own),
    Work(Work),
    Print(Print),
}

#[derive(Args, AgentCommand)]
struct Count {
    /// Without it, the list has no end.
    up_to: Option<u64>,
    /// The length of each item's `text`, in turn.
    #[arg(long, value_delimiter = ',', default_value = "1")]
    sizes: Vec<usize>,
    #[arg(long)]
    then: Option<Ending>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Ending {
    Fail,
    Panic,
    Hang,
    /// Leaves the file `ended`.
    Mark,
}

#[derive(Serialize, JsonSchema)]
struct Item {
    n: u64,
    path: PathBuf,
    text: String,
}

#[agentcli::command]
impl Count {
    fn run(&self, cx: &Context, items: &mut Items<Item>) -> anyhow::Result<()> {
        println!("stray output");
        for (n, size) in (0..self.up_to.unwrap_or(u64::MAX)).zip(self.sizes.iter().cycle()) {
            cx.progress(n, self.up_to, "counting");
            let item = Item { n, path: format!("f{n}").into(), text: "x".repeat(*size) };
            anyhow::Context::context(items.push(item), "while counting")?;
        }
        match self.then {
            Some(Ending::Fail) => {
                Err(Error::new(Exit::PartialFailure, "BROKE", "it broke").with_data(["why"]))?
            }
            Some(Ending::Panic) => panic!("it broke"),
            Some(Ending::Hang) => {
                fs::write(cx.resolve("hanging"), "")?;
                wait_for(cx, "go");
            }
            Some(Ending::Mark) => fs::write(cx.resolve("ended"), "")?,
            None => {}
        }
        Ok(())
    }
}

fn wait_for(cx: &Context, file: &str) {
    while !cx.resolve(file).exists() && cx.cwd().exists() {
        thread::sleep(Duration::from_millis(5));
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe, limit = 2)]
struct Words {
    #[arg(allow_hyphen_values = true)]
    sentence: String,
}

#[agentcli::command]
impl Words {
    fn run(&self, _: &Context, words: &mut Items<String>) -> Result<(), Error> {
        self.sentence.split(',').try_for_each(|word| words.push(word.to_owned()))
    }

    fn preview(&self, _: &Context) -> Result<Vec<String>> {
        Ok(vec!["a".to_owned(), "b".to_owned()])
    }

    fn render(&self, word: &str, cx: &Context) -> String {
        format!("{word}{} of {}", if cx.is_preview() { "?" } else { "" }, self.sentence.len())
    }
}

/// The lines of the file `lines`. The keys of an item come in another order each time.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Lines;

#[agentcli::command]
impl Lines {
    fn run(&self, cx: &Context, items: &mut Items<HashMap<&str, String>>) -> Result<()> {
        for line in fs::read_to_string(cx.resolve("lines"))?.lines() {
            let same = ["a", "b", "c", "d"].map(|key| (key, String::new()));
            items.push(same.into_iter().chain([("text", line.to_owned())]).collect())?;
        }
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
struct Threads;

#[agentcli::command]
impl Threads {
    fn run(&self, cx: &Context, items: &mut Items<u64>) -> Result<()> {
        let items = &Mutex::new(items);
        thread::scope(|scope| {
            for first in [0, 1000, 2000] {
                scope.spawn(move || {
                    for n in first..first + 1000 {
                        cx.progress(n, None, "counting");
                        items.lock().unwrap().push(n).unwrap();
                    }
                });
            }
        });
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Awaited;

#[agentcli::command]
impl Awaited {
    async fn run(&self, _: &Context, items: &mut Items<[u8; 1]>) -> Result<()> {
        loop {
            tokio::task::yield_now().await;
            items.push([7])?;
        }
    }
}

/// Its `--limit` is its own.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Own {
    #[arg(long)]
    limit: String,
}

#[agentcli::command]
impl Own {
    fn run<'a>(&'a self, _: &Context, items: &mut Items<&'a str>) -> Result<(), Error> {
        items.push(&self.limit)
    }
}

/// Reports each of `steps`, and waits for a file of that name.
#[derive(Args, AgentCommand)]
struct Work {
    #[arg(allow_hyphen_values = true)]
    steps: Vec<String>,
}

#[agentcli::command]
impl Work {
    fn run(&self, cx: &Context) -> Result<Vec<String>> {
        for (done, step) in (1..).zip(&self.steps) {
            cx.progress(done, Some(self.steps.len() as u64), format_args!("{step}\x1b"));
            wait_for(cx, step);
        }
        Ok(self.steps.clone())
    }
}

/// Waits for the file `go`, and reports nothing.
#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Print;

#[agentcli::command]
impl Print {
    fn run(&self, cx: &Context) -> Result<()> {
        wait_for(cx, "go");
        println!("printed");
        Ok(())
    }
}

fn main() -> ExitCode {
    agentcli_tests::run_fixture(
        App::new::<Lists>().enable_cwd_flag().enable_manifest().enable_skill().enable_mcp(),
    )
}
