//! A tool on clap's builder API. Only the first statement of `main` knows of agentcli.
//!
//! ```sh
//! cargo run -p tally -- Cargo.toml --limit 5 --cwd examples/tally --envelope
//! ```

use clap::{ArgMatches, Command, arg, value_parser};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

const TOO_LONG: u8 = 3;

fn command() -> Command {
    Command::new("tally").about("Count the lines of files").args([
        arg!(<FILE>... "The files to count").value_parser(value_parser!(PathBuf)),
        arg!(--limit <LINES> "Exit with 3 if a file has more").value_parser(value_parser!(usize)),
        arg!(--cut "Remove the lines beyond the limit from each file").requires("limit"),
        arg!(--json "Give the counts as JSON"),
        arg!(--save <REPORT> "Write the counts to this file").value_parser(value_parser!(PathBuf)),
    ])
}

fn main() -> ExitCode {
    agentcli::adopt(command)
        .safe([""])
        .destructive(["--cut"])
        .hide(["--save"])
        .normal_exit("", TOO_LONG.into(), "a file has more lines than the limit")
        .json_flags("", ["--json"])
        .enable_skill()
        .enable_mcp()
        .intercept();
    run(&command().get_matches()).unwrap_or_else(|message| {
        eprintln!("tally: {message}");
        ExitCode::FAILURE
    })
}

fn run(matches: &ArgMatches) -> Result<ExitCode, String> {
    let about = |file: &Path, error: io::Error| format!("{}: {error}", file.display());
    let most_lines = matches.get_one::<usize>("limit").filter(|_| matches.get_flag("cut"));
    let mut counts = Vec::new();
    for file in matches.get_many::<PathBuf>("FILE").into_iter().flatten() {
        if let Some(most_lines) = most_lines {
            cut(file, *most_lines).map_err(|error| about(file, error))?;
        }
        let text = fs::read_to_string(file).map_err(|error| about(file, error))?;
        counts.push((file.to_string_lossy(), text.lines().count()));
    }
    let report = if matches.get_flag("json") {
        counts.iter().cloned().collect::<serde_json::Value>().to_string()
    } else {
        counts.iter().map(|(file, lines)| format!("{lines} {file}")).collect::<Vec<_>>().join("\n")
    };
    match matches.get_one::<PathBuf>("save") {
        Some(file) => fs::write(file, report + "\n").map_err(|error| about(file, error))?,
        None => println!("{report}"),
    }
    let is_over = |limit: &usize| counts.iter().any(|(_, lines)| lines > limit);
    Ok(if matches.get_one("limit").is_some_and(is_over) { TOO_LONG } else { 0 }.into())
}

fn cut(file: &Path, most_lines: usize) -> io::Result<()> {
    let text = fs::read_to_string(file)?;
    let kept: usize = text.split_inclusive('\n').take(most_lines).map(str::len).sum();
    fs::File::options().write(true).open(file)?.set_len(kept as u64)
}
