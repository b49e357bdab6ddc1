//! A `main` that reads stdin, and also runs an app.

use std::fs;

use crate::guard::checks::stdin;
use crate::guard::graph::CallGraph;
use crate::guard::index::PackageIndex;
use crate::guard::source::{CrateRoots, TestCode};

const ITEMS: &str = "
    use std::io::{self, BufRead, BufReader, IsTerminal, Read, stdin, stdin as input};
    use agentcli::App;
    struct Tool; struct Other;
    #[agentcli::command] impl Tool { fn run(&self, cx: &Context) { stdin().lines(); } }
    fn app() -> App { App::new::<Tool>() }
    fn embedded() -> App { let mut app = app(); app.in_process(); app }
    fn start(text: String) -> ExitCode { app().run() }
    fn finish(app: &agentcli::App) -> ExitCode { app.run() }
    fn slurp() -> String { io::read_to_string(stdin()).unwrap() }
    fn indirect() -> String { slurp() }
    fn piped() -> Option<String> { if stdin().is_terminal() { return None; } Some(slurp()) }
    fn parse<R: BufRead>(from: R) {}
    fn count(from: &mut dyn Read) {}
    fn is_person(stream: &impl IsTerminal) -> bool { stream.is_terminal() }
    fn prepare(base: &Path) -> Result<String> { Ok(slurp()) }
    fn preparer() -> impl Fn(&Path) -> Result<String> { |_| Ok(slurp()) }
    fn filter_if_asked() { if is_filter() { slurp(); std::process::exit(0); } }
    fn filter_or_decline() -> bool { if !is_filter() { return false; } slurp(); true }
    fn filter_named() -> bool { let Some(name) = name() else { return false }; slurp(); true }
    fn filter_and_exit() { slurp(); std::process::exit(0) }
    fn circle() { circle(); }";

/// How many of the program's types report a read, with this `main`.
fn errors(main: &str) -> usize {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("main.rs");
    fs::write(&file, format!("{ITEMS}\n{main}")).unwrap();
    let mut graph = CallGraph::new(PackageIndex::load(&CrateRoots::single(&file), TestCode::Skip));
    let types = graph.package.types.ids();
    types.filter(|&id| stdin::find_read_in_main(&mut graph, id).is_some()).count()
}

#[track_caller]
fn assert_errors(expected: usize, bodies: &[&str]) {
    let is_wrong = |body: &&&str| errors(&format!("fn main() {{ {body} }}")) != expected;
    let wrong: Vec<_> = bodies.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}

#[test]
fn a_read_is_known_under_its_ordinary_spellings() {
    let reads = [
        "io::stdin().read_line(&mut line)?;",
        "std::io::stdin().read_to_string(&mut text);",
        "for line in stdin().lines() {}",
        "input().lock().lines().next();",
        "let stdin = io::stdin(); let mut lock = stdin.lock(); lock.read_to_end(&mut bytes);",
        "io::read_to_string(io::stdin());",
        "io::copy(&mut stdin(), &mut file);",
        "serde_json::from_reader(stdin());",
        "csv::ReaderBuilder::new().from_reader(stdin().lock());",
        "BufReader::new(stdin()).lines();",
        "stdin().take(9).bytes();",
        "tokio::io::stdin().read_to_string(&mut text).await?;",
        "let mut from: Box<dyn Read> = if a { Box::new(file) } else { Box::new(stdin()) }; from.read(b);",
        "if !stdin().is_terminal() { stdin().read_line(&mut line); }",
        "path.map_or_else(|| io::read_to_string(stdin()), fs::read_to_string);",
        "std::thread::spawn(|| stdin().lines().count());",
        "parse(stdin().lock());",
        "count(&mut stdin());",
    ];
    let bodies = reads.map(|read| format!("{read} App::new::<Tool>().run()"));
    assert_errors(1, &bodies.each_ref().map(String::as_str));
}

#[test]
fn main_may_be_async_or_imported() {
    let body = "{ tokio::io::stdin().read_to_end(bytes).await; crate::app().run() }";
    assert_eq!(errors(&format!("#[tokio::main] async fn main() {body}")), 1);
    assert_eq!(errors(&format!("mod cli {{ pub fn start() {body} }} use cli::start as main;")), 1);
}

#[test]
fn a_helper_may_build_or_run_the_app() {
    let bodies = [
        "stdin().lines(); app().enable_cwd_flag().run()",
        "let mut app = app(); stdin().lines(); App::run(&app)",
        "stdin().lines(); finish(&app())",
        "start(io::read_to_string(stdin())?)",
        "app().run(); stdin().read_line(&mut line);",
    ];
    assert_errors(1, &bodies);
}

#[test]
fn a_helper_counts_if_it_surely_reads_before_the_app_runs() {
    let bodies = [
        "slurp(); app().run()",
        "circle(); indirect(); app().run()",
        "start(slurp())",
        "let text = piped(); app().run()",
        "let text = if stdin().is_terminal() { None } else { Some(slurp()) }; app().run()",
        "let Ok(name) = name() else { return }; slurp(); app().run()",
    ];
    assert_errors(1, &bodies);
}

#[test]
fn a_helper_may_read_where_the_app_might_not_run() {
    let bodies = [
        "if is_filter() { slurp(); return; } app().run()",
        "match mode() { Filter => slurp(), _ => app().run() }",
        "if is_agent() { return app().run(); } slurp();",
        "if !stdin().is_terminal() { slurp() } else { app().run() }",
        "if !stdin().is_terminal() { slurp(); return; } app().run()",
        "if !stdin().is_terminal() { filter_and_exit(); } app().run()",
        "filter_if_asked(); app().run()",
        "if filter_or_decline() { return; } app().run()",
        "if filter_named() { return; } app().run()",
    ];
    assert_errors(0, &bodies);
}

#[test]
fn setup_and_commands_may_read() {
    let bodies = [
        "app().run()",
        "app().setup(|_| Ok(io::read_to_string(stdin())?)).run()",
        "app().setup(|_| path.unwrap_or_else(|| stdin().lines())).run()",
        "app().setup(|_| Ok(slurp())).run()",
        "app().setup(prepare).run()",
        "app().setup(preparer()).run()",
        "let prepare = |_| stdin().lines(); app().setup(prepare).run()",
        "let stream = stdin(); app().setup(move |_| stream.read_line(line)).run()",
    ];
    assert_errors(0, &bodies);
}

#[test]
fn asking_about_stdin_or_passing_it_on_is_no_read() {
    let bodies = [
        "stdin().is_terminal(); app().run()",
        "let stream = stdin(); stream.lock().is_terminal(); app().run()",
        "is_person(&stdin()); rustix::termios::isatty(stdin()); app().run()",
        "libc::isatty(stdin().as_raw_fd()); app().run()",
        "child.stdin.take().unwrap().lines(); file.read_line(line); app().run()",
    ];
    assert_errors(0, &bodies);
}

#[test]
fn a_program_without_a_worker_may_read() {
    let bodies = [
        "stdin().lines(); App::new::<Tool>().in_process().run()",
        "let mut app = app(); App::in_process(&mut app); slurp(); app.run()",
        "stdin().lines(); embedded().run()",
        "for line in stdin().lines() { app().call(line); } server.run()",
        "agentcli::adopt(Tool::command).intercept(); stdin().lines(); Tool::parse().run()",
    ];
    assert_errors(0, &bodies);
}

#[test]
fn several_reads_and_several_apps_are_one_error() {
    let body =
        "slurp(); stdin().lines(); if old { App::new::<Other>().run() } else { app().run() }";
    assert_errors(1, &[body]);
}
