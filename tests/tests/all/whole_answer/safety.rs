//! Calls that must change nothing: previews, validation, help and mistakes.

use super::{command, events};
use agentcli_tests::{Run, Sandbox};
use serde_json::json;
use std::ffi::OsString;
#[cfg(unix)]
use std::os::unix::ffi::OsStringExt;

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
    events(&w, &["purge", "f", "--confirm-destructive=false"])
        .refused("takes no value", "alone, or leave it out");
    assert!(w.path("f").exists());
    assert_eq!(events(&w, &["purge", "f", "--confirm-destructive"]).data()["value"], 1);
    assert!(!w.path("f").exists());
    events(&w, &["greet", "--dry-run"]).refused("unexpected argument '--dry-run'", "greet --help");
}

#[test]
#[cfg(unix)] // Names that are not Unicode.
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

    for own_flag in [&["-C", "my dir"][..], &["-Cmy dir"]] {
        let refused = command(w.write("my dir/f", ""), &["purge", "f"]).args(own_flag).answer();
        w.command("sh")
            .current_dir(w.path("elsewhere"))
            .args(["-c", refused.suggestion()])
            .answer()
            .data();
        assert!(!w.path("my dir/f").exists());
    }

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
    events(&w, &["purge", "gone", "--validate-only"])
        .refused("does not exist", "Check the spelling");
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
                .refused(
                    args.iter().rfind(|word| word.len() > 2).unwrap(),
                    &format!("Did you mean {meant}")
                )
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
