//! Reading the launch directory.

use super::{Hazard, assert_accepted, assert_each};

const ITEMS: &str = r#"
    use std::{env, fs::{self, File, OpenOptions}, path::{Path, PathBuf}, process::Command};
    struct Cmd { out: Option<PathBuf>, separator: Option<String> }
    const CONFIG: &str = "tool.toml";
    const SYSTEM: &str = "/etc/tool.toml";
    fn data_dir() -> PathBuf { PathBuf::from("data") }
    fn load(label: &str, path: impl AsRef<Path>) { read(path.as_ref()); }
    fn read(path: &Path) { fs::read(path); }
    fn load_under(base: &Path, path: &Path) {
        if path.is_absolute() { fs::read(path) } else { fs::read(base.join(path)) }
    }
    fn shown(path: Option<&Path>) -> &Path { path.unwrap_or(Path::new("<stdin>")) }
    fn git() -> Command { Command::new("git") }
    fn place(command: &mut Command, directory: &Path) { command.current_dir(directory); }
    fn here() -> PathBuf { env::current_dir().unwrap() }"#;

#[test]
fn a_relative_literal_is_followed_to_the_filesystem() {
    let bodies = [
        r#"fs::write("out.txt", "text");"#,
        r#"fs::copy(from, r"to");"#,
        r#"File::open(&format!("runs/{id}.json"));"#,
        r#"OpenOptions::new().create(true).open("log");"#,
        r#"let p = Path::new("a").join(b); p.exists(); fs::read(&p);"#,
        r#"fs::read(self.out.as_deref().unwrap_or(Path::new("out")));"#,
        r#"for name in ["a", "b"] { fs::remove_file(name); }"#,
        r#"Command::new("ls").current_dir("src").status();"#,
        r#"fs::read_dir(".");"#,
        r#"load("label", "tool.toml");"#,
        "fs::read(CONFIG);",
        "fs::create_dir_all(data_dir().join(id));",
    ];
    assert_each("", ITEMS, &[Hazard::RelativePath], &bodies);
}

#[test]
fn a_literal_that_is_anchored_or_is_no_path_is_accepted() {
    let bodies = [
        r#"fs::read("/etc/hosts"); fs::read("C:\\x"); fs::read(SYSTEM);"#,
        r#"fs::read(cx.resolve("a")); fs::read(cx.cwd().join(CONFIG));"#,
        r#"fs::read(format!("{}/a", base.display()));"#,
        r#"let mut p = PathBuf::from("a"); p = cx.resolve(p); fs::read(p);"#,
        r#"std::os::unix::fs::symlink("target", link);"#,
        r#"load("label", absolute); load_under(cx.cwd(), Path::new("a"));"#,
        "fs::read(shown(path));",
        r#"archive.open("member"); rusqlite::Connection::open(":memory:");"#,
    ];
    assert_accepted(ITEMS, &bodies);
}

#[test]
fn a_dot_counts_only_when_it_is_used_as_a_directory() {
    let bodies = [
        r#"walk(Path::new("."));"#,
        r#"PathBuf::from("./").exists();"#,
        r#"let root: PathBuf = ".".into();"#,
        r#"self.out.clone().unwrap_or_else(|| ".".into());"#,
    ];
    assert_each("", ITEMS, &[Hazard::DotPath], &bodies);
    let bodies = [
        r#"if p == Path::new(".") || &PathBuf::from("..") != p {}"#,
        r#"let dot = Path::new("."); assert_ne!(p, dot);"#,
        r#"base.join(Path::new(".")); cx.resolve(PathBuf::from("."));"#,
        r#"p.strip_prefix(Path::new("."));"#,
        r#"self.separator.clone().unwrap_or_else(|| ".".into()); name.split(".");"#,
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
