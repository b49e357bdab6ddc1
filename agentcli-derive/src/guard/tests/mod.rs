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

use std::{fs, path::Path};

use super::{
    checks::hazards::options::Options,
    checks::hazards::search::{self, Violation},
    graph::cache,
    hazard::Hazard,
    index::{Library, Roots},
    source::impl_text::{Input, Location},
};

/// The violations of `impl Cmd`, which must be the last line of `main.rs` in `directory`. A `lib.rs`
/// there is the package's library, called `library`.
fn check_in(directory: &Path, args: &str) -> Vec<Violation> {
    let file = directory.join("main.rs").canonicalize().unwrap();
    let text = fs::read_to_string(&file).unwrap();
    let item = syn::parse_str(text.lines().last().unwrap()).unwrap();
    let options = Options::parse(args.parse().unwrap()).unwrap();
    let mut roots = Roots::of_file(&file);
    let root = file.with_file_name("lib.rs");
    if root.exists() {
        roots.library = Some(Library { name: "library".to_owned(), root });
    }
    let (line, column) = (text.lines().count(), 1);
    cache::with_crate([roots], &Location { file, line, column }, |_, graph, scope| {
        search::violations(graph, &Input::new(&item).code, scope, &options)
    })
    .expect("the impl is in the crate")
}

fn write_main(directory: &Path, items: &str, body: &str) {
    let body = body.replace('\n', " ");
    let command = format!("#[command] impl Cmd {{ fn run(&self, cx: &Context) {{ {body} }} }}");
    fs::write(directory.join("main.rs"), format!("{items}\n{command}")).unwrap();
}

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
