//! No text makes the guard panic, hang or overflow its stack: editors run it on every keystroke.

use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use crate::guard::body::Reachable;
use crate::guard::checks::hazards::options::GuardOptions;
use crate::guard::checks::hazards::search;
use crate::guard::checks::{stdin, stray_hooks, unused_preview, unused_result};
use crate::guard::graph::CallGraph;
use crate::guard::index::PackageIndex;
use crate::guard::source::{CrateRoots, Excerpt, TestCode};

/// Far more than any case needs on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Runs every part of the guard on `text`, as a crate's root and as the attribute's input.
fn read_everything(text: &str) {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("main.rs");
    fs::write(&file, text).unwrap();
    let roots = CrateRoots::single(&file);
    let mut graph = CallGraph::new(PackageIndex::load(&roots, TestCode::Skip));
    for id in graph.package.types.ids() {
        stray_hooks::find_stray_hooks(&mut graph, id);
        unused_preview::calls_every_preview(&mut graph, id);
        unused_result::find_result_use(&mut graph, id);
        stdin::find_read_in_main(&mut graph, id);
        let node = graph.node(&Reachable::Derived(id));
        graph.edges(node);
    }
    let mut options = GuardOptions::default();
    options.strict = true;
    let root = graph.package.scopes.ids().next().unwrap();
    search::find_violations(&mut graph, &Excerpt::from_text(text.to_owned()), root, &options);
}

#[track_caller]
fn assert_survives(text: &str) {
    let (done, outcome) = mpsc::channel();
    let input = text.to_owned();
    thread::spawn(move || {
        read_everything(&input);
        done.send(())
    });
    let shown: String = text.chars().take(20_000).collect();
    assert_eq!(outcome.recv_timeout(TIMEOUT), Ok(()), "{shown}");
}

/// A xorshift generator, so that every run tries the same cases.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        usize::try_from(self.0 % limit as u64).unwrap()
    }
}

/// The guard's own source, and the programs in its tests without their quotes.
fn samples() -> [Vec<char>; 6] {
    let unquoted = |text: &str| text.replace("r#\"", " ").replace("\"#", " ");
    [
        include_str!("../index/outline/mod.rs").to_owned(),
        include_str!("../source/lexer.rs").to_owned(),
        unquoted(include_str!("names.rs")),
        unquoted(include_str!("reads.rs")),
        include_str!("reach.rs").replace('"', " "),
        COMMANDS.to_owned(),
    ]
    .map(|text| text.chars().collect())
}

const COMMANDS: &str = r##"#!/bin/é
    use agentcli::{App, Context as Cx, *}; type Out = Result<std::process::ExitCode>;
    #[cfg_attr(all(unix, not(test)), path = r#"m.rs"#)] mod m; /* é /* */ */
    enum Cli { #[agent(raw)] A(Cmd), B { #[rooted(stdout)] o: P, #[command(flatten)] c: Box<Cmd> } }
    struct Cmd<T: Tr = u8>(T) where T: 'static; extern "C" { #[link_name = "\x63"] fn c(); }
    impl Cmd { fn validate(&self, cx: &Cx) -> Out { <Self as Tr>::f::<u8>('\'', b'}', 'é') } }
    macro_rules! m { ($n:ident) => { mod $n; env::$n(c"\"") }; }
    #[command] impl Cmd { fn run(&self, cx: &Cx) -> Out { 'a: loop { m!(set_current_dir); } } }
    fn main() { match std::io::stdin().lines() { a => || b, } let Some(a) = App::new::<Cli>().run() else { Path::new(".") }; }"##;

#[test]
fn a_file_may_end_anywhere() {
    for (end, _) in COMMANDS.char_indices() {
        assert_survives(&COMMANDS[..end]);
    }
    let mut random = Random(1);
    for sample in samples().iter().cycle().take(60) {
        assert_survives(&String::from_iter(&sample[..random.below(sample.len())]));
    }
}

#[test]
fn pieces_may_be_missing_moved_or_foreign() {
    let strays =
        r#"" ' \ r#" r# b' /* // # #! $ ( ) [ ] { } < > :: => | , ; é 🦀 fn mod use let else"#;
    let strays: Vec<_> = strays.split(' ').collect();
    let mut random = Random(2);
    for sample in samples().iter().cycle().take(300) {
        let mut text = sample.clone();
        for _ in 0..=random.below(30) {
            let start = random.below(text.len());
            let to = random.below(text.len());
            let piece = start..text.len().min(start + random.below(16));
            let (removed, added) = match random.below(3) {
                0 => (piece, Vec::new()),
                1 => (to..to, text[piece].to_vec()),
                _ => (to..to, strays[random.below(strays.len())].chars().collect()),
            };
            text.splice(removed, added);
        }
        assert_survives(&String::from_iter(text));
    }
}

#[test]
fn anything_may_nest_or_repeat_without_end() {
    for (start, step) in [
        ("", "mod m {"),
        ("", "m! {"),
        ("", "impl A {"),
        ("", "fn f() {"),
        ("use ", "a::{"),
        ("#[cfg(", "not("),
        ("#[", "cfg_attr(a,"),
        ("struct A(", "("),
        ("fn f(", "A("),
        ("fn f() {", "let a = b else {"),
        ("fn f() {", "if a {"),
        ("fn f() {", "match a { b =>"),
        ("fn f() {", "a = "),
        ("fn f() {", "|a| "),
        ("fn f() {", "a.b("),
        ("fn f() {", "m!{"),
        ("fn f() {", "<"),
    ] {
        assert_survives(&format!("{start}{}", step.repeat(5_000)));
    }
}

#[test]
fn a_macro_may_define_a_function_that_calls_it_again() {
    assert_survives(
        "macro_rules! steps { () => {}; ($a:tt $($rest:tt)*) => { fn next() { steps!($($rest)*); } next(); } }
        fn run() { steps!(1 2); }",
    );
}

#[test]
fn a_name_with_two_meanings_may_be_repeated_in_a_path() {
    let path = "a::".repeat(64);
    assert_survives(&format!(
        "extern crate self as a; extern crate self as a; fn f() {{ {path}f(); }}"
    ));
}
