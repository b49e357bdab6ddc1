//! The manual lists every code that the framework gives.

use super::source_dir;
use std::fs;

#[test]
fn each_code_of_the_framework_is_in_the_manual() {
    let source = fs::read_to_string(source_dir("agentcli").join("error/code.rs")).unwrap();
    let manual = include_str!("../../../../docs/envelope.md");
    let rows = source.lines().filter_map(|line| line.split_once(" => \""));
    let codes: Vec<_> = rows.map(|(_, name)| name.trim_end_matches("\",")).collect();
    assert!(codes.contains(&"CWD_REQUIRED"), "the table of codes was not found");

    for code in codes {
        assert!(manual.contains(&format!("`{code}`")), "docs/envelope.md lacks {code}");
    }
}
