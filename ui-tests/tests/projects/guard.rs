//! The guard in real cargo projects: what one file under trybuild cannot show.

use crate::project::{Project, lacks_clippy, manifest};

pub(crate) const CLEAN: &str = "pub fn enter() {}\n";
pub(crate) const DIRTY: &str =
    "pub fn enter() {\n    std::env::set_current_dir(\"/\").unwrap();\n}\n";
const GUARANTEES: &str = include_str!("../../../docs/guarantees.md");

/// A command called `Tool` whose `run` is `body`.
pub(crate) fn command(attribute: &str, body: &str) -> String {
    format!(
        "#[derive(clap::Parser, agentcli::AgentCommand)]
pub struct Tool {{}}

#[agentcli::command{attribute}]
impl Tool {{
    fn run(&self, _cx: &agentcli::Context) -> agentcli::Result<()> {{
        {body}
        Ok(())
    }}
}}
"
    )
}

/// A binary with `items` and that command.
fn program(items: &str, body: &str) -> String {
    let main = "fn main() -> std::process::ExitCode { agentcli::App::new::<Tool>().run() }";
    format!("{items}\n{}\n{main}\n", command("", body))
}

#[test]
fn the_chain_crosses_files_in_both_module_layouts() {
    Project::new(&[
        ("src/main.rs", &program("mod a;", "a::start();")),
        ("src/a.rs", "mod b;\n\npub fn start() { b::next(); }"),
        (
            "src/a/b/mod.rs",
            "mod inline { pub mod r#type; }\npub fn next() { inline::r#type::enter(); }",
        ),
        ("src/a/b/inline/type.rs", DIRTY),
    ])
    .check()
    .has_one_error(&[
        "--> src/main.rs:8:12",
        "src/a.rs:3: `start` uses `next`",
        "src/a/b/mod.rs:2: `next` uses `enter`",
        "src/a/b/inline/type.rs:2: `enter` uses `std::env::set_current_dir`",
    ]);
}

#[test]
fn a_command_in_a_submodule_sees_its_own_imports() {
    let main = "mod commands; mod clean; mod dirty;
        fn main() { dirty::enter(); clean::enter(); agentcli::App::new::<commands::tool::Tool>(); }";
    let tool = |module| format!("use crate::{module}::enter;\n{}", command("", "enter();"));
    let project = Project::new(&[
        ("src/main.rs", main),
        ("src/commands/mod.rs", "pub mod tool;"),
        ("src/commands/tool.rs", &tool("clean")),
        ("src/clean.rs", CLEAN),
        ("src/dirty.rs", DIRTY),
    ]);
    project.check().is_clean();
    project.write("src/commands/tool.rs", &tool("dirty"));
    project.check().has_one_error(&["src/dirty.rs:2"]);
}

#[test]
fn path_attributes_and_includes_are_followed() {
    let items = "#[cfg_attr(all(), path = \"../common/os.rs\")] mod platform;";
    Project::new(&[
        ("src/main.rs", &program(items, "platform::inner::enter();")),
        ("common/os.rs", "pub mod inner;"),
        ("common/inner.rs", "include!(\"parts/enter.rs\");"),
        ("common/parts/enter.rs", DIRTY),
    ])
    .check()
    .has_one_error(&["common/parts/enter.rs:2"]);
}

#[test]
fn a_macro_is_followed_from_another_file() {
    let macros = "macro_rules! enter {\n    () => { std::env::set_current_dir(\"/\")? };\n}";
    Project::new(&[
        ("src/main.rs", &program("#[macro_use] mod macros;", "enter!();")),
        ("src/macros.rs", macros),
    ])
    .check()
    .has_one_error(&["src/macros.rs:2: `enter!` uses"]);
}

#[test]
fn a_macro_of_the_library_leads_into_the_library() {
    let exported = "#[macro_export] macro_rules! start { () => { $crate::enter() }; }";
    Project::new(&[
        ("src/main.rs", &program("", "my_tool::start!();")),
        ("src/lib.rs", &format!("{DIRTY}{exported}")),
    ])
    .check()
    .has_one_error(&["src/lib.rs:2"]);
}

#[test]
fn so_does_a_path_that_its_macros_put_together() {
    let library = "pub mod places;
        #[macro_export] macro_rules! start { ($module:ident) => { $crate::go!($module, enter) }; }
        #[macro_export] macro_rules! go { ($module:ident, $f:ident) => { $crate::places::$module::$f() }; }";
    let project = Project::new(&[
        ("src/main.rs", &program("", "my_tool::start!(clean);")),
        ("src/lib.rs", library),
        ("src/places.rs", "pub mod clean; pub mod dirty;"),
        ("src/places/clean.rs", CLEAN),
        ("src/places/dirty.rs", DIRTY),
    ]);
    project.check().is_clean();
    project.write("src/main.rs", &program("", "my_tool::start!(dirty);"));
    project.check().has_one_error(&["--> src/main.rs:8:18", "src/places/dirty.rs:2"]);
}

#[test]
fn modules_that_a_macro_declares_are_read() {
    let main = "macro_rules! modules { ($($name:ident),*) => { $(pub mod $name;)* } }
        modules!(helper, tool);
        fn main() { agentcli::App::new::<tool::Tool>(); }";
    let tool = command("", "crate::helper::enter();");
    Project::new(&[("src/main.rs", main), ("src/tool.rs", &tool), ("src/helper.rs", DIRTY)])
        .check()
        .has_one_error(&["src/helper.rs:2"]);
}

#[test]
fn editing_only_a_helper_changes_the_verdict() {
    let main = program("mod helper;", "helper::enter();");
    let project = Project::new(&[("src/main.rs", &main), ("src/helper.rs", CLEAN)]);
    project.check().is_clean();
    project.write("src/helper.rs", DIRTY);
    project.check().has_one_error(&["src/helper.rs:2"]);
    project.write("src/helper.rs", CLEAN);
    project.check().is_clean();
}

#[test]
fn editing_only_a_helper_of_the_library_changes_the_verdict() {
    let project = Project::new(&[
        ("src/main.rs", &program("use my_tool::enter;", "enter();")),
        ("src/lib.rs", "mod helper;\npub use crate::helper::*;"),
        ("src/helper.rs", CLEAN),
    ]);
    project.check().is_clean();
    project.write("src/helper.rs", DIRTY);
    project.check().has_one_error(&["src/helper.rs:2"]);
    project.write("src/helper.rs", CLEAN);
    project.check().is_clean();
}

#[test]
fn a_command_in_the_library_is_checked() {
    let library = format!("mod helper;\n{}", command("", "helper::enter();"));
    Project::new(&[("src/lib.rs", &library), ("src/helper.rs", DIRTY)])
        .check()
        .has_one_error(&["src/helper.rs:2"]);
}

#[test]
fn targets_may_have_any_name_and_place() {
    let targets = "[lib]\nname = \"engine\" # not my_tool\npath = 'core/engine.rs'\n\n\
                   [[bin]]\nname = 'tool'\npath = 'cli/start.rs'\n\n[workspace]";
    let main = "mod tool; use engine::enter; fn main() { agentcli::App::new::<tool::Tool>(); }";
    Project::new(&[
        ("Cargo.toml", &manifest(targets)),
        ("cli/start.rs", main),
        ("cli/tool.rs", &command("", "super::enter();")),
        ("core/engine.rs", DIRTY),
    ])
    .check()
    .has_one_error(&["core/engine.rs:2"]);
}

#[test]
fn the_library_is_found_under_any_spelling_of_its_table() {
    let project =
        Project::new(&[("src/main.rs", &program("", "engine::enter();")), ("x.rs", DIRTY)]);
    for library in [
        "lib.path = 'x.rs'\nlib . name = 'engine'",
        "lib = { name = 'engine', path = 'x.rs' }",
        "[ lib ]\npath = 'x.rs'\nname = 'engine'",
        "['lib']\n\"path\" = \"\\u0078.rs\"\nname = '''engine'''",
        "[workspace.metadata]\ntext = '''\n[lib]\n'''\n[lib]\npath = 'x.rs'\nname = 'engine'",
    ] {
        project.write("Cargo.toml", &format!("{library}\n{}", manifest("[workspace]")));
        project.check().has_one_error(&["x.rs:2"]);
    }
}

#[test]
fn a_binary_that_the_command_line_does_not_show_is_found_in_the_manifest() {
    let main = "mod tool; mod helper; fn main() { agentcli::App::new::<tool::Tool>(); }";
    let binaries = "bin = [{ name = 'tool', path = 'cli/start' }]";
    Project::new(&[
        ("Cargo.toml", &format!("{binaries}\n{}", manifest("[workspace]"))),
        ("cli/start", main),
        ("cli/tool.rs", &command("", "crate::helper::enter();")),
        ("cli/helper.rs", DIRTY),
    ])
    .check()
    .has_one_error(&["cli/helper.rs:2"]);
}

#[test]
fn each_binary_is_judged_by_its_own_modules() {
    let main = "#[path = \"../../tool.rs\"] mod tool; mod helper;
        fn main() { agentcli::App::new::<tool::Tool>(); }";
    let project = Project::new(&[
        ("src/tool.rs", &command("", "crate::helper::enter();")),
        ("src/bin/clean/main.rs", main),
        ("src/bin/clean/helper.rs", CLEAN),
        ("src/bin/dirty/main.rs", main),
        ("src/bin/dirty/helper.rs", DIRTY),
    ]);
    project.cargo("check", &["--bin", "clean"]).is_clean();
    let dirty = project.cargo("check", &["--bin", "dirty"]);
    dirty.has_one_error(&["src/bin/dirty/helper.rs:2"]);
}

#[test]
fn a_workspace_member_is_named_from_the_workspace() {
    Project::new(&[
        ("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']"),
        ("crates/tool/Cargo.toml", &manifest("")),
        ("crates/tool/src/bin/tool.rs", &program("", "my_tool::enter();")),
        ("crates/tool/src/lib.rs", DIRTY),
    ])
    .check()
    .has_one_error(&[" crates/tool/src/lib.rs:2"]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    Project::new(&[
        ("src/main.rs", &windows(&program("mod helper; // é", "helper::enter();"))),
        ("src/helper.rs", &windows(DIRTY)),
    ])
    .check()
    .has_one_error(&["src/helper.rs:2"]);
}

#[test]
fn test_code_may_change_directory_but_a_command_in_it_may_not() {
    let main = program("#[cfg(test)] mod tests;", "");
    let test = format!("{DIRTY}#[test] fn moves() {{ enter(); }}");
    let project = Project::new(&[("src/main.rs", &main), ("src/tests.rs", &test)]);
    project.cargo("check", &["--tests"]).is_clean();
    project.write("src/tests.rs", &format!("{test}\n{}", command("", "enter();")));
    project.cargo("check", &["--tests"]).has_one_error(&["src/tests.rs:2"]);
}

#[test]
fn a_syntax_error_in_a_helper_is_left_to_the_compiler() {
    let main = program("mod helper;", "helper::enter();");
    Project::new(&[("src/main.rs", &main), ("src/helper.rs", "pub fn enter() { \"half")])
        .check()
        .has_one_error(&["unterminated double quote string"]);
}

const READS: &str = r#"std::env::current_dir()?;
        std::path::absolute("a")?;
        std::fs::read("b")?;
        let _ = std::path::Path::new(".").exists();
        std::process::Command::new("c").status()?;
        if std::env::args().count() > 9 { std::process::exit(1); }"#;

#[test]
fn reads_are_warnings_that_name_the_replacement() {
    let replacements = ["cx.cwd()", "cx.resolve(path)", "cx.command(program)", "agentcli::Error"];
    let verdict = Project::new(&[("src/main.rs", &program("", READS))]).check();
    verdict.has_warnings(6, &replacements);
}

#[test]
fn a_librarys_result_is_judged_by_how_its_binaries_use_it() {
    let library = |returned: &str, value: &str| {
        let tool = command("", "").replace("Result<()>", &format!("Result<{returned}>"));
        let group = "#[derive(clap::Parser, agentcli::AgentCommand)]
            pub enum Old { #[agent(raw)] Tool(Tool) }";
        format!("{group}\n{}", tool.replace("Ok(())", &format!("Ok({value})")))
    };
    let main = |root: &str| format!("fn main() {{ agentcli::App::new::<my_tool::{root}>(); }}");
    let project = Project::new(&[]);
    let verdict = |library: &str, root| {
        project.write("src/main.rs", &main(root));
        project.write("src/lib.rs", library);
        project.check()
    };
    let exits = library("std::process::ExitCode", "1.into()");
    verdict(&exits, "Tool").has_one_error(&["is not raw"]);
    verdict(&exits, "Old").is_clean();
    let counts = library("u8", "1");
    verdict(&counts, "Old").has_one_error(&["is raw"]);
    verdict(&counts, "Tool").is_clean();
}

#[test]
fn a_hook_may_stand_before_its_type() {
    let main = "use agentcli::{Context, Result};
        #[agentcli::command]
        impl Tool {
            fn before(&self, _: &Context) -> Result<()> { Ok(()) }
            fn run(&self, _: &Context) -> Result<()> { Ok(()) }
        }
        #[derive(clap::Parser, agentcli::AgentCommand)]
        struct Tool {}
        fn main() { agentcli::App::new::<Tool>(); }";
    Project::new(&[("src/main.rs", main)]).check().is_clean();
}

#[test]
fn a_librarys_public_method_may_be_for_other_crates() {
    let library = |visibility: &str| {
        let method = "fn render(&self, text: &str) -> String { text.into() }";
        format!("{}impl Tool {{ {visibility} {method} }}", command("", ""))
    };
    let project = Project::new(&[("src/lib.rs", &library("pub"))]);
    project.check().is_clean();
    project.write("src/lib.rs", &library("pub(crate)"));
    project.check().has_one_error(&["`Tool::render` at src/lib.rs:11"]);
}

#[test]
fn generated_code_is_clean_under_the_strictest_lints() {
    if lacks_clippy() {
        return;
    }
    let lints = "#![forbid(unsafe_code)]\n#![deny(warnings, clippy::pedantic, unused)]\n\
                 #![allow(deprecated)]";
    let project = Project::new(&[("src/main.rs", &program(lints, READS))]);
    project.cargo("clippy", &[]).is_clean();
    project.write("src/main.rs", &program(lints, ""));
    project.cargo("clippy", &[]).is_clean();
}

#[test]
fn the_documented_clippy_configuration_covers_code_outside_commands() {
    if lacks_clippy() {
        return;
    }
    let (_, snippet) = GUARANTEES.split_once("```toml").unwrap();
    let (snippet, _) = snippet.split_once("```").unwrap();
    let main = r#"fn main() {
        let _ = std::env::set_current_dir("/");
        let _ = std::env::current_dir();
        let _ = std::path::absolute("a");
        let _ = std::process::Command::new("b");
        unsafe { libc::chdir(c"/".as_ptr()); libc::fchdir(0); }
        std::process::exit(1);
    }"#;
    let project = Project::new(&[("clippy.toml", snippet), ("src/main.rs", main)]);
    project.cargo("clippy", &[]).has_warnings(7, &["disallowed method `libc::fchdir`"]);
    project.write("src/main.rs", &program("", ""));
    project.cargo("clippy", &[]).is_clean();
}

#[test]
fn the_documented_couplings_are_the_tested_ones() {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let coupled = squeeze(include_str!("../../fail/guard_factory_couplings.rs"));
    let decoupled = squeeze(include_str!("../../pass/guard_factory_decoupled.rs"));
    let (_, table) = include_str!("../../../examples/factory/README.md")
        .split_once("twelve as mistakes")
        .unwrap();
    let lines = table.lines().skip_while(|line| !line.starts_with('|'));
    let rows = lines.take_while(|line| line.starts_with('|')).skip(2);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('|').collect()).collect();
    assert_eq!(rows.len(), 12);
    for cells in rows {
        for (cell, file) in [(cells[3], &coupled), (cells[5], &decoupled)] {
            for code in cell.split('`').skip(1).step_by(2) {
                assert!(file.contains(&squeeze(code)), "{code}");
            }
        }
    }
}
