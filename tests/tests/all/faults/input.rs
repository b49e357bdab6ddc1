//! Input as people really give it.

use super::{FAULTS, PATHS, run};
use agentcli_tests::{Answer, Run, Sandbox, with_time_to_start};
use serde_json::json;

#[track_caller]
fn config(name: &str, text: &str) -> Answer {
    run(Sandbox::new(&[]).write(name, text), PATHS, &["show", name]).answer()
}

#[test]
fn yaml_merge_keys_are_merged() {
    let answer = config("c.yaml", "a: &a {v: 7, name: a}\nb: &b {<<: *a, name: b}\n<<: *b\n");
    assert_eq!((&answer.data()["v"], &answer.data()["name"]), (&json!(7), &json!("b")));
}

#[test]
fn json_may_have_comments_unless_its_extension_says_otherwise() {
    let text = "// note\n{ /* a */ \"v\": 7, \"name\": \"http://x/*y*/\", } // end";
    for name in [".toolrc", "c.jsonc"] {
        let answer = config(name, text);
        assert_eq!(
            (&answer.data()["v"], &answer.data()["name"]),
            (&json!(7), &json!("http://x/*y*/"))
        );
    }
    assert_eq!(config("c.jsonc", "// nothing").data()["v"], 0);
    assert_eq!(
        config("c.jsonc", "/* a\nb */\n{\"v\": \"one\"}").error(1, "CONFIG_INVALID")["context"]["line"],
        3
    );
    for (name, text, why) in [
        ("c.json", text, "read as JSON, because of its extension"),
        (".toolrc", "v: 7", "read as TOML, because it has no known extension"),
    ] {
        assert!(config(name, text).message().contains(why));
    }
}

#[test]
fn a_config_may_be_named_from_the_home_directory() {
    let w = Sandbox::new(&["p/"]);
    w.write("home/.config/t.toml", "v = 7");
    assert_eq!(run(&w, PATHS, &["--cwd", "p", "show", "~/.config/t.toml"]).answer().data()["v"], 7);
    assert!(run(&w, PATHS, &["show", "~/absent.toml"]).answer().data().is_null());
}

#[test]
fn an_empty_variable_on_a_path_is_unset_and_a_bad_one_is_named() {
    let w = Sandbox::new(&[]);
    run(&w, PATHS, &["where"]).env("T_LOG", "").answer().data();
    run(&w, FAULTS, &["child", ":"]).env("FAULTS_HOMES", "").env("FAULTS_NAME", "").answer().data();
    assert!(
        run(&w, env!("CARGO_BIN_EXE_legacy"), &["pwd"])
            .env("LEGACY_DIR", "")
            .output()
            .unwrap()
            .status
            .success()
    );
    run(&w, PATHS, &["where"]).env("T_LOG", "-").answer().refused("--log (from T_LOG)", "./-");
}

#[test]
fn a_timeout_on_an_open_stdin_names_input_as_a_cause() {
    let w = Sandbox::new(&[]);
    with_time_to_start(|timeout| {
        let (stdin, _held_open) = std::io::pipe().unwrap();
        let args = ["publish", "--confirm-destructive", "--timeout", timeout];
        let late = run(&w, FAULTS, &args).stdin(stdin).answer();
        let has_started = late.error(10, "TIMEOUT")["phase"] == "execution";
        has_started.then(|| assert!(late.suggestion().contains("waiting for input"), "{late:?}"))
    });
}

#[test]
fn a_number_that_json_lacks_is_warned_of() {
    let w = Sandbox::new(&[]);
    for args in [&["--float=inf"][..], &["--small=NaN"], &["--float=-inf", "--fail"]] {
        assert_eq!(
            run(&w, FAULTS, &["count"]).args(args).answer().warning_codes(),
            ["NUMBER_NOT_FINITE"]
        );
    }
}

#[test]
fn no_line_reader_sees_two_lines() {
    let (w, name) = (Sandbox::new(&[]), "a\u{2028}b\u{2029}c\u{85}é");
    for command in ["echo", "rm"] {
        let output = run(&w, PATHS, &[command, name]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(r"a\u2028b\u2029c\u0085é"));
        assert!(Answer::of(&output).json.to_string().contains(name));
    }
}
