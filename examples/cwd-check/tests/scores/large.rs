//! Projects that are too large to copy whole.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has, path_with, text};
use agentcli_tests::Run;
use std::fs::File;

fn add_huge_file(case: &Case, name: &str) {
    case.0.write(name, "");
    File::create(case.0.path(name)).unwrap().set_len(3 << 30).unwrap();
}

fn with_huge_target(body: &str) -> Case {
    let case = Case::also_doing(body);
    case.0.write("project/.gitignore", "/target\nnode_modules/\n");
    add_huge_file(&case, "project/target/debug/huge");
    case
}

#[test]
fn a_project_too_large_to_copy_is_refused() {
    let case = Case::also_doing("");
    add_huge_file(&case, "project/sparse");
    let answer = case.check();
    answer.error(4, "PROJECT_TOO_LARGE");
    assert_has(answer.suggestion(), "--in-place");
}

#[test]
fn what_is_ignored_and_does_not_fit_is_left_out() {
    let case = with_huge_target(
        r#"set -e; [ -f "$dir/src/node_modules/dep.js" ]; [ -z "$(ls "$dir/target")" ]
        mkdir "$dir/target/debug"; touch "$dir/target/debug/huge""#,
    );
    case.0.write("project/src/node_modules/dep.js", "");
    let answer = case.check();
    answer.scores(3, &[]);
    assert_has(text(&answer.data()["notes"][0]), &case.0.at("project/target"));
}

#[test]
fn but_not_the_files_that_the_command_names() {
    let case = with_huge_target("");
    let reads = format!(r#"input=$1; {PARSE}; {VALIDATE}; [ -f "$dir/$input" ] || exit 1"#);
    let writes_beside_itself = r#"touch "$0.cache""#;
    case.0.script("project/target/debug/tool", &[&reads, writes_beside_itself, ANSWER].join("\n"));
    case.0.write("project/target/input.txt", "");
    let search_path = path_with(&case.0.at("project/target/debug"));
    for program in ["target/debug/tool", "tool"] {
        let mut command = case.cwd_check();
        command.env("PATH", &search_path).args(["--", program, "target/input.txt"]);
        command.answer().scores(3, &[]);
        assert!(!case.0.path("project/target/debug/tool.cache").exists());
    }
}

#[test]
fn a_command_that_needs_the_rest_is_told_what_is_missing() {
    let case = with_huge_target(r#"[ -f "$dir/target/debug/huge" ] || exit 1"#);
    let answer = case.check();
    answer.error(1, "PROGRAM_FAILED");
    assert_has(answer.suggestion(), &case.0.at("project/target"));
    assert_has(answer.suggestion(), "--in-place");
}

#[test]
fn damage_to_what_was_left_out_is_reported() {
    let answer = with_huge_target(r#"rm -f "${0%/*}/project/target/debug/huge""#).check();
    assert_has(text(&answer.json["warnings"][0]["message"]), "removed target/debug/huge");
}
