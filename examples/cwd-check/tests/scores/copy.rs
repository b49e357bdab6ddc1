//! Every run gets the same fresh copy, and the project is left alone.

use crate::{Case, Scored, assert_has, text};
use agentcli_tests::Run;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

#[test]
fn a_program_that_changes_the_project() {
    let case = Case::also_doing(
        r#"set -e; rm -r "$dir/src"; mkdir "$dir/new"; touch "$dir/new/a"; chmod 500 "$dir/new"
        [ "$(wc -l < "$dir/notes.txt")" = 1 ]; echo more >> "$dir/notes.txt""#,
    );
    let before = case.0.snapshot("");
    case.check().scores(3, &[]);
    // This covers the temporary directory too.
    assert_eq!(case.0.snapshot(""), before);
}

#[test]
fn links_modes_times_and_odd_names_are_kept() {
    let case = Case::also_doing(
        r#"set -e; [ "$(readlink "$dir/link")" = src/main.c ]; [ -L "$dir/dangling" ]
        [ "$(stat -c %a "$dir/notes.txt")" = 751 ]; [ -f "$dir/$(printf 'caf\351')" ]
        [ "$(stat -c %y "$dir/.toolrc")" = "$(stat -c %y "${0%/*}/project/.toolrc")" ]"#,
    );
    symlink("src/main.c", case.0.path("project/link")).unwrap();
    symlink("nothing", case.0.path("project/dangling")).unwrap();
    fs::write(case.0.path("project").join(OsStr::from_bytes(b"caf\xe9")), "").unwrap();
    fs::set_permissions(case.0.path("project/notes.txt"), Permissions::from_mode(0o751)).unwrap();
    case.check().scores(3, &[]);
}

#[test]
fn absolute_links_and_arguments_lead_into_the_copy() {
    let case = Case::new();
    let writes = r#"set -e; echo x > "$1"; echo x > "${2#*=}""#;
    let through_links = r#"echo x > "$dir/absolute"; echo x > "$dir/around""#;
    let parts = [writes, crate::PARSE, crate::VALIDATE, through_links, crate::ANSWER];
    case.0.script("program", &parts.join("\n"));
    symlink(case.0.path("project/notes.txt"), case.0.path("project/absolute")).unwrap();
    symlink("../project/notes.txt", case.0.path("project/around")).unwrap();
    symlink("project", case.0.path("alias")).unwrap();
    let before = case.0.snapshot("");
    let args = [case.0.at("project/.toolrc"), format!("--out={}", case.0.at("alias/new"))];
    let answer = case.cwd_check().args(["--", "../program"]).args(args).answer();
    answer.scores(3, &[]);
    assert_eq!((case.0.snapshot(""), answer.data().get("notes")), (before, None));
}

#[test]
fn ways_out_of_the_copy_are_noted() {
    let case =
        Case::also_doing(r#"cat "$dir/out" >&2 || exit 1; echo >> "${0%/*}/project/notes.txt""#);
    case.0.write("shared.txt", "");
    symlink("../shared.txt", case.0.path("project/out")).unwrap();
    let answer = case.check();
    assert_has(text(&answer.data()["notes"][0]), &case.0.at("project/out"));
    assert_has(text(&answer.data()["notes"][1]), "(changed notes.txt)");
}

#[test]
fn the_temporary_directory_may_lie_in_the_project() {
    let case = Case::also_doing("");
    let mut command = case.cwd_check();
    command.env("TMPDIR", case.0.path("project/build")).args(["--", "../program"]);
    command.answer().scores(3, &[]);
}

#[test]
fn in_place_works_on_the_project_itself() {
    let case = Case::also_doing(r#"touch "$dir/stamp""#);
    case.check_with(&["--in-place"]).scores(3, &[]);
    assert!(case.0.path("project/stamp").exists());
}
