//! Programs that are awkward to offer to an agent. `OFFERED` picks one: the derived one, `adopted`,
//! or an adopted one with that number of commands.

use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::run_fixture;
use clap::{Arg, ArgAction, Args, Command, Parser, arg, value_parser};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

/// Offer "odd" results --- and take: odd arguments.
#[derive(Parser, AgentCommand)]
#[command(name = "Offered_Tool", version = "1.10")]
enum Offered {
    Shapes(Shapes),
    Wrong(Wrong),
    Deep(Deep),
    Say(Say),
    Migrate(Migrate),
    Bounded(Bounded),
    Erase(Erase),
}

/// Answer with many kinds of value.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Shapes {
    #[arg(default_value_t = 1)]
    count: usize,
}

#[derive(Serialize, JsonSchema)]
struct Shaped {
    pair: (u8, String),
    huge: Option<u128>,
    /// A field with the name of a keyword.
    format: BTreeMap<String, Größe>,
    by_number: BTreeMap<u8, bool>,
    #[schemars(pattern("^[a-z]+$"))]
    path: PathBuf,
    filler: Vec<u32>,
}

#[derive(Serialize, JsonSchema)]
enum Größe {
    Small,
    Exact { size: f32 },
}

#[agentcli::command]
impl Shapes {
    fn run(&self, _: &Context) -> Result<Shaped> {
        Ok(Shaped {
            pair: (1, "one".into()),
            huge: Some(u128::MAX),
            by_number: [(1, true)].into(),
            format: [("1".into(), Größe::Small), ("2".into(), Größe::Exact { size: 0.1 })].into(),
            path: "relative".into(),
            filler: vec![7; self.count],
        })
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Wrong;

/// Its schema says that this is a number.
#[derive(Serialize, JsonSchema)]
struct Misdescribed {
    #[serde(serialize_with = "as_text")]
    size: u32,
}

fn as_text<S: Serializer>(value: &impl ToString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.to_string())
}

#[agentcli::command]
impl Wrong {
    fn run(&self, _: &Context) -> Result<Vec<Misdescribed>> {
        Ok(vec![Misdescribed { size: 3 }])
    }
}

/// Answer with nested lists.
#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Deep {
    levels: u8,
}

#[derive(Serialize, JsonSchema)]
struct Nest(Vec<Nest>);

#[agentcli::command]
impl Deep {
    fn run(&self, _: &Context) -> Result<Nest> {
        Ok((0..self.levels).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner])))
    }
}

/// Write a word to the file `said`.
#[derive(Args, AgentCommand)]
struct Say {
    #[arg(allow_hyphen_values = true)]
    word: String,
}

#[agentcli::command]
impl Say {
    fn run(&self, cx: &Context) -> Result<()> {
        Ok(std::fs::write(cx.resolve("said"), &self.word)?)
    }
}

/// Have flags with the framework's names.
#[derive(Args, AgentCommand)]
struct Migrate {
    #[arg(long)]
    schema: Option<String>,
    #[arg(long)]
    json: bool,
}

#[agentcli::command]
impl Migrate {
    fn run(&self, _: &Context) -> Result<(Option<String>, bool)> {
        Ok((self.schema.clone(), self.json))
    }
}

/// Take arguments that have limits.
#[derive(Args, AgentCommand, Serialize)]
#[agent(safe)]
struct Bounded {
    #[arg(long = "lvl", default_value_t = 3)]
    level: i8,
    #[arg(long)]
    jobs: Option<NonZero<u16>>,
    #[arg(long)]
    bytes: Option<u64>,
    #[arg(long, num_args = 2..=3, action = ArgAction::Set)]
    point: Vec<u8>,
    #[arg(long = "long-one")]
    a_field_whose_name_goes_on_and_on_for_longer_than_any_host_would_accept: Option<String>,
}

#[agentcli::command]
impl Bounded {
    fn run(&self, _: &Context) -> Result<serde_json::Value> {
        Ok(serde_json::to_value(self)?)
    }
}

/// Erase a file.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Erase {
    #[rooted(file)]
    path: PathBuf,
}

#[agentcli::command]
impl Erase {
    fn preview(&self, _: &Context) -> Result<[&PathBuf; 1]> {
        Ok([&self.path])
    }

    fn run(&self, _: &Context) -> Result<bool> {
        std::fs::remove_file(&self.path)?;
        Ok(true)
    }
}

fn awkward() -> Command {
    let long = |end: &str| Command::new(&*format!("{}{end}{0}", "long".repeat(10)).leak());
    Command::new("offered").arg(arg!(--json)).subcommand_required(true).subcommands([
        Command::new("remote").subcommand_required(true).subcommands([
            Command::new("add").about("The nested one"),
            Command::new("show").about(" "),
            long("a"),
            long("b"),
        ]),
        Command::new("remote_add").about("The flat one"),
        Command::new("db:migrate").long_about("Très long. ".repeat(400)),
        Command::new("添加"),
        Command::new("删除"),
        Command::new("paint").args([
            Arg::new("shade").long("colour").value_parser(["red", "green"]),
            Arg::new("coats").short('n').value_parser(value_parser!(u8)),
            Arg::new("is_dry").long("dry").action(ArgAction::SetTrue).conflicts_with("coats"),
            Arg::new("wall").value_name("SURFACE").required(true),
        ]),
    ])
}

fn many(count: usize) -> Command {
    let command = |index| {
        let option = arg!(--level <LEVEL> "How far to go");
        Command::new(&*format!("task{index}").leak()).about("Do one of many things").arg(option)
    };
    Command::new("many").subcommand_required(true).subcommands((0..count).map(command))
}

fn main() -> ExitCode {
    let Ok(variant) = std::env::var("OFFERED") else {
        let mut app = App::new::<Offered>();
        app.enable_skill().skill_notes("Start with `shapes`.\r\n").skill_notes("- Then *say* so.");
        return run_fixture(app.enable_mcp());
    };
    let command = || variant.parse().map_or_else(|_| awkward(), many);
    agentcli::adopt(command)
        .safe(std::env::var("MARK"))
        .enable_mcp()
        .enable_skill()
        .skill_notes("Mind the paint.")
        .intercept();
    let matches = command().get_matches();
    let route = std::iter::successors(matches.subcommand(), |(_, below)| below.subcommand());
    println!("{}", route.map(|(name, _)| name).collect::<Vec<_>>().join(" "));
    ExitCode::SUCCESS
}
