//! The shapes that real clap tools have, called in-process.

#![expect(dead_code, reason = "the fields are read through `Debug`")]

use agentcli::{AgentCommand, App, Context, Result, Rooted};
use agentcli_tests::{Answer, Sandbox, call};
use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::PathBuf;

/// A `run` that answers with its own `Debug`, which shows the fields as rooting left them.
macro_rules! shows_itself {
    ($($command:ty),*) => {$(
        #[agentcli::command]
        impl $command {
            fn run(&self, _: &Context) -> Result<String> {
                Ok(format!("{self:?}"))
            }
        }
    )*};
}

mod fields;
mod grammar_corners;
mod own_flags;

/// What ran, with the base written as `@`.
#[track_caller]
fn ran<T: Parser + AgentCommand>(w: &Sandbox, line: &str) -> String {
    let (answer, base) = (call::<T>(w, line), w.at("").replace('\\', "/"));
    answer.data()["value"]
        .as_str()
        .unwrap()
        .replace(r"\\", "/")
        .replace(&base, "@")
        .replace('"', "")
}

#[derive(Debug, Args, AgentCommand)]
struct Open {
    #[rooted]
    path: PathBuf,
}

#[derive(Debug, Parser, AgentCommand)]
enum Mixed {
    #[command(visible_alias = "n")]
    Newtype(Open),
    Boxed(Box<Open>),
    Unit,
    Inline {
        #[rooted]
        path: PathBuf,
    },
    #[command(name = "other-name", long_flag = "sync", short_flag = 'S')]
    Renamed(Open),
    #[command(subcommand)]
    Group(Inner),
    InlineGroup {
        #[command(subcommand)]
        inner: Inner,
    },
    Matched {
        #[command(subcommand)]
        verb: Verb,
    },
    Foreign(#[unrooted] Verbosity),
    #[command(flatten)]
    Flat(Inner),
    #[cfg(any())]
    Gone(Missing),
    #[command(external_subcommand)]
    External(Vec<OsString>),
}

#[derive(Debug, Subcommand, AgentCommand)]
#[command(rename_all = "snake_case")]
enum Inner {
    DeepOne(Open),
}

#[derive(Debug, Subcommand, Rooted)]
enum Verb {
    Touch {
        #[rooted(exists)]
        #[arg(long)]
        file: PathBuf,
    },
}

/// A third party's flag group, which knows nothing of agentcli.
#[derive(Debug, Args)]
struct Verbosity {
    #[arg(short, action = clap::ArgAction::Count)]
    verbose: u8,
}

shows_itself!(Open, Mixed);

#[test]
fn every_kind_of_variant_reaches_the_right_run() {
    let w = Sandbox::new(&["f"]);
    for (line, command, expected) in [
        ("newtype f", "newtype", "Open { path: @/f }"),
        ("n f", "newtype", "Open { path: @/f }"),
        ("boxed f", "boxed", "Open { path: @/f }"),
        ("unit", "unit", "Unit"),
        ("inline f", "inline", "Inline { path: @/f }"),
        ("--sync f", "other-name", "Open { path: @/f }"),
        ("-S f", "other-name", "Open { path: @/f }"),
        ("group deep_one f", "group.deep_one", "Open { path: @/f }"),
        ("inline-group deep_one f", "inline-group.deep_one", "Open { path: @/f }"),
        ("matched touch --file f", "matched.touch", "Matched { verb: Touch { file: @/f } }"),
        ("foreign -vv", "foreign", "Foreign(Verbosity { verbose: 2 })"),
        ("deep_one f", "deep_one", "Open { path: @/f }"),
        ("plugin --cwd x --json", "plugin", "External([plugin, --cwd, x, --json])"),
    ] {
        assert_eq!(ran::<Mixed>(&w, line), expected);
        assert_eq!(call::<Mixed>(&w, line).meta()["command"], command);
    }
    call::<Mixed>(&w, "matched touch --file gone")
        .refused("--file path does not exist", "Check the spelling");
}

#[test]
fn only_commands_that_touch_files_take_cwd_unless_it_is_enabled() {
    let (w, app) = (Sandbox::new(&[]), App::new::<Mixed>());
    let call = |line: &str| Answer::of_call(&app.call(line.split(' ').chain(["--cwd", &w.at("")])));
    for line in [
        "newtype f",
        "boxed f",
        "inline f",
        "other-name f",
        "group deep_one f",
        "deep_one f",
        "matched touch --file .",
    ] {
        call(line).data();
    }
    assert_eq!(
        call("unit").refused("takes no directory", "Leave out --cwd").meta()["cwd"],
        w.at("")
    );
}

#[derive(Debug, Parser, AgentCommand)]
#[command(args_conflicts_with_subcommands = true, infer_subcommands = true)]
struct WithDefault {
    #[rooted]
    input: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Dangerous>,
}

#[derive(Debug, Subcommand, AgentCommand)]
#[agent(destructive)]
enum Dangerous {
    #[agent(safe)]
    Wipe,
}

#[agentcli::command]
impl Dangerous {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<&'static str> {
        Ok("wiped")
    }
}

shows_itself!(WithDefault);

#[test]
fn an_absent_optional_subcommand_runs_the_default_action() {
    let w = Sandbox::new(&[]);
    assert_eq!(ran::<WithDefault>(&w, "f"), "WithDefault { input: Some(@/f), command: None }");
    assert_eq!(ran::<WithDefault>(&w, "wipe --confirm-destructive"), "wiped");
}

#[test]
fn the_strictest_danger_wins_even_under_an_abbreviation() {
    for line in ["wipe", "wi"] {
        call::<WithDefault>(&Sandbox::new(&[]), line).error(2, "CONFIRMATION_REQUIRED");
    }
}

#[derive(Parser, AgentCommand)]
#[agent(raw)]
enum HalfMigrated {
    Old,
    New(Open),
    #[agent(raw)]
    Kept(Open),
}

#[agentcli::command]
impl HalfMigrated {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[test]
fn commands_turn_structured_one_at_a_time_and_raw_ones_cannot_be_called() {
    let w = Sandbox::new(&[]);
    assert_eq!(ran::<HalfMigrated>(&w, "new f"), "Open { path: @/f }");
    for line in ["old", "kept f"] {
        call::<HalfMigrated>(&w, line)
            .refused("writes straight to stdout", "Run the program itself");
    }
}

#[derive(Parser, AgentCommand)]
struct Generic<Extra: Args + Send + Sync + 'static> {
    #[command(flatten)]
    extra: Extra,
}

#[agentcli::command]
impl<Extra: Args + std::fmt::Debug + Send + Sync + 'static> Generic<Extra> {
    fn run(&self, _: &Context) -> Result<Value> {
        Ok(json!(format!("{:?}", self.extra)))
    }
}

#[test]
fn a_generic_command_roots_its_parameter() {
    assert_eq!(ran::<Generic<Open>>(&Sandbox::new(&[]), "f"), "Open { path: @/f }");
}
