//! An adopted tool whose danger depends on its switches. What is destructive leaves `destroyed`.

use clap::{Command, arg};
use std::{fs, io};

fn command() -> Command {
    let words = arg!([words] ...).trailing_var_arg(true).allow_hyphen_values(true);
    let root = Command::new("renamer").subcommand_required(true);
    root.arg(arg!(-v - -verbose).global(true)).subcommands([
        Command::new("regex").args([
            arg!(<pattern>),
            arg!(-f - -force).env("RENAMER_FORCE"),
            arg!(--check),
        ]),
        Command::new("clean").arg(arg!(-n - -"dry-run")),
        Command::new("exec").arg(words),
        Command::new("ping").arg(arg!(--timeout <SECONDS>)),
        Command::new("dump").arg(arg!(--save)),
        Command::new("edit"),
    ])
}

fn main() -> io::Result<()> {
    agentcli::adopt(command)
        .safe(["regex", "regex --check", "clean -n", "ping", "dump", "edit"])
        .destructive(["regex --force", "clean", "exec"])
        .hide(["dump --save", "edit"])
        .enable_mcp()
        .enable_skill()
        .intercept();
    let destroys = match command().get_matches().subcommand() {
        Some(("regex", args)) => args.get_flag("force"),
        Some(("clean", args)) => !args.get_flag("dry-run"),
        Some((name, _)) => name == "exec",
        None => false,
    };
    if destroys { fs::write("destroyed", "") } else { Ok(()) }
}
