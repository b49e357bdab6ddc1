//! An adopted tool whose commands have aliases, groups and awkward names. Each run leaves `ran`.

use clap::{Command, arg};
use std::{fs, io};

/// Marks that mean something to a shell, a pattern, JSON, TOML or Starlark.
const AWKWARD: &str = "tip \"it's\" (all*?) \\ {env:HOME}\u{202e}\nout";

fn group(name: &'static str, commands: impl IntoIterator<Item = Command>) -> Command {
    Command::new(name).subcommand_required(true).subcommands(commands)
}

fn command() -> Command {
    let drop = Command::new("drop").alias("x").arg(arg!([name]));
    let commands = [
        // Its name is the end of `cargo-db`.
        group("b", [Command::new("drop"), Command::new("browse")]),
        group("db", [Command::new("list"), drop]).alias("d"),
        group("pkg", [Command::new("query"), Command::new("remove").short_flag('R')]),
        group("shelf", [Command::new("empty")]).arg(arg!(<number>)),
        Command::new("remote").subcommand(Command::new("add")),
        Command::new("plugin").allow_external_subcommands(true),
        Command::new("reset").hide(true).subcommand(Command::new("show")),
        Command::new("peek.v+").visible_alias("prüfe"),
        Command::new("a*"),
        Command::new("add"),
        Command::new(AWKWARD).alias("c++"),
    ];
    group("storeroom", commands).arg(arg!(-v - -verbose).global(true))
}

fn main() -> io::Result<()> {
    agentcli::adopt(command)
        .safe(["b", "db.list", "pkg.query", "remote", "plugin", "reset.show", "peek.v+", "a*"])
        .destructive(["db.drop", "pkg.remove", "shelf.empty", "reset", AWKWARD])
        .enable_skill()
        .intercept();
    command().get_matches();
    fs::write("ran", "")
}
