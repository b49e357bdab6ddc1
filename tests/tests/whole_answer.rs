//! Exactly one envelope, whatever the command or the caller does.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const EVENTS: &str = env!("CARGO_BIN_EXE_events");

fn command(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(EVENTS);
    command.args(args).env("TMPDIR", w.root());
    command
}

#[track_caller]
fn events(w: &Sandbox, args: &[&str]) -> Answer {
    command(w, args).answer()
}

#[test]
fn stray_output_moves_to_stderr() {
    let answer = events(&Sandbox::new(&[]), &["chatter", "--number", "1"]);
    assert_eq!(answer.data(), &json!({"done": true}));
    assert_eq!(answer.stderr, "from a value parser\nfrom println\nfrom a child\nunfinished line");
}

#[test]
fn a_lingering_child_does_not_hold_stdout_open() {
    let w = Sandbox::new(&[]);
    let script = "for i in $(seq 600); do [ -e released ] && exit; sleep 0.1; done; touch gave-up";
    let output = command(&w, &["shell", "--detach", script])
        .stderr(File::create(w.path("log")).unwrap())
        .output()
        .unwrap();
    // The end of stdout came while the child was still waiting.
    assert!(!w.path("gave-up").exists());
    Answer::of(&output).data();
    w.write("released", "");
    std::thread::sleep(std::time::Duration::from_millis(300));
}

#[test]
fn a_panic_is_answered_with_message_and_location() {
    for args in [&["panic"][..], &["panic", "--in-thread"]] {
        let answer = events(&Sandbox::new(&[]), args);
        let location = answer.error(1, "PANIC")["context"]["location"].as_str().unwrap();
        assert!(
            location.contains("events.rs:")
                && answer.message().ends_with(&format!("at {location}: out of cheese")),
            "{answer:?}"
        );
    }
}

#[test]
fn ending_the_process_is_answered() {
    let w = Sandbox::new(&[]);
    events(&w, &["exit", "5"]).error(1, "GENERAL_ERROR");
    if cfg!(target_env = "gnu") {
        assert!(events(&w, &["exit", "5"]).message().contains("status 5"));
        assert_eq!(events(&w, &["exit", "0"]).warning_codes(), ["EXITED_EARLY"]);
    }
}

#[test]
fn a_result_that_fails_halfway_gives_an_error_envelope() {
    let answer = events(&Sandbox::new(&[]), &["unserializable"]);
    assert_eq!(answer.error(1, "GENERAL_ERROR")["phase"], "execution");
    assert!(answer.message().contains("this value refuses") && answer.json["data"].is_null());
}

#[test]
fn the_whole_chain_of_causes_is_reported() {
    let answer = events(&Sandbox::new(&[]), &["chain"]);
    assert_eq!(answer.message(), "cannot open the store");
    assert_eq!(
        answer.error(1, "GENERAL_ERROR")["cause"],
        "cannot read the index: No such file or directory (os error 2)"
    );
}

#[test]
fn a_dependency_that_changes_directory_fails_the_call() {
    let w = Sandbox::new(&["elsewhere/"]);
    let answer = events(&w, &["wander", "elsewhere"]);
    answer.error(1, "CWD_CHANGED");
    assert!(answer.message().contains(&w.at("elsewhere")) && answer.meta()["cwd"] == w.at(""));
    events(&w, &["wander", "."]).data();
}

#[test]
fn renaming_the_launch_directory_is_no_change_of_directory() {
    let w = Sandbox::new(&["old/"]);
    command(&w, &["shell", "mv ../old ../new"]).current_dir(w.path("old")).answer().data();
    assert!(w.path("new").exists());
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_exit_code() {
    let w = Sandbox::new(&[]);
    for (args, code) in [
        (&["list", "9"][..], 0),
        (&["list", "99999", "--fail"], 3),
        (&["--version"], 0),
        (&["--help", "--output=text"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&w, args).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.as_slice()),
            (Some(code), &b""[..]),
            "{args:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_on_stderr() {
    let w = Sandbox::new(&[]);
    for args in [&["greet"][..], &["greet", "--output=text"], &["--version"]] {
        let output = command(&w, args).stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{args:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"), "{output:?}");
    }
    command(&w, &["--help"]).stderr(File::create("/dev/full").unwrap()).answer().data();
}

#[test]
fn data_is_an_object_an_array_or_null() {
    let w = Sandbox::new(&[]);
    for (said, data) in [
        ("null", json!(null)),
        ("[1]", json!([1])),
        ("7", json!({"value": 7})),
        ("\"n\"", json!({"value": "n"})),
    ] {
        assert_eq!(events(&w, &["say", said]).data(), &data);
    }
}

/// Runs under a cap, and returns the answer and the saved whole.
#[track_caller]
fn capped(w: &Sandbox, cap: usize, args: &[&str]) -> (Answer, Value) {
    let output = command(w, args).arg(format!("--max-output={cap}")).output().unwrap();
    let answer = Answer::of(&output);
    assert!(output.stdout.len() <= cap, "{} > {cap}: {answer:?}", output.stdout.len());
    let path = answer.meta()["full_output"].as_str().unwrap();
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    let mut whole: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    whole["meta"]["duration_ms"].take();
    (answer, whole)
}

#[test]
fn a_capped_result_is_cut_between_items_and_saved_whole() {
    let w = Sandbox::new(&[]);
    let uncut = events(&w, &["list", "500"]).timeless();
    for cap in (800..4000).step_by(211) {
        let (answer, whole) = capped(&w, cap, &["list", "500"]);
        let items = answer.data()["items"].as_array().unwrap();
        assert_eq!(whole, uncut);
        assert_eq!(items[..], uncut["data"]["items"].as_array().unwrap()[..items.len()]);
        assert_eq!(
            (&answer.data()["tags"], &answer.data()["total"]),
            (&json!(["a", "b"]), &json!(500))
        );
        assert_eq!(
            answer.json["warnings"][0]["context"]["lists"],
            json!([{"pointer": "/items", "returned": items.len(), "total": 500}])
        );
        assert!(answer.json.to_string().len() > cap - 60, "room is wasted: {answer:?}");
    }
    assert_eq!(
        events(&w, &["list", "2", "--max-output", "4000"]).timeless(),
        events(&w, &["list", "2"]).timeless()
    );
}

#[test]
fn the_cap_holds_for_failures_and_for_what_cannot_be_cut() {
    let w = Sandbox::new(&[]);
    let refused = events(&w, &["greet", "--max-output", "10"]);
    let least: usize = refused
        .refused("no room", "at least")
        .suggestion()
        .rsplit(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let long = json!({"text": "é".repeat(5000)}).to_string();
    let long_name = "é".repeat(100) + "/";
    for cap in [least + 5, least + 150, 2000] {
        assert_eq!(capped(&w, cap, &["say", &long]).0.data(), &json!(null));
        capped(&w, cap, &["list", "500", "--fail"]).0.error(3, "SOME_FAILED");
        capped(&w, cap, &["purge", &long_name.repeat(15)]).0.error(2, "ARG_ERROR");
    }
}

#[test]
fn an_answer_that_cannot_be_saved_is_not_cut() {
    let w = Sandbox::new(&[]);
    let answer =
        command(&w, &["list", "500", "--max-output=900"]).env("TMPDIR", w.path("gone")).answer();
    assert_eq!(
        (answer.data()["items"].as_array().unwrap().len(), answer.warning_codes()),
        (500, vec!["OUTPUT_NOT_SAVED"])
    );
}

#[test]
fn a_destructive_command_shows_its_preview_until_confirmed() {
    let w = Sandbox::new(&["f"]);
    let unconfirmed = events(&w, &["purge", "f"]);
    unconfirmed.error(2, "CONFIRMATION_REQUIRED");
    assert_eq!(unconfirmed.json["data"], json!([w.at("f")]));
    for args in
        [&["purge", "f", "--dry-run"][..], &["--confirm-destructive", "purge", "f", "--dry-run"]]
    {
        let dry = events(&w, args);
        assert_eq!((dry.data(), &dry.meta()["dry_run"]), (&json!([w.at("f")]), &json!(true)));
    }
    events(&w, &["purge", "f", "--confirm-destructive=false"]).refused("takes no value", "");
    assert!(w.path("f").exists());
    assert_eq!(events(&w, &["purge", "f", "--confirm-destructive"]).data()["value"], 1);
    assert!(!w.path("f").exists());
    events(&w, &["greet", "--dry-run"]).refused("unexpected argument '--dry-run'", "");
}

#[test]
fn a_suggested_command_keeps_the_base_and_survives_a_shell() {
    let w = Sandbox::new(&["elsewhere/"]);
    let names = [&b"it's $(a) \"b\"\n*"[..], b"-rf", b"\xff\xfe"]
        .map(|name| OsString::from_vec(name.to_vec()));
    for name in &names {
        w.write(w.path("my dir").join(name), "");
    }
    let refused = command(&w, &["purge", "--cwd", "my dir", "--"]).args(&names).answer();
    let confirmed = w
        .command("sh")
        .current_dir(w.path("elsewhere"))
        .args(["-c", refused.suggestion()])
        .answer();
    assert_eq!((&confirmed.data()["value"], w.snapshot("my dir").len()), (&json!(3), 1));

    let bogus = events(&w, &["greet", "--cwd", "my dir", "--bogus"]);
    let help = w.command("sh").args(["-c", bogus.suggestion().split('`').nth(1).unwrap()]).answer();
    assert_eq!(
        (&help.meta()["cwd"], &help.meta()["command"]),
        (&json!(w.at("my dir")), &json!("greet"))
    );
}

#[test]
fn validate_only_stops_after_validation() {
    let w = Sandbox::new(&["f"]);
    let valid = events(&w, &["purge", "f", "--validate-only", "--confirm-destructive"]);
    assert_eq!(
        (valid.data(), valid.stderr.as_str(), w.path("f").exists()),
        (&json!({"valid": true}), "", true)
    );
    assert_eq!(
        events(&w, &["purge", "--validate-only"]).error(2, "ARG_ERROR")["message"],
        "name at least one file"
    );
    events(&w, &["purge", "gone", "--validate-only"]).refused("does not exist", "");
}

#[test]
fn help_and_version_have_no_side_effect() {
    let w = Sandbox::new(&["f"]);
    for (args, shown) in [
        (&[][..], "Commands:"),
        (&["--help"], "--cwd <DIR>"),
        (&["purge", "f", "--confirm-destructive", "-h"], "--dry-run"),
        (&["help", "purge"], "Removes files"),
    ] {
        let answer = events(&w, args);
        assert!(
            answer.data().is_null()
                && answer.stderr.contains(shown)
                && answer.meta()["cwd"] == w.at(""),
            "{answer:?}"
        );
        let text = command(&w, args).args(["--output", "text"]).output().unwrap();
        assert_eq!(
            (text.status.code(), text.stdout, text.stderr.len()),
            (Some(0), answer.stderr.into_bytes(), 0),
            "{args:?}"
        );
    }
    assert!(w.path("f").exists());
    assert_eq!(
        command(&w, &["--version"]).env("CI", "true").output().unwrap().stdout,
        b"events 1.2.3\n"
    );
    assert_eq!(
        events(&w, &["--version", "--json"]).data(),
        &json!({"name": "events", "version": "1.2.3"})
    );
}

#[test]
fn a_near_miss_gets_a_did_you_mean_without_colour() {
    let w = Sandbox::new(&[]);
    for (args, meant) in [
        (&["gret"][..], "'greet'"),
        (&["list", "1", "--fial"], "'--fail'"),
        (&["greet", "--timout", "1s"], "'--timeout'"),
    ] {
        let answer = command(&w, args).env("CLICOLOR_FORCE", "1").answer();
        assert!(
            !answer
                .refused("", &format!("Did you mean {meant}"))
                .json
                .to_string()
                .contains("u001b")
        );
    }
    events(&w, &["list"]).refused("required arguments were not provided: <COUNT>", "list --help");
    events(&w, &["greet", "--timeout", "soon"])
        .refused("invalid value 'soon' for --timeout", "30s");
    events(&w, &["greet", "--format", "xml"])
        .refused("invalid value 'xml' for --format", "`json` or `text`");
}

#[test]
fn arbitrary_arguments_always_give_one_valid_envelope() {
    const WORDS: &str = "greet list say purge chain help --cwd --root --json --output --format=json --timeout --max-output \
        --dry-run --validate-only --help -h --fail -- - = --= ~ . .. d 0 3 900 1h json --cwd=d --cwd= --timeout=9e99 {} é";
    let words: Vec<&str> = WORDS.split(' ').collect();
    let w = Sandbox::new(&["d/"]);
    let mut rng = fastrand::Rng::with_seed(0x5eed);
    let mut exits = std::collections::BTreeSet::new();
    for _ in 0..400 {
        let args: Vec<OsString> = (0..rng.usize(..6))
            .map(|_| {
                let mut bytes = if rng.u8(..8) == 0 {
                    Vec::new()
                } else {
                    words[rng.usize(..words.len())].into()
                };
                bytes.extend((0..rng.usize(..24).saturating_sub(20)).map(|_| rng.u8(1..)));
                OsString::from_vec(bytes)
            })
            .collect();
        // `--json` keeps an accidental `-V` in JSON.
        let answer = command(&w, &["--json"]).args(&args).answer();
        assert_ne!(answer.json["error"]["code"], "PANIC", "{args:?}: {answer:?}");
        exits.insert(answer.meta()["exit_code"].as_u64().unwrap());
    }
    assert!(exits.contains(&0) && exits.contains(&2), "{exits:?}");
}
