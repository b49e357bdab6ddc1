//! What only looks like an ignored hook or result compiles.

#![allow(dead_code)]

use agentcli::{AgentCommand, App, Context, Result, Rooted, command as hooks};
use clap::{Args, Parser, Subcommand};
use std::{convert::Infallible, path::PathBuf, process::ExitCode};

#[derive(Parser, AgentCommand)]
enum Tool {
    #[agent(raw)]
    Legacy(Legacy),
    Export(Export),
    Convert(Convert),
    #[agent(raw)]
    OldList(List),
    List(List),
    Wrapper(Wrapper),
    Silent(Silent),
    Endless(Endless),
    Helped(Helped),
    Written(Written),
}

/// A raw variant covers all beneath it, even a type that could be a root.
#[derive(Args, AgentCommand)]
struct Legacy {
    #[command(subcommand)]
    step: LegacyStep,
}

#[derive(Subcommand, AgentCommand)]
enum LegacyStep {
    Exec(Exec),
}

#[derive(Parser, AgentCommand)]
struct Exec;

#[agentcli::command]
impl Exec {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(ExitCode::FAILURE)
    }
}

#[derive(Args, Rooted)]
struct Destination {
    #[rooted(stdout)]
    #[arg(long)]
    out: Option<PathBuf>,
}

/// Raw or not, by its own flag.
#[derive(Args, AgentCommand)]
struct Export {
    #[command(flatten)]
    destination: Destination,
}

#[agentcli::command]
impl Export {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(ExitCode::SUCCESS)
    }
}

/// Raw or not, by a flag above.
#[derive(Args, AgentCommand)]
struct Convert {
    #[command(flatten)]
    destination: Destination,
    #[command(subcommand)]
    to: Encoding,
}

#[derive(Subcommand, AgentCommand)]
enum Encoding {
    Text,
}

#[agentcli::command]
impl Encoding {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(ExitCode::SUCCESS)
    }
}

/// Raw on one route only.
#[derive(Args, AgentCommand)]
struct List;

#[agentcli::command]
impl List {
    fn run(&self, _: &Context) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Counter;

#[agentcli::command]
impl Counter {
    fn run(&self, _: &Context) -> Result<u8> {
        Ok(1)
    }
}

/// It uses what a raw `run` returns.
#[derive(Args, AgentCommand)]
struct Wrapper;

#[hooks]
impl Wrapper {
    fn validate(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, cx: &Context) -> Result<u8> {
        Counter.run(cx)
    }
}

type Nothing = ();

#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Silent;

#[agentcli::command]
impl Silent {
    fn run(&self, _: &Context) -> Result<Nothing> {
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Endless;

#[agentcli::command]
impl Endless {
    fn run(&self, _: &Context) -> Result<Infallible> {
        Err(std::io::Error::other("stopped").into())
    }
}

#[derive(Args, AgentCommand)]
struct Helped;

#[agentcli::command]
impl Helped {
    fn run(&self, cx: &Context) -> Result<()> {
        macro_rules! show {
            ($command:expr) => {
                $command.preview(cx)
            };
        }
        show!(self)?;
        self.validate(cx)
    }
}

/// Two are called by hand, and the others have other signatures.
impl Helped {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn validate(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn before(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    fn render(&self, width: usize) -> String {
        " ".repeat(width)
    }
}

macro_rules! with_attribute {
    ($item:item) => {
        #[agentcli::command]
        $item
    };
}

#[derive(Args, AgentCommand)]
struct Written;

with_attribute! {
    impl Written {
        fn before(&self, _: &Context) -> Result<()> {
            Ok(())
        }

        fn run(&self, _: &Context) -> Result<()> {
            Ok(())
        }
    }
}

fn main() {
    App::new::<Tool>().clap_command().debug_assert();
}

macro_rules! builder {
    ($name:ident) => {
        struct $name;

        impl $name {
            fn build() -> Built {
                Built
            }
        }
    };
}

builder!(Builder);

/// Its `validate` is called on a value whose type the source does not show.
#[derive(Parser, AgentCommand)]
struct Built;

impl Built {
    fn validate(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[agentcli::command]
impl Built {
    fn run(&self, cx: &Context) -> Result<()> {
        Builder::build().validate(cx)
    }
}

/// It answers its own `--dry-run` with `preview`.
#[derive(Parser, AgentCommand)]
struct OwnDryRun {
    #[arg(long)]
    dry_run: bool,
}

#[agentcli::command]
impl OwnDryRun {
    fn preview(&self, _: &Context) -> Result<u8> {
        Ok(0)
    }

    fn run(&self, cx: &Context) -> Result<u8> {
        if self.dry_run { self.preview(cx) } else { Ok(1) }
    }
}

macro_rules! unit {
    ($name:ident) => {
        type $name = ();
    };
}

unit!(Done);

/// The source does not show that it returns nothing.
#[derive(Parser, AgentCommand)]
#[agent(raw)]
struct Hidden;

#[agentcli::command]
impl Hidden {
    fn run(&self, _: &Context) -> Result<Done> {
        Ok(())
    }
}

mod error_first {
    type Result<E> = std::result::Result<(), E>;

    /// The argument of its `Result` is the error.
    #[derive(clap::Parser, agentcli::AgentCommand)]
    #[agent(raw)]
    struct Quiet;

    #[agentcli::command]
    impl Quiet {
        fn run(&self, _: &agentcli::Context) -> Result<std::io::Error> {
            Ok(())
        }
    }
}
