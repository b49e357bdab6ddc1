//! A plain clap tool with the one line. `ADOPTED` picks its grammar, or leaves the line out.

use clap::{Arg, ArgAction, ArgMatches, Command, arg};
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, ExitCode};
use std::{env, fs};

fn variant() -> String {
    env::var("ADOPTED").unwrap_or_default()
}

/// Leaves a trace wherever it runs.
fn tracing_parser(value: &str) -> io::Result<String> {
    fs::OpenOptions::new().append(true).create(true).open("parsed")?.write_all(b"x")?;
    value.parse::<u8>().map(|_| value.to_owned()).map_err(io::Error::other)
}

fn words(name: &'static str) -> Arg {
    Arg::new(name).num_args(0..).trailing_var_arg(true).allow_hyphen_values(true)
}

fn command() -> Command {
    let root = Command::new("adopted").version("2.0.0").about("A tool as it was");
    match &*variant() {
        "wrapper" => root.arg(words("words")),
        "own-names" => root.arg(arg!(--json)).arg(arg!(--cwd <DIR>)).arg(arg!(--output <FILE>)),
        "inferring" => root.infer_long_args(true).arg(arg!(--"json-lines")),
        "cargo" => Command::new("cargo")
            .subcommand_required(true)
            .subcommand(Command::new("x").arg(words("words"))),
        "replacing" => root.args([arg!(<find>), arg!(<replacement>), arg!([files] ...)]),
        "bad-default" => root.arg(arg!([number]).default_value("300").value_parser(tracing_parser)),
        "cargo-dropping" => root.arg(arg!([file])),
        _ => root
            .arg(arg!(--files <FILE> ...).num_args(1..))
            .arg(arg!(-v --verbose ...).global(true))
            .subcommand_required(true)
            .subcommands([
                Command::new("sh").about("Run a script").arg(arg!(<script>)),
                Command::new("become").about("Turn into a script").arg(arg!(<script>)),
                Command::new("name").about("Say argv[0]"),
                Command::new("parse").arg(arg!(<number>).value_parser(tracing_parser)),
                Command::new("grep").arg(arg!(-e <PATTERN>).allow_hyphen_values(true)),
                Command::new("run").arg(arg!(<program>)).arg(words("rest")),
                Command::new("pass").arg(words("rest")),
                Command::new("own").arg(arg!(--cwd <DIR>)),
                Command::new("echo").args([
                    arg!(--text <TEXT>),
                    arg!(-s <SHORT>),
                    arg!(--tag <TAG>).action(ArgAction::Append),
                    arg!(--split <PARTS>).value_delimiter(','),
                    arg!(--many <MANY>).num_args(1..),
                    arg!(--exec <WORD>)
                        .num_args(1..)
                        .allow_hyphen_values(true)
                        .value_terminator(";"),
                    arg!(--maybe[WHEN]),
                    arg!(--loud).env("ADOPTED_LOUD"),
                    arg!([first]).default_value("one"),
                    arg!([more] ...),
                ]),
                Command::new("remote")
                    .arg(arg!([group]))
                    .subcommands([Command::new("show"), Command::new("purge").arg(arg!(<file>))]),
                Command::new("edit").subcommand(Command::new("again")),
            ]),
    }
}

/// What was typed or came from a variable, as `command id=value,value`.
fn describe(matches: &ArgMatches) -> Vec<String> {
    let mut ids: Vec<_> = matches.ids().map(clap::Id::as_str).collect();
    ids.retain(|id| matches.value_source(id) != Some(clap::parser::ValueSource::DefaultValue));
    ids.sort_unstable();
    let show = |id| {
        let values = matches.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy());
        format!("{id}={}", values.collect::<Vec<_>>().join("|"))
    };
    let below =
        matches.subcommand().map(|(name, below)| [vec![name.to_owned()], describe(below)].concat());
    ids.into_iter().map(show).chain(below.into_iter().flatten()).collect()
}

fn main() -> io::Result<ExitCode> {
    agentcli_tests::as_main(run)
}

fn run() -> io::Result<ExitCode> {
    let tool = agentcli::adopt(command).enable_mcp().enable_skill();
    match &*variant() {
        "absent" => {}
        "" => {
            tool.safe(["name", "remote"]).destructive(["remote.purge"]).hide(["edit"]).intercept()
        }
        "all-safe" => tool.safe([""]).intercept(),
        "misnamed" => tool.safe(["remote.shwo"]).intercept(),
        _ => tool.intercept(),
    }
    let dropped = |at: &usize| variant() == "cargo-dropping" && *at == 1;
    let matches = command().get_matches_from(
        env::args_os().enumerate().filter(|(at, _)| !dropped(at)).map(|(_, word)| word),
    );
    let shell = |args: &ArgMatches| {
        let mut shell = process::Command::new("sh");
        shell.arg("-c").args(args.get_one::<String>("script"));
        shell
    };
    match matches.subcommand() {
        #[cfg(unix)]
        Some(("become", args)) => {
            return Err(std::os::unix::process::CommandExt::exec(&mut shell(args)));
        }
        Some((name, args)) if ["sh", "become"].contains(&name) => {
            let code = shell(args).status()?.code().and_then(|code| u8::try_from(code).ok());
            return Ok(code.unwrap_or(1).into());
        }
        Some(("name", _)) => println!("{}", env::args().next().unwrap_or_default()),
        _ => {
            let here = env::current_dir().unwrap_or_default();
            let dir = here.file_name().map_or(Path::new("?"), Path::new).display();
            println!("in {dir}: {}", describe(&matches).join(" "));
        }
    }
    Ok(ExitCode::SUCCESS)
}
