//! An adopted tool that declares all that one can. `ALSO` adds a declaration, as `KIND:NAME`.

use clap::{ArgGroup, ArgMatches, Command, arg, value_parser};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::{env, fs, io};

fn command() -> Command {
    let path = || value_parser!(PathBuf);
    let root = Command::new("declaring").subcommand_required(true);
    root.arg(arg!(--trace).global(true)).subcommands([
        Command::new("fmt").about("Format a file").args([
            arg!(--check),
            arg!(--"no-check").overrides_with("check"),
            arg!(--report <REPORT>).value_parser(path()),
            arg!(<file>).value_parser(path()),
        ]),
        Command::new("clean").group(ArgGroup::new("mode").args(["dry-run", "all"])).args([
            arg!(-n - -"dry-run").conflicts_with("backup"),
            arg!(--backup <DIR>),
            arg!(--now).conflicts_with("dry-run"),
            arg!(--all),
            arg!(--keep <NAME>),
        ]),
        Command::new("lint")
            .args([arg!(--exit <EXIT>).value_parser(value_parser!(u8)), arg!(--"dump-config")])
            .arg(arg!(--pretty).requires("dump-config"))
            .subcommand(Command::new("deep")),
        Command::new("get").args([
            arg!(-o --output <FORMAT>).num_args(1..),
            arg!(--quiet).conflicts_with("output"),
            arg!([text] ...).trailing_var_arg(true).allow_hyphen_values(true),
        ]),
        Command::new("look").arg(arg!(<script>)),
        Command::new("change").arg(arg!(<script>)),
    ])
}

fn main() -> io::Result<ExitCode> {
    let tool = agentcli::adopt(command)
        .safe(["fmt --check", "clean -n", "lint", "get", "look"])
        .destructive(["clean"])
        .hide(["lint --dump-config", "get --trace"])
        .normal_exit("lint", 1, "problems were found")
        .json_flags("get", ["--output", "json"])
        .enable_mcp()
        .enable_skill()
        .enable_write_protection()
        .writable(["cache"]);
    let also = env::var("ALSO").unwrap_or_default();
    match also.split_once(':').unwrap_or_default() {
        ("safe", name) => tool.safe([name]).intercept(),
        ("destructive", name) => tool.destructive([name]).intercept(),
        ("hide", name) => tool.hide([name]).intercept(),
        ("exit", name) => tool.normal_exit(name, 2, "it differs").intercept(),
        ("found", name) => tool.normal_exit(name, 1, "it found some").intercept(),
        ("json", name) => tool.json_flags(name, ["--output=json"]).intercept(),
        ("lines", name) => tool.json_lines_flags(name, ["--output=json"]).intercept(),
        ("help", _) => return tool.clap_command().print_help().map(|()| ExitCode::SUCCESS),
        _ => tool.intercept(),
    }
    let matches = command().get_matches();
    let (name, args) = matches.subcommand().expect("it is required");
    run(name, args).map(ExitCode::from)
}

fn run(name: &str, args: &ArgMatches) -> io::Result<u8> {
    let path = |id| args.get_one::<PathBuf>(id).into_iter();
    match name {
        "fmt" => {
            path("report").try_for_each(|report| fs::write(report, "report"))?;
            let mut file = path("file").filter(|_| !args.get_flag("check"));
            file.try_for_each(|file| fs::write(file, "formatted"))?;
        }
        "clean" => println!("dry: {}", args.get_flag("dry-run")),
        "lint" => return Ok(args.get_one("exit").copied().unwrap_or(0)),
        "get" => match (args.get_one::<String>("output"), args.get_many::<String>("text")) {
            (Some(format), Some(text)) if format == "json" => text.for_each(|it| print!("{it}")),
            (format, _) => print!("as {}", format.map_or("usual", |format| format)),
        },
        _ => {
            let mut shell = process::Command::new("sh");
            return Ok((!shell
                .arg("-ec")
                .args(args.get_one::<String>("script"))
                .status()?
                .success())
            .into());
        }
    }
    Ok(0)
}
