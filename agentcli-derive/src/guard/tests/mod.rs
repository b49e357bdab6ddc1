//! The guard's verdicts on source files, without the compiler. Messages are in `ui-tests`.

mod dependencies;
mod macros;
mod mangled;
mod modules;
mod names;
mod reach;
mod reads;
mod robustness;
mod stdin;

use std::fs;
use std::path::Path;

use super::checks::hazards::options::GuardOptions;
use super::checks::hazards::search::{self, Violation};
use super::graph::cache;
use super::hazard::Hazard;
use super::source::{CrateRoots, ImplText, Library, SourceLocation};

/// The violations of `impl Cmd`, which must be the last line of `main.rs` in `directory`. A
/// `lib.rs` there is the package's library, called `library`.
fn check_in(directory: &Path, args: &str) -> Vec<Violation> {
    let file = directory.join("main.rs").canonicalize().unwrap();
    let text = fs::read_to_string(&file).unwrap();
    let item = syn::parse_str(text.lines().last().unwrap()).unwrap();
    let options = GuardOptions::parse(args.parse().unwrap()).unwrap();
    let mut roots = CrateRoots::single(&file);
    let root = file.with_file_name("lib.rs");
    if root.exists() {
        roots.library = Some(Library { name: "library".to_owned(), root });
    }
    let location = SourceLocation { file, line: text.lines().count(), column: 1 };
    cache::with_crate_at([roots], &location, |_, graph, scope| {
        search::find_violations(graph, &ImplText::new(&item).code, scope, &options)
    })
    .expect("the impl is in the crate")
}

/// Writes a `main.rs` with `items`, and then a command that has `body` as its `run`.
fn write_main(directory: &Path, items: &str, body: &str) {
    let body = body.replace('\n', " ");
    let command = format!("#[command] impl Cmd {{ fn run(&self, cx: &Context) {{ {body} }} }}");
    fs::write(directory.join("main.rs"), format!("{items}\n{command}")).unwrap();
}

/// The violations of a command that has `body` as its `run`, and stands beside `items`.
fn check(args: &str, items: &str, body: &str) -> Vec<Violation> {
    let directory = tempfile::tempdir().unwrap();
    write_main(directory.path(), items, body);
    check_in(directory.path(), args)
}

/// Asserts that each body, as the `run` of a command beside `items`, has just these hazards.
#[track_caller]
fn assert_each(args: &str, items: &str, expected: &[Hazard], bodies: &[&str]) {
    let verdicts = bodies.iter().map(|body| {
        let violations = check(args, items, body);
        let hazards: Vec<_> = violations.iter().map(|found| found.hazard).collect();
        (body, hazards)
    });
    let wrong: Vec<_> = verdicts.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[track_caller]
fn assert_refused(items: &str, bodies: &[&str]) {
    assert_each("", items, &[Hazard::ChangeDirectory], bodies);
}

#[track_caller]
fn assert_accepted(items: &str, bodies: &[&str]) {
    assert_each("strict", items, &[], bodies);
}
