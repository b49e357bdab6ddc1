//! Reading the launch directory.

use super::{Hazard, assert_accepted, assert_each};

const ITEMS: &str = r#"
    use std::{env, fs::{self, File, OpenOptions}, path::{Path, PathBuf}, process::Command};
    const CONFIG: &str = "tool.toml";
    fn load(path: &str) { fs::read(path); }
    fn git() -> Command { Command::new("git") }
    fn place(command: &mut Command, directory: &Path) { command.current_dir(directory); }
    fn here() -> PathBuf { env::current_dir().unwrap() }"#;

#[test]
fn a_relative_literal_may_not_be_handed_straight_to_the_filesystem() {
    let bodies = [
        r#"fs::write("out.txt", "text");"#,
        r#"fs::copy(from, r"to");"#,
        r#"File::open(Path::new("x"));"#,
        r#"File::create(&PathBuf::from("x"));"#,
        r#"Path::new("x").exists();"#,
        r#"OpenOptions::new().create(true).open("log");"#,
        r#"Command::new("ls").current_dir("src").status();"#,
        r#"fs::read_dir(".");"#,
        r#"PathBuf::from("./").is_dir();"#,
    ];
    assert_each("", ITEMS, &[Hazard::RelativePath], &bodies);
}

#[test]
fn a_literal_that_is_anchored_or_is_no_path_is_accepted() {
    let bodies = [
        r#"fs::read("/etc/hosts"); fs::read("C:\\x");"#,
        r#"fs::read(cx.resolve("a")); fs::read(cx.cwd().join("a"));"#,
        r#"std::os::unix::fs::symlink("target", link);"#,
        r#"archive.open("member"); rusqlite::Connection::open(":memory:");"#,
        r#"report(Path::new("."));"#,
    ];
    assert_accepted(ITEMS, &bodies);
}

#[test]
fn a_literal_is_not_followed() {
    let bodies = [
        r#"let p = Path::new("a"); if p.is_absolute() { fs::read(p); }"#,
        r#"let mut p = PathBuf::from("a"); p.push(absolute); fs::read(p);"#,
        r#"fs::read(Path::new("a").join(absolute));"#,
        r#"fs::read(if found { "a" } else { absolute });"#,
        r#"File::open(format!("runs/{id}.json"));"#,
        r#"load("tool.toml");"#,
        "fs::read(CONFIG);",
    ];
    assert_accepted(ITEMS, &bodies);
}

#[test]
fn a_child_needs_a_directory_from_somewhere() {
    let bodies = [
        r#"Command::new("git").arg("status").output();"#,
        r#"let mut c = tokio::process::Command::new("git"); c.arg(a); c.spawn();"#,
        r#"Command::new("a").current_dir(d).status(); Command::new("b").status();"#,
        "git().output();",
    ];
    assert_each("strict", ITEMS, &[Hazard::Command], &bodies);
    let bodies = [
        r#"let mut c = Command::new("git"); c.arg(a); c.args(b).current_dir(d); c.status();"#,
        r#"let mut c = if a { Command::new("sh") } else { Command::new("cmd") }; c.current_dir(d);"#,
        r#"let mut c = Command::new("git"); place(&mut c, d); c.status();"#,
        r#"let mut c = Box::new(Command::new("git")); c.current_dir(d); c.status();"#,
        r#"let mut c; c = Command::new("git"); c.current_dir(d); c.status();"#,
        "git().current_dir(d).output();",
        r#"clap::Command::new("tool"); cx.command("git").status();"#,
    ];
    assert_accepted(ITEMS, &bodies);
    assert_each("", ITEMS, &[], &bodies);
}

#[test]
fn helpers_are_checked_for_reads_only_under_strict() {
    assert_each("", ITEMS, &[], &["here();"]);
    assert_each("strict", ITEMS, &[Hazard::CurrentDir], &["here();", r#"env::var("PWD");"#]);
    for name in ["here", "current_dir", "env::current_dir", "std::env::current_dir"] {
        assert_each(&format!("strict, allow({name})"), ITEMS, &[], &["here();"]);
    }
    assert_each(
        "allow(exit)",
        ITEMS,
        &[Hazard::Absolute],
        &["std::path::absolute(p); std::process::exit(1);"],
    );
}
