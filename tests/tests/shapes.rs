//! The shapes that real clap tools have, called in-process.

#![expect(dead_code, reason = "the fields are read through `Debug`")]

use agentcli::{AgentCommand, App, Context, Result, Rooted, Rooter};
use agentcli_tests::{Answer, Sandbox, call};
use camino::Utf8PathBuf;
use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A `run` that answers with its own `Debug`, which shows the fields as rooting left them.
macro_rules! shows_itself {
    ($($command:ty),*) => {$(
        #[agentcli::command]
        impl $command {
            fn run(&self, _: &Context) -> Result<String> {
                Ok(format!("{self:?}"))
            }
        }
    )*};
}

/// What ran, with the base written as `@`.
#[track_caller]
fn ran<T: Parser + AgentCommand>(w: &Sandbox, line: &str) -> String {
    call::<T>(w, line).data()["value"].as_str().unwrap().replace(&w.at(""), "@").replace('"', "")
}

#[derive(Debug, Args, AgentCommand)]
struct Open {
    #[rooted]
    path: PathBuf,
}

#[derive(Debug, Parser, AgentCommand)]
enum Mixed {
    #[command(visible_alias = "n")]
    Newtype(Open),
    Boxed(Box<Open>),
    Unit,
    Inline {
        #[rooted]
        path: PathBuf,
    },
    #[command(name = "other-name", long_flag = "sync", short_flag = 'S')]
    Renamed(Open),
    #[command(subcommand)]
    Group(Inner),
    InlineGroup {
        #[command(subcommand)]
        inner: Inner,
    },
    Matched {
        #[command(subcommand)]
        verb: Verb,
    },
    Foreign(#[unrooted] Verbosity),
    #[command(flatten)]
    Flat(Inner),
    #[cfg(any())]
    Gone(Missing),
    #[command(external_subcommand)]
    External(Vec<OsString>),
}

#[derive(Debug, Subcommand, AgentCommand)]
#[command(rename_all = "snake_case")]
enum Inner {
    DeepOne(Open),
}

#[derive(Debug, Subcommand, Rooted)]
enum Verb {
    Touch {
        #[rooted(exists)]
        #[arg(long)]
        file: PathBuf,
    },
}

/// A third party's flag group, which knows nothing of agentcli.
#[derive(Debug, Args)]
struct Verbosity {
    #[arg(short, action = clap::ArgAction::Count)]
    verbose: u8,
}

shows_itself!(Open, Mixed);

#[test]
fn every_kind_of_variant_reaches_the_right_run() {
    let w = Sandbox::new(&["f"]);
    for (line, command, expected) in [
        ("newtype f", "newtype", "Open { path: @/f }"),
        ("n f", "newtype", "Open { path: @/f }"),
        ("boxed f", "boxed", "Open { path: @/f }"),
        ("unit", "unit", "Unit"),
        ("inline f", "inline", "Inline { path: @/f }"),
        ("--sync f", "other-name", "Open { path: @/f }"),
        ("-S f", "other-name", "Open { path: @/f }"),
        ("group deep_one f", "group.deep_one", "Open { path: @/f }"),
        ("inline-group deep_one f", "inline-group.deep_one", "Open { path: @/f }"),
        ("matched touch --file f", "matched.touch", "Matched { verb: Touch { file: @/f } }"),
        ("foreign -vv", "foreign", "Foreign(Verbosity { verbose: 2 })"),
        ("deep_one f", "deep_one", "Open { path: @/f }"),
        ("plugin --cwd x --json", "plugin", "External([plugin, --cwd, x, --json])"),
    ] {
        assert_eq!(ran::<Mixed>(&w, line), expected);
        assert_eq!(call::<Mixed>(&w, line).meta()["command"], command);
    }
    call::<Mixed>(&w, "matched touch --file gone").refused("--file path does not exist", "");
}

#[test]
fn only_commands_that_touch_files_take_cwd_unless_it_is_enabled() {
    let (w, app) = (Sandbox::new(&[]), App::new::<Mixed>());
    let call = |line: &str| Answer::of_call(&app.call(line.split(' ').chain(["--cwd", &w.at("")])));
    for line in [
        "newtype f",
        "boxed f",
        "inline f",
        "other-name f",
        "group deep_one f",
        "deep_one f",
        "matched touch --file .",
    ] {
        call(line).data();
    }
    assert_eq!(
        call("unit").refused("takes no directory", "Leave out --cwd").meta()["cwd"],
        w.at("")
    );
}

#[derive(Debug, Parser, AgentCommand)]
#[command(args_conflicts_with_subcommands = true, infer_subcommands = true)]
struct WithDefault {
    #[rooted]
    input: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Dangerous>,
}

#[derive(Debug, Subcommand, AgentCommand)]
#[agent(destructive)]
enum Dangerous {
    #[agent(safe)]
    Wipe,
}

#[agentcli::command]
impl Dangerous {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<&'static str> {
        Ok("wiped")
    }
}

shows_itself!(WithDefault);

#[test]
fn an_absent_optional_subcommand_runs_the_default_action() {
    let w = Sandbox::new(&[]);
    assert_eq!(ran::<WithDefault>(&w, "f"), "WithDefault { input: Some(@/f), command: None }");
    assert_eq!(ran::<WithDefault>(&w, "wipe --confirm-destructive"), "wiped");
}

#[test]
fn the_strictest_danger_wins_even_under_an_abbreviation() {
    for line in ["wipe", "wi"] {
        call::<WithDefault>(&Sandbox::new(&[]), line).error(2, "CONFIRMATION_REQUIRED");
    }
}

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
        ("--mount a=x,b=/y", "mount: [(a, @/x), (b, /y)]"),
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
    call::<Fields>(&w, "--manifest gone").refused("--manifest path does not exist", "");
    assert_eq!(call::<Fields>(&w, "").meta()["command"], "fields");
}

#[test]
fn a_utf8_field_refuses_a_base_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let w = Sandbox::new(&[]);
    let base = w.path(std::ffi::OsStr::from_bytes(b"\xff"));
    std::fs::create_dir(&base).unwrap();
    let args: [OsString; 3] = ["--utf8=u".into(), "--cwd".into(), base.into()];
    Answer::of_call(&App::new::<Fields>().call(args)).refused("--utf8 path is not UTF-8", "");
}

#[derive(Debug, Parser, AgentCommand)]
#[command(defer = true)]
enum OwnFlags {
    Convert(Convert),
    Install {
        #[command(flatten)]
        target: Target,
    },
    Serve {
        #[agent(cwd)]
        #[arg(long, default_value = "/")]
        cwd: PathBuf,
    },
    Scan {
        #[agent(cwd)]
        project: PathBuf,
    },
    Clash {
        #[command(flatten)]
        #[unrooted]
        foreign: ForeignCwd,
    },
    #[command(subcommand)]
    Nested(Inner),
}

#[derive(Debug, Args, AgentCommand)]
struct Convert {
    #[rooted]
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[arg(long)]
    root: Option<String>,
    #[arg(long)]
    timeout: Option<String>,
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, Args, Rooted)]
struct Target {
    #[agent(cwd)]
    #[arg(long)]
    target_root: PathBuf,
}

#[derive(Debug, Args)]
struct ForeignCwd {
    #[arg(long)]
    cwd: Option<String>,
}

shows_itself!(OwnFlags, Convert);

#[test]
fn a_name_that_the_author_claims_is_the_authors() {
    let w = Sandbox::new(&[]);
    let shown = ran::<OwnFlags>(
        &w,
        "convert --output text --root r --timeout never --dry-run --format json",
    );
    assert_eq!(
        shown,
        "Convert { output: Some(@/text), root: Some(r), timeout: Some(never), dry_run: true }"
    );
    call::<OwnFlags>(&w, "--output json convert").refused("unexpected argument '--output'", "");
    call::<OwnFlags>(&w, "convert --output json")
        .refused("--output takes a path", "--json")
        .refused("", "./json");
    assert!(ran::<OwnFlags>(&w, "convert -o ./json").contains("@/json"));
    call::<OwnFlags>(&w, "--output json nested deep_one f").data();
}

#[test]
fn cwd_satisfies_the_authors_flag_and_never_conflicts_with_its_default() {
    let w = Sandbox::new(&["p/"]);
    assert_eq!(ran::<OwnFlags>(&w, "install"), "Install { target: Target { target_root: @ } }");
    assert_eq!(ran::<OwnFlags>(&w, "serve"), "Serve { cwd: @ }");
    assert_eq!(ran::<OwnFlags>(&w, "scan"), "Scan { project: @ }");

    let call = |args: &[&str]| Answer::of_call(&App::new::<OwnFlags>().call(args));
    let p = w.at("p");
    for args in [&["install", "--target-root", &p][..], &["serve", "--cwd", &p], &["scan", &p]] {
        assert_eq!(call(args).meta()["cwd"], p);
    }
    assert_eq!(call(&["serve"]).meta()["cwd"], "/");
    call(&["install"]).refused("--target-root", "");
}

#[test]
fn a_cwd_flag_that_the_derive_cannot_see_fails_at_start_up() {
    let answer = Answer::of_call(&App::new::<OwnFlags>().call(["clash"]));
    assert!(
        answer.error(1, "GENERAL_ERROR")["suggestion"].as_str().unwrap().contains("#[agent(cwd)]")
    );
}

#[test]
fn the_clap_command_completes_the_frameworks_flags() {
    let mut command = App::new::<OwnFlags>().enable_cwd_flag().clap_command();
    command.clone().debug_assert();
    let mut script = Vec::new();
    clap_complete::generate(clap_complete::Shell::Bash, &mut command, "own", &mut script);

    let w = Sandbox::new(&["a-directory/", "a-file"]);
    w.write("complete.bash", script);
    let complete = |words: &str| {
        // `compopt` works only inside a real completion; it is how directories are asked for.
        let driver = format!(
            r#"compopt() {{ echo "$@"; }}; . ./complete.bash; COMP_WORDS=(own {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _own own "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        String::from_utf8(w.command("bash").args(["-c", &driver]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("nested deep_one --cw"), "--cwd\n");
    assert_eq!(complete("convert --cwd a"), "-o plusdirs\n\n");
}

#[derive(Parser, AgentCommand)]
#[agent(raw)]
enum HalfMigrated {
    Old,
    New(Open),
    #[agent(raw)]
    Kept(Open),
}

#[agentcli::command]
impl HalfMigrated {
    fn run(&self, _: &Context) -> Result<std::fs::File> {
        Ok(tempfile::tempfile()?)
    }
}

#[test]
fn commands_turn_structured_one_at_a_time_and_raw_ones_cannot_be_called() {
    let w = Sandbox::new(&[]);
    assert_eq!(ran::<HalfMigrated>(&w, "new f"), "Open { path: @/f }");
    for line in ["old", "kept f"] {
        call::<HalfMigrated>(&w, line).refused("writes straight to stdout", "");
    }
}

#[derive(Parser, AgentCommand)]
struct Generic<Extra: Args + Send + Sync + 'static> {
    #[command(flatten)]
    extra: Extra,
}

#[agentcli::command]
impl<Extra: Args + std::fmt::Debug + Send + Sync + 'static> Generic<Extra> {
    fn run(&self, _: &Context) -> Result<Value> {
        Ok(json!(format!("{:?}", self.extra)))
    }
}

#[test]
fn a_generic_command_roots_its_parameter() {
    assert_eq!(ran::<Generic<Open>>(&Sandbox::new(&[]), "f"), "Open { path: @/f }");
}
