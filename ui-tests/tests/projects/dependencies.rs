//! The guard in real workspaces, where a command's helpers are in path dependencies.

use std::panic::Location;

use crate::{
    guard::{CLEAN, DIRTY, command},
    project::{Project, manifest, repository},
};

const WORKSPACE: &str =
    "[workspace]\nresolver = '3'\nmembers = ['tool']\ndefault-members = ['tool']\n";
const ENGINE: &str = "[dependencies.engine]\npath = '../engine'";
const DEEP: &str = "[dependencies.deep]\npath = '../deep'";

/// A library's manifest. Its version is its line, for the reason that [`manifest`] gives.
#[track_caller]
fn library(name: &str, extra: &str) -> String {
    let version = format!("0.0.{}", Location::caller().line());
    format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2024'\n\n{extra}\n")
}

/// A workspace of `tool`, with these dependencies, and of `engine`, with this source.
#[track_caller]
fn workspace(dependencies: &str, engine: &str) -> Project {
    Project::new(&[
        ("Cargo.toml", WORKSPACE),
        ("tool/Cargo.toml", &manifest(dependencies)),
        ("engine/Cargo.toml", &library("engine", "")),
        ("engine/src/lib.rs", engine),
    ])
}

impl Project {
    /// Writes the tool. The first line of `body` is line 8.
    fn with_tool(&self, attribute: &str, items: &str, body: &str) -> &Self {
        let main = "fn main() { agentcli::App::new::<Tool>(); }";
        self.write("tool/src/main.rs", &format!("{items}\n{}\n{main}", command(attribute, body)));
        self
    }

    fn running(&self, body: &str) -> &Self {
        self.with_tool("", "", body)
    }

    /// Gives `engine` a dependency, `deep`, with this source.
    #[track_caller]
    fn add_deep(&self, source: &str) {
        self.write("engine/Cargo.toml", &library("engine", DEEP));
        self.write("deep/Cargo.toml", &library("deep", ""));
        self.write("deep/src/lib.rs", source);
    }
}

#[test]
fn a_change_of_directory_is_an_error_under_any_option() {
    let project = workspace(ENGINE, "pub fn start() { deep::enter(); }");
    project.add_deep(DIRTY);
    let chain = [
        "--> tool/src/main.rs:8:17",
        " engine/src/lib.rs:1: `start` uses `enter`",
        " deep/src/lib.rs:2: `enter` uses `std::env::set_current_dir`",
    ];
    let verdict = |attribute| project.with_tool(attribute, "", "engine::start();").check();
    verdict("").has_one_error(&chain);
    verdict("(strict)").has_one_error(&chain);
    verdict("(workspace)").has_one_error(&chain);
}

#[test]
fn reads_in_a_dependency_count_only_under_strict_and_workspace() {
    let engine = "pub fn start() { let _ = std::env::current_dir(); }";
    let project = workspace(ENGINE, engine);
    let verdict = |attribute| project.with_tool(attribute, "", "engine::start();").check();
    verdict("").is_clean();
    verdict("(workspace)").is_clean();
    verdict("(strict)").is_clean();
    verdict("(strict, workspace)").has_one_error(&["`start` uses `std::env::current_dir`"]);
    verdict("(strict, workspace, allow(current_dir))").is_clean();

    // With a banned name the dependency is read, and its reads must still not count.
    project.write("engine/src/lib.rs", &format!("{engine}\n{DIRTY}"));
    verdict("(strict)").is_clean();
}

#[test]
fn a_change_of_directory_is_an_error_under_a_dependencys_name_for_it() {
    let project = workspace(ENGINE, "pub use std::env::set_current_dir as go;");
    let verdict = project.running("engine::go(\"/\")?;").check();
    verdict.has_one_error(&["`std::env::set_current_dir` changes"]);
}

#[test]
fn a_dependencys_wrapper_does_not_hide_the_packages_own_type() {
    let engine = "pub struct Slot<T>(pub T);
        impl<T> Slot<T> { pub fn get(&self) -> &T { &self.0 } }
        pub fn load<T>() -> T { unimplemented!() }";
    let project = workspace(ENGINE, engine);
    let items =
        "struct Own; impl Own { fn go(&self) { std::env::set_current_dir(\"/\").unwrap(); } }";
    let body = "let slot: engine::Slot<Own> = engine::load(); slot.get().go();";
    project.with_tool("", items, body).check().has_one_error(&["`Own::go` uses"]);
}

#[test]
fn the_packages_own_mistake_stays_one_error() {
    let engine = format!("{DIRTY}pub trait Step {{ fn go(&self); }} pub fn run(_: impl Step) {{}}");
    let project = workspace(ENGINE, &engine);
    let items = "struct Own; impl engine::Step for Own { \
                 fn go(&self) { std::env::set_current_dir(\"/\").unwrap(); } }";
    for body in ["engine::run(Own);", "engine::Step::go(&Own);"] {
        let verdict = project.with_tool("", items, body).check();
        verdict.has_one_error(&["`Own::go` uses"]);
        verdict.has_no_warning();
    }
}

#[test]
fn an_edit_at_any_depth_changes_the_next_verdict() {
    let project = workspace(ENGINE, "pub use deep::*;");
    project.add_deep("mod helper; pub use helper::enter;");
    project.write("deep/src/helper.rs", CLEAN);
    project.running("engine::enter();").check().is_clean();
    project.write("deep/src/helper.rs", DIRTY);
    project.check().has_one_error(&[" deep/src/helper.rs:2"]);
    project.write("deep/src/helper.rs", CLEAN);
    project.check().is_clean();
}

#[test]
fn an_edit_to_a_manifest_changes_the_next_verdict() {
    let project = workspace(ENGINE, "pub use deep::enter;");
    project.write("engine/Cargo.toml", &library("engine", "[dependencies]\ndeep.workspace = true"));
    project.write("clean/Cargo.toml", &library("clean", ""));
    project.write("clean/src/lib.rs", CLEAN);
    project.write("dirty/src/lib.rs", DIRTY);
    project.write("dirty/src/other.rs", CLEAN);
    let choose = |name: &str, root: &str| {
        let deep = format!("deep = {{ package = '{name}', path = '{name}' }}");
        project.write("Cargo.toml", &format!("{WORKSPACE}[workspace.dependencies]\n{deep}"));
        project.write("dirty/Cargo.toml", &library("dirty", &format!("[lib]\npath = '{root}'")));
        project.check()
    };
    project.running("engine::enter();");
    choose("clean", "src/lib.rs").is_clean();
    choose("dirty", "src/lib.rs").has_one_error(&[" dirty/src/lib.rs:2"]);
    choose("dirty", "src/other.rs").is_clean();
}

#[test]
fn a_crate_goes_by_the_name_that_cargo_gives_it() {
    let project = workspace("", DIRTY);
    let custom = "[lib]\nname = 'motor'";
    for (lib, dependency, name) in [
        ("", "[dependencies.my-engine]", "my_engine"),
        (custom, "[dependencies.my-engine]", "motor"),
        (custom, "[dependencies.re-named]\npackage = 'my-engine'", "re_named"),
        ("", "[target.'cfg(not(target_env = \"a.b\"))'.dependencies.my-engine]", "my_engine"),
        (
            "",
            "[features]\ndefault = ['my-engine']\n[dependencies.my-engine]\noptional = true",
            "my_engine",
        ),
    ] {
        let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let dependency = format!("{dependency}\npath = '../engine'");
        project.write("tool/Cargo.toml", &windows(manifest(&dependency)));
        project.write("engine/Cargo.toml", &windows(library("my-engine", lib)));
        let verdict = project.running(&format!("{name}::enter();")).check();
        verdict.has_one_error(&[" engine/src/lib.rs:2"]);
    }
}

#[test]
fn each_crate_has_its_own_names_for_its_dependencies() {
    let clean = "[dependencies.deep]\npackage = 'clean'\npath = '../clean'";
    let project = workspace(&format!("{ENGINE}\n{clean}"), "pub fn start() { deep::enter(); }");
    project.add_deep(DIRTY);
    project.write("clean/Cargo.toml", &library("clean", ""));
    project.write("clean/src/lib.rs", CLEAN);
    project.running("deep::enter();").check().is_clean();
    project.running("engine::start();").check().has_one_error(&[" deep/src"]);
}

#[test]
fn a_patch_with_a_path_is_followed() {
    let project = workspace("[dependencies.engine]\nversion = '*'", DIRTY);
    project.write("Cargo.toml", &format!("{WORKSPACE}[patch.crates-io]\nengine.path = 'engine'"));
    project.running("engine::enter();").check().has_one_error(&[" engine/src/lib.rs:2"]);
}

#[test]
fn re_exports_of_every_kind_are_followed() {
    let engine = "pub extern crate deep as inner;
        pub use deep::{self as module, enter as renamed};
        pub mod prelude { pub use deep::*; }";
    let project = workspace(ENGINE, engine);
    project.add_deep(DIRTY);
    for (items, body) in [
        ("", "engine::inner::enter();"),
        ("", "::engine::module::enter();"),
        ("extern crate engine as motor;", "motor::renamed();"),
        ("use engine::prelude::*;", "enter();"),
    ] {
        project.with_tool("", items, body).check().has_one_error(&[" deep/src/lib.rs:2"]);
    }
}

#[test]
fn a_crate_with_no_banned_name_may_still_re_export_one() {
    let project =
        workspace(ENGINE, "pub fn start() { deep::env::set_current_dir(\"/\").unwrap(); }");
    project.add_deep("pub use std::env;");
    project.running("engine::start();").check().has_one_error(&[" engine/src/lib.rs:1"]);
    let own = project.running("engine::env::set_current_dir(\"/\")?;");
    own.write("engine/src/lib.rs", "pub use deep::env;");
    own.check().has_one_error(&["`std::env::set_current_dir` changes"]);
}

#[test]
fn methods_traits_and_drops_of_a_librarys_types_are_followed() {
    let engine = "pub struct Repo; pub struct Visit; pub struct Calm;
        pub trait Step { fn step(&self) {} }
        impl Repo { pub fn open() -> Self { Self } pub fn go(&self) { deep::enter(); } }
        impl Calm { pub fn go(&self) {} }
        impl Step for Repo { fn step(&self) { deep::enter(); } }
        impl Step for Calm {}
        impl Drop for Visit { fn drop(&mut self) { deep::enter(); } }
        pub fn drive(step: &dyn Step) { step.step(); }";
    let project = workspace(ENGINE, engine);
    project.add_deep(DIRTY);
    let calm = "engine::Repo::open(); engine::Calm.go();";
    project.running(calm).check().is_clean();
    project.running("engine::drive(&engine::Calm);").check().is_clean();
    for (body, link) in [
        ("engine::Repo::open().go();", "`Repo::go` uses"),
        ("engine::drive(&engine::Repo);", "`Repo::step` uses"),
        ("let _visit = engine::Visit;", "`Visit::drop` uses"),
    ] {
        project.running(body).check().has_one_error(&[link]);
    }
}

#[test]
fn a_trait_and_its_caller_may_be_in_crates_with_no_banned_name() {
    let runner = "[dependencies.runner]\npath = '../runner'";
    let engine = "pub struct Repo;
        impl deep::Step for Repo { fn step(&self) { std::env::set_current_dir(\"/\").unwrap(); } }";
    let project = workspace(&format!("{ENGINE}\n{DEEP}\n{runner}"), engine);
    project.add_deep("pub trait Step { fn step(&self); } pub fn drive(s: &dyn Step) { s.step(); }");
    project.write("runner/Cargo.toml", &library("runner", DEEP));
    project.write("runner/src/lib.rs", "pub fn drive(step: impl deep::Step) { step.step(); }");
    for body in ["deep::drive(&engine::Repo);", "runner::drive(engine::Repo);"] {
        project.running(body).check().has_one_error(&["`Repo::step` uses"]);
    }
}

#[test]
fn an_exported_macro_leads_into_its_own_crate() {
    let engine = "pub use deep::*;
        #[macro_export] macro_rules! start { () => { $crate::go!() }; }
        #[macro_export] macro_rules! call { ($name:ident) => { $crate::$name() }; }
        #[allow(unused_macros)] macro_rules! println { () => { deep::enter() }; }";
    let project = workspace(ENGINE, engine);
    project.add_deep(&format!(
        "{DIRTY}#[macro_export] macro_rules! go {{ () => {{ {{ $crate::enter(); }} }}; }}"
    ));
    for (items, body) in [
        ("", "engine::start!();"),
        ("", "engine::call!(enter);"),
        ("#[macro_use] extern crate engine;", "start!();"),
    ] {
        project.with_tool("", items, body).check().has_one_error(&[" deep/src/lib.rs:2"]);
    }
    project.with_tool("(strict)", "", "println!();").check().is_clean();
}

#[test]
fn a_module_outside_the_source_directory_is_read() {
    let project = workspace(ENGINE, "");
    project.write("common/enter.rs", DIRTY);
    project.write("engine/src/enter.in", DIRTY);
    project.running("engine::enter();");
    for engine in [
        "#[path = \"../../common/enter.rs\"] mod os; pub use os::enter;",
        "#[cfg_attr(\n all(),\n path = \"../../common/enter.rs\"\n)] mod os; pub use os::enter;",
        "include!(\"enter.in\");",
    ] {
        project.write("engine/src/lib.rs", engine);
        project.check().has_one_error(&[":2: `enter` uses"]);
    }
}

#[test]
fn a_diamond_is_one_mistake_and_a_dev_dependency_may_lead_back() {
    let project = workspace(&format!("{ENGINE}\n{DEEP}"), "pub fn start() { deep::enter(); }");
    project.add_deep(DIRTY);
    let back = "[dev-dependencies]\nengine.path = '../engine'\nmy-tool.path = '../tool'";
    project.write("deep/Cargo.toml", &library("deep", back));
    project.write("tool/src/lib.rs", "pub use engine::start;");
    let verdict = project.running("my_tool::start(); deep::enter();").check();
    verdict.has_one_error(&[" deep/src/lib.rs:2"]);
    project.running("my_tool::start();").check().has_one_error(&["`start` uses `enter`"]);
}

#[test]
fn allow_names_a_helper_of_a_dependency() {
    let renamed = "[dependencies.motor]\npackage = 'engine'\npath = '../engine'";
    let project = workspace(renamed, DIRTY);
    let verdict = |attribute| project.with_tool(attribute, "", "motor::enter();").check();
    verdict("(allow(enter))").is_clean();
    verdict("(allow(motor::enter))").is_clean();
    project.write("engine/src/lib.rs", CLEAN);
    verdict("(allow(enter))").is_clean();
    verdict("(allow(entre))").has_one_error(&["`entre` is neither"]);
}

#[test]
fn a_published_tool_still_builds_if_it_allows_such_a_helper() {
    let project = workspace("", DIRTY);
    let versioned = manifest(&format!("{ENGINE}\nversion = '*'"))
        .replace("agentcli.path", "agentcli.version = '*'\nagentcli.path");
    project.write("tool/Cargo.toml", &versioned);
    project.with_tool("(allow(enter))", "", "engine::enter();").check().is_clean();

    // What a registry would serve, with the two crates that it lacks in their old places.
    project.write("tool/Cargo.toml", &project.packaged_manifest());
    let patches = [("agentcli", repository().join("agentcli")), ("engine", "engine".into())]
        .map(|(name, path)| format!("patch.crates-io.{name}.path = '{}'\n", path.display()));
    project.write(".cargo/config.toml", &patches.concat());
    project.check().is_clean();
}

#[test]
fn a_command_in_a_dependency_answers_for_itself() {
    let engine = command("", "deep::enter();").replace("fn run", "pub fn run");
    let project = workspace(ENGINE, &engine);
    project.add_deep(DIRTY);
    project.write("engine/Cargo.toml", &manifest(DEEP).replace("my-tool", "engine"));
    project.running("engine::Tool {}.run(_cx)?;");
    project.check().has_one_error(&["--> engine/src/lib.rs"]);
}

#[test]
fn a_broken_dependency_that_is_not_built_adds_no_error() {
    let project = workspace(&format!("{ENGINE}\n{DEEP}\noptional = true"), DIRTY);
    project.write("deep/Cargo.toml", &library("deep", ""));
    project.write("deep/src/lib.rs", "mod missing; include!(\"..\"); pub fn chdir( { \"half");
    let verdict = project.with_tool("(strict)", "", "engine::enter();").check();
    verdict.has_one_error(&[" engine/src/lib.rs:2"]);
}
