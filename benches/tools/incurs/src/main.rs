//! The benchmark's tool on incurs.

use incurs::cli::Cli;
use incurs::command::{CommandDef, TypedContext, TypedResult};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Deserialize, incurs::Args)]
struct Arguments {
    /// How many.
    count: usize,
}

#[derive(Deserialize, incurs::Options)]
struct Options {
    /// Work as if launched in this directory.
    cwd: Option<String>,
}

#[derive(Serialize, schemars::JsonSchema)]
struct Listing {
    files: Vec<PathBuf>,
}

async fn list(call: TypedContext<Arguments, Options, ()>) -> TypedResult<Listing> {
    let dir = call
        .options
        .cwd
        .map_or_else(std::env::current_dir, std::fs::canonicalize)
        .unwrap()
        .join("src");
    TypedResult::ok(Listing {
        files: (0..call.args.count).map(|number| dir.join(format!("file-{number}.rs"))).collect(),
    })
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let command = CommandDef::typed::<Arguments, Options, (), Listing, _, _>("list", list);
    Cli::create("bench")
        .command("list", command.description("List made-up files").done())
        .serve()
        .await
}
