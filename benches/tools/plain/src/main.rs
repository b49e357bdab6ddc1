//! A clap tool that knows nothing of agents. `benches/adoption.py` makes its variants.

use clap::Parser;
use std::io::{self, BufWriter, Write};

#[derive(Parser)]
#[command(name = "bench", version)]
enum Cli {
    /// Print numbered lines of 100 bytes.
    List {
        /// How many.
        count: usize,
    },
}

fn main() -> io::Result<()> {
    let Cli::List { count } = Cli::parse();
    let mut out = BufWriter::new(io::stdout().lock());
    for number in 0..count {
        writeln!(out, "{number:099}")?;
    }
    out.flush()
}
