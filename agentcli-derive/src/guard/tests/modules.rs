//! Which files a module's attributes lead to.

use std::fs;

use super::{assert_refused, check_in, write_main};

const CHANGES_DIRECTORY: &str = "pub fn enter() { libc::chdir(p); }";

/// Those of `files` in which `items` let a call of `sys::enter` find a change of directory.
fn files_read<'f>(items: &str, files: &[&'f str]) -> Vec<&'f str> {
    let is_read = |dirty: &&str| {
        let directory = tempfile::tempdir().unwrap();
        for file in files {
            let path = directory.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, if file == dirty { CHANGES_DIRECTORY } else { "pub fn enter() {}" })
                .unwrap();
        }
        write_main(directory.path(), items, "sys::enter();");
        !check_in(directory.path(), "").is_empty()
    };
    files.iter().copied().filter(is_read).collect()
}

#[test]
fn a_conditional_path_leaves_the_usual_file_in_play() {
    for attributes in [
        r#"#[cfg_attr(windows, path = "win.rs")]"#,
        r#"#[cfg_attr(feature = "w", allow(unused), path = r"win.rs",)]"#,
        r#"#[cfg_attr(all(), cfg_attr(windows, path = "win.rs"))]"#,
        r#"#[cfg_attr(windows, cfg_attr(all(), path = "win.rs"))]"#,
        r#"#[cfg_attr(test, path = "mock.rs")] #[cfg_attr(windows, path = "win.rs")]"#,
    ] {
        for usual in ["sys.rs", "sys/mod.rs"] {
            let read = files_read(&format!("{attributes} mod sys;"), &["win.rs", "mock.rs", usual]);
            assert_eq!(read, ["win.rs", usual], "{attributes}");
        }
    }
}

#[test]
fn a_path_that_always_applies_hides_the_rest() {
    for attributes in [
        r#"#[path = "win.rs"] #[cfg_attr(unix, path = "later.rs")]"#,
        r#"#[cfg_attr(true, path = "win.rs")]"#,
        r#"#[cfg_attr(not(test), cfg_attr(all(), path = "win.rs"))]"#,
    ] {
        let read = files_read(&format!("{attributes} mod sys;"), &["win.rs", "later.rs", "sys.rs"]);
        assert_eq!(read, ["win.rs"], "{attributes}");
    }
}

#[test]
fn an_inline_module_may_have_several_directories() {
    let files = ["win/imp.rs", "mac/imp.rs", "sys/imp.rs"];
    let paths = r#"#[cfg_attr(windows, path = "win")] #[cfg_attr(apple, path = "mac")]"#;
    let items = "mod imp; pub use imp::enter;";
    assert_eq!(files_read(&format!("{paths} mod sys {{ {items} }}"), &files), files);
    let inner = paths.replace('#', "#!");
    assert_eq!(files_read(&format!("mod sys {{ {inner} {items} }}"), &files), files);
}

#[test]
fn a_file_name_is_read_as_the_compiler_reads_it() {
    for items in [
        r#"#[path = "os\x2fwin\u{2e}rs"] mod sys;"#,
        r#"#[cfg_attr(windows, path = "os\\win.rs")] mod sys;"#,
        r#"mod sys { include!("os/\x77in.rs",); }"#,
    ] {
        assert_eq!(files_read(items, &["os/win.rs"]), ["os/win.rs"], "{items}");
    }
}

#[test]
fn one_platforms_function_does_not_hide_anothers_glob() {
    let directory = tempfile::tempdir().unwrap();
    let write = |file, text: &str| fs::write(directory.path().join(file), text).unwrap();
    write("win.rs", "pub fn enter() {}");
    write("unix.rs", &format!("mod imp {{ {CHANGES_DIRECTORY} }} pub use imp::*;"));
    let items =
        r#"#[cfg_attr(windows, path = "win.rs")] #[cfg_attr(unix, path = "unix.rs")] mod sys;"#;
    write_main(directory.path(), items, "sys::enter();");
    assert_eq!(check_in(directory.path(), "").len(), 1);
}

#[test]
fn a_conditional_link_name_leaves_the_others_in_play() {
    let items = r#"extern "C" {
        #[cfg_attr(windows, link_name = "other")] fn chdir();
        #[cfg_attr(unix, link_name = "ch\x64ir")] #[cfg_attr(windows, link_name = "other")] fn enter();
    }"#;
    assert_refused(items, &["chdir();", "enter();"]);
}
