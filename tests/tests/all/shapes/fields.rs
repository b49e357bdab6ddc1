//! Every kind of field.

use super::{Verbosity, ran};
use agentcli::{AgentCommand, App, Context, Result, Rooted, Rooter};
use agentcli_tests::{Answer, Sandbox, call};
use camino::Utf8PathBuf;
use clap::Parser;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
struct Manifest(PathBuf);

impl Rooted for Manifest {
    fn root(&mut self, rooter: &mut Rooter<'_>) {
        self.0.root(rooter);
    }
}

type Alias = Option<Vec<PathBuf>>;
type Table = BTreeMap<PathBuf, PathBuf>;

fn pair(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=').map(|(name, path)| (name.into(), path.into())).ok_or("no =")
}

#[derive(Debug, Parser, AgentCommand)]
#[command(name = "fields")]
#[expect(clippy::option_option)]
struct Fields {
    #[rooted]
    #[arg(long)]
    maybe: Option<Option<PathBuf>>,
    #[rooted]
    #[arg(long, value_delimiter = ',', value_parser = pair)]
    mount: Vec<(String, PathBuf)>,
    #[rooted(exists)]
    #[arg(long, value_parser = |text: &str| Ok::<_, String>(Manifest(text.into())))]
    manifest: Option<Manifest>,
    #[rooted]
    #[arg(long)]
    utf8: Option<Utf8PathBuf>,
    #[unrooted]
    #[arg(long)]
    target: Option<PathBuf>,
    #[arg(skip)]
    cache: PathBuf,
    #[rooted]
    #[arg(skip = (Some(vec!["a".into()]), Path::new("b").into(), Path::new("c").into()))]
    pointers: (Alias, Box<Path>, Arc<Path>),
    #[rooted]
    #[arg(skip = (["d".into(), "./d".into()].into(), ["e".into()].into(), [("k".into(), "f".into())].into()))]
    collections: (BTreeSet<PathBuf>, HashSet<PathBuf>, Table),
    #[cfg(any())]
    absent: PathBuf,
    #[unrooted]
    #[command(flatten)]
    verbosity: Verbosity,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

shows_itself!(Fields);

#[test]
fn every_kind_of_field_is_rooted_or_left_alone() {
    let w = Sandbox::new(&["m"]);
    for (line, expected) in [
        ("", "maybe: None"),
        ("--maybe", "maybe: Some(None)"),
        ("--maybe x", "maybe: Some(Some(@/x))"),
        (
            "--mount a=x,b=/yard",
            if cfg!(windows) { ":/yard)]" } else { "mount: [(a, @/x), (b, /yard)]" },
        ),
        ("--manifest m", "Manifest(@/m)"),
        ("--utf8 u", "utf8: Some(@/u)"),
        ("--target ../t", "target: Some(../t), cache: ,"),
        ("", "pointers: (Some([@/a]), @/b, @/c), collections: ({@/d}, {@/e}, {k: @/f})"),
        ("-v ls --cwd x --json", "verbose: 1 }, rest: [ls, --cwd, x, --json]"),
        ("--unknown --cwd x", "rest: [--unknown, --cwd, x]"),
        ("--dry-run", "rest: [--dry-run]"),
        ("--maybe --json x", "maybe: Some(None)"),
    ] {
        let shown = ran::<Fields>(&w, line);
        assert!(shown.contains(expected), "{line}: {shown}");
    }
    call::<Fields>(&w, "--manifest gone")
        .refused("--manifest path does not exist", "Check the spelling");
    assert_eq!(call::<Fields>(&w, "").meta()["command"], "fields");
}

#[test]
#[cfg(unix)] // Names that are not Unicode.
fn a_utf8_field_refuses_a_base_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let w = Sandbox::new(&[]);
    let base = w.path(std::ffi::OsStr::from_bytes(b"\xff"));
    std::fs::create_dir(&base).unwrap();
    let args: [OsString; 3] = ["--utf8=u".into(), "--cwd".into(), base.into()];
    Answer::of_call(&App::new::<Fields>().call(args))
        .refused("--utf8 path is not UTF-8", "whose path is UTF-8");
}

#[derive(Debug, Parser, AgentCommand)]
struct WithGlobal {
    #[rooted(file)]
    #[arg(long, global = true)]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: UsesGlobal,
}

#[derive(Debug, clap::Subcommand, AgentCommand)]
enum UsesGlobal {
    Load {
        #[rooted(file)]
        #[arg(from_global)]
        config: Option<PathBuf>,
    },
}

shows_itself!(UsesGlobal);

#[test]
fn a_bad_global_path_is_reported_once() {
    let w = Sandbox::new(&[]);
    let answer = call::<WithGlobal>(&w, "load --config gone");
    assert_eq!(answer.message(), format!("--config path does not exist: {}", w.at("gone")));
}
