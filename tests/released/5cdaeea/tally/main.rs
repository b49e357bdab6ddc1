//! A tool on clap's builder API. Only the first line of `main` knows of agentcli.
//!
//! ```sh
//! cargo run -p tally -- Cargo.toml --cwd examples/tally --json
//! ```

use clap::{ArgMatches, Command, arg};
use std::fmt::Write;
use std::process::ExitCode;
use std::{fs, io};

fn command() -> Command {
    Command::new("tally")
        .about("Count the lines of files")
        .arg(arg!(<FILE>... "The files to count"))
        .arg(arg!(--save <REPORT> "Write the counts to this file instead"))
}

fn main() -> ExitCode {
    agentcli::adopt(command).intercept();
    match run(&command().get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("tally: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(matches: &ArgMatches) -> Result<(), String> {
    let about = |file: &str, error: io::Error| format!("{file}: {error}");
    let mut report = String::new();
    for file in matches.get_many::<String>("FILE").into_iter().flatten() {
        let text = fs::read_to_string(file).map_err(|error| about(file, error))?;
        let _ = writeln!(report, "{} {file}", text.lines().count());
    }
    match matches.get_one::<String>("save") {
        Some(file) => fs::write(file, report).map_err(|error| about(file, error))?,
        None => print!("{report}"),
    }
    Ok(())
}
