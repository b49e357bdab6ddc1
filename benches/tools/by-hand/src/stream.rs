//! The list benchmark's tool by hand: a loop of `to_writer` into a `BufWriter`.

use clap::Parser;
use serde::Serialize;
use std::io::{self, BufWriter, Write};

#[derive(Parser)]
#[command(name = "bench", version)]
enum Tool {
    /// List made-up hits.
    List {
        count: u64,
        #[arg(long)]
        stream: bool,
    },
}

#[derive(Serialize)]
struct Hit {
    line: u64,
    text: &'static str,
}

fn main() -> io::Result<()> {
    let Tool::List { count, .. } = Tool::parse();
    let mut out = BufWriter::new(io::stdout().lock());
    for line in 0..count {
        serde_json::to_writer(&mut out, &Hit { line, text: "a line that matched" })?;
        out.write_all(b"\n")?;
    }
    out.flush()
}
