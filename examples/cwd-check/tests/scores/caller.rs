//! The library's assertion for authors, and its helper for callers.

use crate::{Case, assert_has};
use agentcli::check::{self, Check};
use agentcli_tests::lacks_strace;
use std::os::unix::fs::symlink;

const NO_ARGS: [&str; 0] = [];

fn call(case: &Case) -> Result<agentcli::Response, agentcli::Error> {
    check::call(case.0.path("project"), "../program", NO_ARGS)
}

#[test]
fn the_assertion_passes_on_an_independent_program() {
    if lacks_strace() {
        return;
    }
    let case = Case::also_doing("");
    assert_eq!(Check::new(case.0.path("project"), "../program").assert_independent().score(), 3);
}

#[test]
#[should_panic(expected = "created <decoy>/litter")]
fn the_assertion_fails_with_the_report() {
    let case = Case::also_doing("touch litter");
    Check::new(case.0.path("project"), "../program").assert_independent();
}

#[test]
#[should_panic(expected = "could not be checked")]
fn the_assertion_fails_when_there_is_nothing_to_score() {
    let case = Case::doing("exit 1");
    Check::new(case.0.path("project"), "../program").assert_independent();
}

#[test]
fn a_call_passes_the_flag_and_returns_the_envelope() {
    let case =
        Case::with_script(r#"echo "{\"data\":\"$1 $2\",\"meta\":{\"cwd\":\"$3\"}}"; exit 5"#);
    symlink("project", case.0.path("alias")).unwrap();
    let response = check::call(case.0.path("alias"), "../program", ["lint"]).unwrap();
    assert_eq!((response.exit_code(), &response.json()["data"]), (5, &"lint --cwd".into()));
}

#[test]
fn a_call_fails_unless_the_tool_confirms_the_directory() {
    for (body, code, message) in [
        ("dir=/; answer", "META_CWD_WRONG", r#"worked in "/""#),
        ("dir=.; answer", "META_CWD_WRONG", r#"worked in ".""#),
        (r#"echo '{"error":{"message":"no"}}'"#, "META_CWD_MISSING", "it said: no"),
        ("echo done", "NO_ENVELOPE", "exited with 0"),
    ] {
        let error = call(&Case::doing(body)).unwrap_err();
        assert_eq!(error.code(), code);
        assert_has(&error.to_string(), message);
    }
    assert_eq!(call(&Case::new()).unwrap_err().code(), "CANNOT_START");
    assert_eq!(check::call("/no/such", "true", NO_ARGS).unwrap_err().code(), "PROJECT_NOT_FOUND");
}
