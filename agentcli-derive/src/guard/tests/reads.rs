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
fn a_dot_may_stand_for_what_is_left_of_a_path() {
    let bodies = [
        r#"report(p.strip_prefix(cx.cwd()).unwrap_or(Path::new(".")));"#,
        r#"let p: PathBuf = p.strip_prefix(b).map(Path::to_owned).unwrap_or_else(|_| ".".into());"#,
        r#"p.strip_prefix(b).ok().filter(is_named).map_or(Path::new("."), trim);"#,
        r#"match p.strip_prefix(b) { Ok(rest) => rest, Err(_) => Path::new(".") };"#,
        r#"let rest = p.strip_prefix(b).unwrap_or(p); if empty(rest) { Path::new(".") } else { rest };"#,
        r#"pathdiff::diff_paths(p, b).unwrap_or_else(|| PathBuf::from("."));"#,
        r#"report(p.parent().unwrap_or(Path::new(".")));"#,
    ];
    assert_accepted(ITEMS, &bodies);
    let opened = [r#"fs::read_dir(p.strip_prefix(b).unwrap_or(Path::new(".")));"#];
    assert_each("", ITEMS, &[Hazard::RelativePath], &opened);
    let text = [r#"flag.strip_prefix("--in=").map(Path::new).unwrap_or(Path::new("."));"#];
    assert_each("", ITEMS, &[Hazard::DotPath], &text);
}

#[test]
fn a_dot_may_be_shown_examined_or_given_to_a_child() {
    let bodies = [
        r#"report(Path::new(".").join(name).display());"#,
        r#"self.out.as_deref().unwrap_or(Path::new(".")).to_string_lossy();"#,
        r#"let dot = Path::new("."); println!("{:?}", dot); dot.to_str();"#,
        r#"Path::new("..").components(); Path::new(".").starts_with(p);"#,
        r#"[Path::new("."), Path::new("..")].contains(&p);"#,
        r#"base.join(if up { Path::new("..") } else { Path::new(".") });"#,
        r#"cx.command("git").arg(Path::new(".")).args([Path::new("..")]);"#,
    ];
    assert_accepted(ITEMS, &bodies);
    let bodies = [
        r#"let dot = Path::new("."); println!("{}", dot.display()); walk(dot);"#,
        r#"let dot = Path::new("."); walker.add(dot); child.arg(dot);"#,
        r#"walk(if up { Path::new("..") } else { Path::new(".") });"#,
    ];
    assert_each("", ITEMS, &[Hazard::DotPath], &bodies);
    let opened = [r#"let dot = Path::new("."); dot.display(); dot.exists();"#];
    assert_each("", ITEMS, &[Hazard::RelativePath], &opened);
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
