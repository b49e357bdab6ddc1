//! Exactly one envelope, whatever the command or the caller does.

mod cap;
mod safety;

use agentcli_tests::{Answer, Run, Sandbox, TMPDIR};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::fs::File;
#[cfg(unix)]
use std::os::unix::ffi::OsStringExt;
use std::process::Command;

const EVENTS: &str = env!("CARGO_BIN_EXE_events");

fn command(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(EVENTS);
    command.args(args).env(TMPDIR, w.root());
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
#[cfg_attr(windows, ignore = "`process::exit` is answered only under isolation")]
fn ending_the_process_is_answered() {
    let w = Sandbox::new(&[]);
    events(&w, &["exit", "5"]).error(1, "GENERAL_ERROR");
    if cfg!(target_env = "gnu") {
        assert!(events(&w, &["exit", "5"]).message().contains("status 5"));
        events(&w, &["exit", "0"]).error(1, "EXITED_EARLY");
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
        format!("cannot read the index: {}", std::io::Error::from_raw_os_error(2))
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
#[cfg_attr(windows, ignore = "a directory in use cannot be removed or renamed")]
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

#[test]
#[cfg(unix)] // It looks into a pipe.
fn a_non_blocking_stdout_gets_the_whole_answer() {
    let w = Sandbox::new(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    let mut child = command(&w, &["list", "20000"]).stdout(writer).spawn().unwrap();
    // The pipe fills before anything is read.
    agentcli_tests::eventually("the answer begins", || {
        rustix::io::ioctl_fionread(&reader).unwrap() > 0
    });
    let answer: Value = serde_json::from_reader(std::io::BufReader::new(reader)).unwrap();
    assert_eq!(
        (answer["data"]["items"][19999]["id"].as_u64(), child.wait().unwrap().code()),
        (Some(19999), Some(0))
    );
}

#[test]
#[cfg(unix)] // Names that are not Unicode.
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
