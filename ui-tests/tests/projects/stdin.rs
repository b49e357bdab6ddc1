//! A `main` that reads stdin, in real cargo projects, which are checked and never run.

use crate::{guard::command, project::Project};

const READ: &str = "std::io::stdin().lines().count();";

/// A binary whose `main` is `body`, which starts on line 2.
fn main(body: &str) -> String {
    format!("fn main() -> std::process::ExitCode {{\n{body}\n}}\n")
}

#[test]
fn each_fix_that_the_error_names_works() {
    let project = Project::new(&[]);
    let verdict = |in_main: &str, in_command: &str| {
        project.write("src/main.rs", &(main(in_main) + &command("", in_command)));
        project.check()
    };
    let app = "agentcli::App::new::<Tool>()";
    verdict(&format!("{READ} {app}.run()"), "").has_one_error(&["src/main.rs:2", "`App::setup`"]);
    verdict(&format!("{app}.setup(|_| {{ {READ} Ok(()) }}).run()"), "").is_clean();
    verdict(&format!("{app}.run()"), READ).is_clean();
    verdict(&format!("{READ} {app}.in_process().run()"), "").is_clean();
}

#[test]
fn editing_only_main_changes_the_verdict_on_the_librarys_app() {
    let app = "pub fn app() -> agentcli::App { agentcli::App::new::<Tool>() }";
    let project = Project::new(&[("src/lib.rs", &(command("", "") + app))]);
    let verdict = |body: &str| {
        project.write("src/main.rs", &main(&format!("{body} my_tool::app().run()")));
        project.check()
    };
    verdict("").is_clean();
    verdict(READ).has_one_error(&["`main` reads stdin at src/main.rs:2"]);
    verdict("").is_clean();
}

#[test]
fn a_binary_that_runs_no_app_may_read_beside_one_that_does() {
    let start = "pub fn start() -> std::process::ExitCode { agentcli::App::new::<Tool>().run() }";
    let project = Project::new(&[
        ("src/lib.rs", &(command("", "") + start)),
        ("src/bin/tool.rs", &main("my_tool::start()")),
        ("src/bin/filter.rs", &main(&format!("{READ} 0.into()"))),
    ]);
    project.check().is_clean();
    project.write("src/bin/tool.rs", &main(&format!("{READ} my_tool::start()")));
    project.check().has_one_error(&["src/bin/tool.rs:2"]);
}
