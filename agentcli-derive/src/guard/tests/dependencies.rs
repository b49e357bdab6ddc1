//! Which dependencies are followed. These tests ask for the list, since a verdict would rarely show
//! it.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::guard::cargo::dependencies::{self, DependencySelection};
use crate::guard::source::FoundBy;

const CHANGES_DIRECTORY: &str = "pub fn enter() { libc::chdir(p); }";

struct Workspace {
    root: PathBuf,
    _directory: TempDir,
}

impl Workspace {
    /// Creates a package with an empty library in each directory. The text is added to its
    /// manifest.
    fn new(packages: &[(&str, &str)]) -> Self {
        Self::in_directory_named("root".into(), packages)
    }

    fn in_directory_named(name: PathBuf, packages: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let workspace = Self { root: directory.path().join(name), _directory: directory };
        for (path, settings) in packages {
            let name = path.rsplit('/').next().unwrap();
            let manifest = format!("package.name = '{name}'\n{settings}");
            workspace.write(&format!("{path}/Cargo.toml"), manifest);
            workspace.write(&format!("{path}/src/lib.rs"), "");
        }
        workspace
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The name of each dependency that `tool` leads to, as an editor's macro server is told.
    fn followed(&self, selection: DependencySelection) -> Vec<String> {
        let found = dependencies::find(&self.root.join("tool"), selection, FoundBy::Guess);
        found.iter().map(|dependency| dependency.library.name.clone()).collect()
    }
}

/// A table of a manifest, with a path to each of these neighbouring packages.
fn path_table(table: &str, names: &[&str]) -> String {
    let lines: Vec<_> = names.iter().map(|name| format!("{name}.path = '../{name}'")).collect();
    format!("[{table}]\n{}\n", lines.join("\n"))
}

#[test]
fn only_the_libraries_of_the_program_are_followed() {
    let tool = [
        path_table("dependencies", &["a", "derive", "old", "typed", "binary"]),
        "framework = { package = 'agentcli', path = '../agentcli' }\n".to_owned(),
        path_table("target.'cfg(windows)'.dependencies", &["b"]),
        path_table("dev-dependencies", &["c"]),
        path_table("build-dependencies", &["c"]),
        path_table("target.'cfg(unix)'.dev-dependencies", &["c"]),
        path_table("package.metadata.dependencies", &["c"]),
    ];
    let workspace = Workspace::new(&[
        ("tool", &tool.concat()),
        ("a", "lib.proc-macro = false"),
        ("b", ""),
        ("c", ""),
        ("agentcli", &path_table("dependencies", &["c"])),
        ("derive", "lib.proc-macro = true"),
        ("old", "lib.proc_macro = true"),
        ("typed", "lib.crate-type = ['proc-macro']"),
        ("binary", "package.autolib = false"),
    ]);
    assert_eq!(workspace.followed(DependencySelection::All), ["a", "b"]);
}

#[test]
fn a_copy_of_a_crate_that_is_known_by_name_is_not_followed() {
    let tool = path_table("dependencies", &["a", "rustix"]);
    let workspace = Workspace::new(&[("tool", &tool), ("a", ""), ("rustix", "")]);
    assert_eq!(workspace.followed(DependencySelection::All), ["a"]);
}

#[test]
fn each_package_inherits_from_its_own_workspace() {
    let offers = |library| format!("[workspace.dependencies]\nx.path = '{library}'\n");
    let inherits = "dependencies.x.workspace = true\n";
    let tool = "[dependencies]\na.path = '../in/a'\nb.path = '../in/out/b'\n\
                c.path = '../in/out/c'\nd.path = '../d'";
    let workspace = Workspace::new(&[
        ("tool", tool),
        ("in/a", inherits),
        ("in/out/b", inherits),
        ("in/out/c", inherits),
        ("d", &format!("package.workspace = '../in'\n{inherits}")),
        ("outer", ""),
        ("in/inner", ""),
    ]);
    workspace.write("Cargo.toml", offers("outer"));
    let lists = "[workspace]\nexclude = ['out']\nmembers = ['./out/c']\n";
    workspace.write("in/Cargo.toml", format!("{lists}{}", offers("inner")));
    assert_eq!(
        workspace.followed(DependencySelection::All)[4..],
        ["inner", "outer", "inner", "inner"]
    );
}

#[test]
fn a_patch_replaces_only_its_own_source_and_only_from_the_root() {
    let tool = "[dependencies]\na = '1'\nb.git = 'https://example.org/b.git'\n\
                c.git = 'https://example.org/c'\nrenamed = { package = 'd', registry = 'own' }";
    let root = "[workspace]\n[patch.crates-io]\na.path = 'a'\nc.path = 'c'\n\
                [patch.'https://example.org/b/']\nb.path = 'b'\n\
                [patch.own]\nd2 = { package = 'd', path = 'd' }";
    let a = "dependencies.e = '1'\npatch.crates-io.e.path = '../e'";
    let workspace =
        Workspace::new(&[("tool", tool), ("a", a), ("b", ""), ("c", ""), ("d", ""), ("e", "")]);
    workspace.write("Cargo.toml", root);
    assert_eq!(workspace.followed(DependencySelection::All), ["a", "b", "renamed"]);
}

#[test]
fn what_is_broken_missing_or_circular_is_left_out() {
    let tool =
        path_table("dependencies", &["a", "bytes", "gone", "half"]) + "lost.workspace = true";
    let workspace = Workspace::new(&[
        ("tool", &tool),
        ("a", &path_table("dependencies", &["half", "tool"])),
        ("half", &(path_table("dependencies", &["a"]) + "b = { path = [[\"")),
    ]);
    workspace.write("bytes/Cargo.toml", b"\xff\xfe");
    workspace.write("a/src/lib.rs", b"\xff\xfe");
    assert_eq!(workspace.followed(DependencySelection::All), ["a", "half", "half", "a"]);
    assert_eq!(workspace.followed(DependencySelection::Suspects), [""; 0]);
}

#[test]
fn a_suspect_has_a_banned_name_or_is_on_a_line_with_one() {
    let workspace = Workspace::new(&[
        ("tool", &path_table("dependencies", &["above", "beside"])),
        ("above", &path_table("dependencies", &["beside", "named"])),
        ("named", &path_table("dependencies", &["below"])),
        ("below", &path_table("dependencies", &["bottom"])),
        ("beside", ""),
        ("bottom", ""),
    ]);
    workspace.write("named/src/lib.rs", CHANGES_DIRECTORY);
    assert_eq!(
        workspace.followed(DependencySelection::Suspects),
        ["above", "named", "below", "bottom"]
    );
}

#[test]
fn a_banned_name_in_tests_or_in_a_binary_makes_no_suspect() {
    let workspace = Workspace::new(&[("tool", &path_table("dependencies", &["a"])), ("a", "")]);
    let tests = format!("#[cfg(test)] mod file; #[cfg(test)] mod inline {{ {CHANGES_DIRECTORY} }}");
    workspace.write("a/src/lib.rs", &tests);
    workspace.write("a/src/file.rs", CHANGES_DIRECTORY);
    workspace.write("a/src/main.rs", CHANGES_DIRECTORY);
    assert_eq!(workspace.followed(DependencySelection::Suspects), [""; 0]);
    for library in [format!("{CHANGES_DIRECTORY}{tests}"), format!("{tests}\n{CHANGES_DIRECTORY}")]
    {
        workspace.write("a/src/lib.rs", library);
        assert_eq!(workspace.followed(DependencySelection::Suspects), ["a"]);
    }
}

#[test]
fn a_running_process_notices_a_new_file_and_a_changed_manifest() {
    let workspace =
        Workspace::new(&[("tool", &path_table("dependencies", &["a"])), ("a", ""), ("b", "")]);
    workspace.write("a/src/lib.rs", "#[path = \"../new.rs\"] mod new;");
    workspace.write("b/src/lib.rs", CHANGES_DIRECTORY);
    assert_eq!(workspace.followed(DependencySelection::Suspects), [""; 0]);
    workspace.write("a/new.rs", CHANGES_DIRECTORY);
    assert_eq!(workspace.followed(DependencySelection::Suspects), ["a"]);
    workspace.write(
        "a/Cargo.toml",
        format!("package.name = 'a'\n{}", path_table("dependencies", &["b"])),
    );
    assert_eq!(workspace.followed(DependencySelection::Suspects), ["a", "b"]);
}

#[cfg(unix)]
#[test]
fn a_running_process_notices_a_module_that_was_missing() {
    let workspace = Workspace::new(&[("tool", &path_table("dependencies", &["a"])), ("a", "")]);
    workspace.write("a/src/lib.rs", "mod new;");
    // The clock may not tick during the test.
    let source = fs::File::open(workspace.root.join("a/src")).unwrap();
    source.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(workspace.followed(DependencySelection::Suspects), [""; 0]);
    workspace.write("a/src/new.rs", CHANGES_DIRECTORY);
    assert_eq!(workspace.followed(DependencySelection::Suspects), ["a"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_linked_directory_is_read_under_a_name_that_is_no_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, os::unix::fs::symlink};

    let packages = [("tool", &*path_table("dependencies", &["a"])), ("a", "")];
    let workspace = Workspace::in_directory_named(OsStr::from_bytes(b"\xff").into(), &packages);
    workspace.write("a/src/lib.rs", "mod linked;");
    workspace.write("common/mod.rs", CHANGES_DIRECTORY);
    symlink("../../common", workspace.root.join("a/src/linked")).unwrap();
    symlink(".", workspace.root.join("a/src/circle")).unwrap();
    assert_eq!(workspace.followed(DependencySelection::Suspects), ["a"]);
}
