//! The benchmark's tool on clap and serde_json alone, with `--cwd` and an envelope.

use clap::{Args, Parser, Subcommand};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Parser)]
#[command(name = "bench", version)]
struct Tool {
    /// Work as if launched in this directory.
    #[arg(long, global = true)]
    cwd: Option<PathBuf>,
    #[command(subcommand)]
    command: Commands,
}

#[derive(Subcommand)]
enum Commands {
    /// List made-up files.
    List(List),
}

#[derive(Args)]
struct List {
    /// How many.
    count: usize,
    /// Where they are.
    #[arg(long, default_value = "src")]
    dir: PathBuf,
}

#[derive(Serialize)]
struct Listing {
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Envelope {
    ok: bool,
    data: Listing,
    error: Option<String>,
    warnings: Vec<String>,
    meta: Meta,
}

#[derive(Serialize)]
struct Meta {
    cwd: PathBuf,
    exit_code: u8,
    duration_ms: u128,
    command: &'static str,
}

fn main() -> io::Result<()> {
    let started = Instant::now();
    let tool = Tool::parse();
    let cwd = match tool.cwd {
        Some(dir) => dir.canonicalize()?,
        None => std::env::current_dir()?,
    };
    let Commands::List(list) = tool.command;
    let dir = cwd.join(list.dir);
    let files = (0..list.count).map(|number| dir.join(format!("file-{number}.rs"))).collect();

    let meta =
        Meta { cwd, exit_code: 0, duration_ms: started.elapsed().as_millis(), command: "list" };
    let envelope =
        Envelope { ok: true, data: Listing { files }, error: None, warnings: Vec::new(), meta };
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &envelope)?;
    out.write_all(b"\n")?;
    out.flush()
}
