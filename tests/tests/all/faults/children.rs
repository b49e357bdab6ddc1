//! What children inherit.

use super::{ADOPTED, FAULTS, run};
use agentcli_tests::{Run, Sandbox};
use serde_json::Value;
use std::fs;
use std::process::Command;

#[track_caller]
fn printed(command: &mut Command) -> String {
    command.answer().data()["value"].as_str().unwrap().trim_end().to_owned()
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn the_callers_git_settings_are_kept() {
    let w = Sandbox::new(&["p/"]);
    for base in [".", "p"] {
        let script = "git config user.name; git config user.email; git config http.proxy";
        let mut command = run(&w, FAULTS, &["--cwd", base, "child", script]);
        command.envs([
            ("GIT_CONFIG_COUNT", "1"),
            ("GIT_CONFIG_KEY_0", "user.name"),
            ("GIT_CONFIG_VALUE_0", "Kept"),
            ("GIT_CONFIG_PARAMETERS", "'user.email'='kept' 'http.proxy=proxy.invalid'"),
        ]);
        assert_eq!(printed(&mut command), "Kept\nkept\nproxy.invalid");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn under_a_hook_only_the_identity_among_them_stays_behind() {
    let w = Sandbox::new(&["a/f", "b/f"]);
    w.repository("a", "A").repository("b", "B");
    let show = "git config user.name; git config author.name; git config x.odd; git config x.last";
    let derived = format!("{FAULTS} --cwd ../b child '{show}' > ../derived");
    let adopted = format!("{ADOPTED} --cwd ../b sh '{show}' > ../adopted");
    w.script("a/.git/hooks/post-commit", &format!("{derived}; {adopted}"));
    let settings = ["User.Name=O'Hook X", "x.odd=it's 'user.name'=z!", "author.name=H", "x.last=1"];
    let mut args: Vec<_> = settings.into_iter().flat_map(|setting| ["-c", setting]).collect();
    args.extend(["commit", "--allow-empty", "-m", "Outer"]);
    w.git("a", &args);

    let expected = "B\nit's 'user.name'=z!\n1\n";
    let derived: Value = serde_json::from_slice(&fs::read(w.path("derived")).unwrap()).unwrap();
    assert_eq!(derived["data"]["value"], expected);
    assert_eq!(fs::read_to_string(w.path("adopted")).unwrap(), expected);
}

/// Has `hook` of repository `a` commit in `b`, runs `trigger`, and describes that commit.
fn committed_from(hook: &str, trigger: &str) -> String {
    let w = Sandbox::new(&["a/f", "b/f"]);
    w.repository("a", "A").repository("b", "B");
    let commit = format!("{FAULTS} --cwd {} child 'git commit --allow-empty -m Inner'", w.at("b"));
    w.script(&format!("a/.git/hooks/{hook}"), &commit);
    let output = w.command("sh").current_dir(w.path("a")).args(["-c", trigger]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_ne!(w.git("b", &["log", "-1", "--format=%ad", "--date=format:%Y"]), "2001");
    w.git("b", &["log", "-g", "-1", "--format=%an %gs"])
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_hooks_variables_stay_behind() {
    for (hook, trigger) in [
        ("post-commit", "git commit --allow-empty -m Outer --date=2001-06-01T12:00"),
        ("post-commit", "GIT_AUTHOR_NAME=Exported git commit --allow-empty -m Outer"),
        ("post-rewrite", "git commit --allow-empty --amend -m Outer --date=2001-06-01T12:00"),
        ("pre-receive", "git clone -q . ../c && cd ../c && git push -q origin HEAD:refs/heads/new"),
        (
            "post-merge",
            "git switch -qc x && git commit --allow-empty -m X && git switch -q main && git merge x",
        ),
    ] {
        assert_eq!(committed_from(hook, trigger), "B commit: Inner", "{hook}");
    }
    let w = Sandbox::new(&[]);
    w.repository("", "B");
    let mut own =
        run(&w, FAULTS, &["child", "git commit -q --allow-empty -m Own; git log -1 --format=%an"]);
    assert_eq!(printed(own.env("GIT_AUTHOR_NAME", "Caller")), "Caller");
}

#[test]
fn a_variable_that_was_rooted_reaches_children_rooted() {
    let w = Sandbox::new(&["p/"]);
    let child = |extra: &[&str]| {
        let mut command =
            run(&w, FAULTS, &["--cwd", "p", "child", "echo $FAULTS_HOMES $FAULTS_NAME"]);
        printed(command.args(extra).env("FAULTS_HOMES", "./h:i").env("FAULTS_NAME", "n"))
    };
    assert_eq!(child(&[]), format!("{}:{} n", w.at("p/h"), w.at("p/i")));
    assert_eq!(child(&["--homes", "typed"]), "./h:i n");
}

#[test]
#[cfg(target_os = "linux")]
fn asking_for_json_means_that_nobody_is_there() {
    let w = Sandbox::new(&[]);
    let terminal = agentcli_tests::Terminal::start(
        &w,
        &[FAULTS, "--json", "child", "echo $PAGER"],
        &[("PAGER", "less")],
    );
    assert!(terminal.finish().1.contains(r#""value":"cat\n""#));
}

#[test]
#[cfg(target_os = "linux")]
fn the_child_of_an_mcp_call_cannot_ask_on_the_clients_terminal() {
    let script = "(echo Question > /dev/tty) 2> /dev/null && echo asked || echo refused";
    for (server, tool) in
        [([FAULTS, "mcp"], "child"), ([env!("CARGO_BIN_EXE_adopted"), "--mcp"], "sh")]
    {
        let w = Sandbox::new(&[]);
        let meta = serde_json::json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let params = serde_json::json!({"name": tool, "arguments": {"script": script, "cwd": w.root()}, "_meta": meta});
        let request = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let mut terminal = agentcli_tests::Terminal::start(&w, &server, &[]);
        terminal.type_in(&format!("{request}\n")).wait_for("structuredContent").type_in("\x04");
        assert!(terminal.finish().1.contains(r#""refused\n""#));
    }
}

#[test]
fn collected_output_is_not_forced_into_colour() {
    let mut command = run(
        &Sandbox::new(&[]),
        FAULTS,
        &["child", "echo $CLICOLOR_FORCE $FORCE_COLOR $CARGO_TERM_COLOR"],
    );
    command.current_dir("/").envs([
        ("CLICOLOR_FORCE", "1"),
        ("FORCE_COLOR", "3"),
        ("CARGO_TERM_COLOR", "never"),
    ]);
    assert_eq!(printed(&mut command), "never");
}
