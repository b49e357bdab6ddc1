//! The PROMPT argument, and the templates.

use crate::site::{Site, content};
use agentcli_tests::Run;
use std::fs::File;

fn echoing_site() -> Site {
    let site = Site::installed();
    site.write("target/.factory/prompts/system.md", "S");
    site.write("target/.factory/prompts/user.md", "{{ prompt }}");
    site
}

#[test]
fn text_reaches_the_agent_as_typed() {
    let site = echoing_site();
    let long = "long ".repeat(20_000);
    for prompt in [
        "- first\n- second\n",
        "--force is broken",
        "{{ engineer }} {% if %} {# <b>&\"'",
        "$(touch x); DROP TABLE runs; --",
        "src",
        "écris ✓",
        &long,
    ] {
        let answer = site.run("cat", &[prompt]);
        assert_eq!(content(&answer.data()["log_file"]), format!("S\n\n{prompt}"));
        assert!(answer.warning_codes().is_empty());
    }
    assert_eq!(site.run("cat", &["--", "--cwd"]).data()["summary"], "--cwd");
    // Flags still count after a prompt that opens with a dash.
    let mut late_base = site.factory();
    late_base.args(["run", "- item", "--agent", "true", "--target-root", "../target"]);
    assert_eq!(late_base.answer().data()["summary"], "- item");
}

#[test]
fn a_file_may_have_a_byte_order_mark_and_stdin_is_a_dash() {
    let site = echoing_site();
    site.write("target/utf8.md", "\u{feff}hi\r\n")
        .write("target/utf16.md", b"\xff\xfeh\0i\0\r\0\n\0");
    let mut piped = site.run_in("target", "cat", &["-"]);
    piped.stdin(File::open(site.path("target/utf8.md")).unwrap());
    for answer in [site.run("cat", &["utf8.md"]), site.run("cat", &["utf16.md"]), piped.answer()] {
        assert_eq!(content(&answer.data()["log_file"]), "S\n\nhi\r\n");
        assert_eq!(answer.data()["summary"], "hi");
    }
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let site = Site::installed();
    site.write("target/blank.md", " \n").write("target/latin1.md", b"caf\xe9");
    site.write("target/typo.md", "\n{{ promt }}").write("target/typo.yaml", "data_dri: x");
    site.write("target/gone.yaml", "prompts: {user: gone.md}");
    let before = site.snapshot("target");
    for (args, exit, code, words) in [
        (&[""][..], 2, "ARG_ERROR", "PROMPT is empty"),
        (&["blank.md"], 4, "EMPTY_PROMPT", "empty"),
        (&["latin1.md"], 4, "NOT_TEXT", "target/latin1.md"),
        (&["go", "--user-prompt", "typo.md"], 4, "TEMPLATE_INVALID", "target/typo.md, line 2"),
        (&["go", "--user-prompt", "custom.md"], 2, "ARG_ERROR", "target/custom.md"),
        (&["go", "--config", "other.yaml"], 2, "ARG_ERROR", "target/other.yaml"),
        (&["go", "--config", "typo.yaml"], 1, "CONFIG_INVALID", "data_dri"),
        (&["go", "--config", "gone.yaml"], 4, "FILE_UNREADABLE", "target/gone.md"),
        (&["go", "--branch", "main"], 6, "BRANCH_EXISTS", "main"),
        (&["go", "--commit", "-m", ""], 2, "ARG_ERROR", "--message"),
        (&["go", "--comit"], 2, "ARG_ERROR", "--comit"),
    ] {
        let answer = site.run("touch ran", args);
        answer.error(exit, code);
        assert!(answer.message().contains(words), "{answer:#?}");
    }
    site.call(&["run", "go"]).error(4, "NO_AGENT");
    assert!(site.snapshot("target") == before);
}
