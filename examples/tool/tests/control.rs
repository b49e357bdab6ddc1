//! The person stays in control of `fix` and `release`.

use agentcli_tests::{Answer, Run, Sandbox};
use std::fs;

const TOOL: &str = env!("CARGO_BIN_EXE_tool");

fn tool(w: &Sandbox, line: &str) -> Answer {
    w.command(TOOL).args(line.split(' ')).answer()
}

#[test]
fn fix_leaves_a_file_that_came_after_its_preview() {
    let w = Sandbox::new(&[]);
    w.write("project/old", "a \n");
    let confirm = |shown: &Answer| {
        let token = shown.meta()["preview_token"].as_str().unwrap();
        tool(&w, &format!("fix --cwd project --confirm-destructive --preview-token {token}"))
    };
    let read = || ["old", "new"].map(|name| fs::read(w.path("project").join(name)).unwrap());

    let preview = tool(&w, "fix --cwd project --dry-run");
    w.write("project/new", "b \n");
    let changed = confirm(&preview);
    changed.error(6, "PREVIEW_CHANGED");
    assert_eq!(read(), [b"a \n", b"b \n"]);

    assert_eq!(*confirm(&changed).data(), changed.json["data"]);
    assert_eq!(read(), [b"a\n", b"b\n"]);
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_person_can_release() {
    let w = Sandbox::new(&["origin/"]);
    w.repository("project", "Someone").git("origin", &["init", "-q", "--bare"]);
    w.git("project", &["remote", "add", "origin", &w.at("origin")]);
    let commit = w.git("project", &["rev-parse", "HEAD"]);

    let refused = tool(&w, "release --cwd project --confirm-destructive v1.0");
    refused.error(4, "PERSON_REQUIRED");
    assert_eq!(refused.json["data"]["commit"], commit);
    tool(&w, "release --cwd project v1:*").error(2, "INVALID_TAG");
    tool(&w, "release --cwd project v1.0 --remote nowhere").error(4, "GIT_FAILED");
    assert_eq!(w.git("origin", &["tag"]), "");

    let line = [TOOL, "release", "--cwd", "project", "v1.0"];
    let mut terminal = agentcli_tests::Terminal::start(&w, &line, &[]);
    terminal.wait_for(&commit).wait_for("Type `release` to go ahead: ").type_in("release\n");
    let (status, shown) = terminal.finish();
    assert!(status.success(), "{shown}");
    assert_eq!(w.git("origin", &["rev-parse", "v1.0"]), commit);
}
