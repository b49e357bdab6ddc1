use super::people;
use agentcli_tests::{Run, Sandbox};
use serde_json::json;

const KEY: &str = "hunter2-\"long\"";

#[test]
fn nothing_that_the_framework_says_has_a_secret_in_it() {
    let w = Sandbox::new(&["f"]);
    let lines: [&[&str]; 13] = [
        &["remove", "f", "--token", "hunter2"],
        &["remove", "f", "--token=hunter2"],
        &["login", "--api-key", "hunter2 x"],
        &["login", "-khunter2 \n"],
        &["login", "--pin", "hunter2"],
        &["login", "--api-key", "--hunter2"],
        &["login", "--fail"],
        &["login", "--fail", "-k", KEY],
        &["login", "--help"],
        &["help", "login"],
        &["unlock", "me", "--hunter2"],
        &["unlock", "me", "a", "hunter2"],
        &["manifest"],
    ];
    for (line, format) in lines.iter().flat_map(|line| [(line, "json"), (line, "text")]) {
        let output = people(&w, "--output")
            .arg(format)
            .args(*line)
            .env("PEOPLE_KEY", "hunter2-from-env")
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            said.len() > 20 && !said.contains("hunter2") && !said.contains("24681357"),
            "{line:?}: {said}"
        );
    }
}

#[test]
fn a_refusal_still_says_what_is_wrong() {
    let w = Sandbox::new(&["f"]);
    people(&w, "login -k k --pin abc")
        .answer()
        .refused("'--pin <PIN>', which is secret and so not shown: invalid digit", "--help");
    people(&w, "login --api-key --abc").answer().refused("write --api-key=VALUE", "--help");
    people(&w, "login -A --abc").answer().refused("write --api-key=VALUE", "--help");
    people(&w, "login -k k --bogus").answer().refused("'--bogus'", "--help");
    assert!(
        people(&w, "remove f --token t")
            .answer()
            .suggestion()
            .starts_with("Run the same command again")
    );
    assert!(
        people(&w, "remove f --token-from-file f")
            .answer()
            .suggestion()
            .ends_with(" f --token-from-file f")
    );
}

#[test]
fn long_secrets_are_scrubbed_from_errors_but_not_from_data() {
    let w = Sandbox::new(&[]);
    let answer = people(&w, "login --fail -k").arg(KEY).answer();
    let error = answer.error(8, "REFUSED");
    assert_eq!(error["message"], r#""[redacted]" was refused"#);
    assert_eq!(error["cause"], "401 for /?key=[redacted]");
    assert_eq!(error["context"]["sent"], json!(["[redacted]", "[redacted]", 7]));
    assert_eq!(answer.json["warnings"][0]["message"], "[redacted] is old");
    assert_eq!(people(&w, "login -k").arg(KEY).answer().data()["value"], KEY);
    assert_eq!(
        people(&w, "login --fail -k refused").answer().message(),
        r#""refused" was refused"#
    );
}

#[test]
fn a_secret_is_read_from_a_file_under_the_base() {
    let w = Sandbox::new(&["key"]);
    let utf16: Vec<u8> = "\u{feff}clé\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        (&b"-k\n"[..], "-k"),
        (b"\xef\xbb\xbfk\r\n", "k"),
        (b"a\r\nb\n\n", "a\r\nb\n"),
        (b"k", "k"),
        (&utf16, "clé"),
    ];
    for (content, value) in files {
        w.write("p/key", content);
        assert_eq!(
            people(&w, "login --api-key-from-file key --cwd p").answer().data()["value"],
            value
        );
    }
    assert_eq!(
        *people(&w, "unlock me --password-from-file=key").answer().data(),
        json!(["me", "key"])
    );
    w.write("key", KEY);
    assert_eq!(
        people(&w, "login --api-key-from-file key --fail").answer().suggestion(),
        "Renew [redacted]"
    );
    assert!(people(&w, "login --help").answer().stderr.contains("--api-key-from-file <PATH>"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs the files of /dev")]
fn a_file_that_holds_no_secret_is_refused() {
    let w = Sandbox::new(&["key"]);
    w.write("empty", "\n").write("binary", b"\xff\x00");
    for (line, message, suggestion) in [
        ("login --api-key-from-file gone", "does not exist", "spelling"),
        ("login --api-key-from-file empty", "is empty", "Write the secret"),
        ("login --api-key-from-file binary", "is not text", "UTF-8"),
        ("login --api-key-from-file /dev/zero", "larger than 1 MiB", "only the secret"),
        ("login --api-key-from-file", "needs a value", "PATH"),
        ("login -k k --api-key-from-file key", "multiple times", "--help"),
        ("login -k k --pin-from key", "cannot be abbreviated", "--help"),
        ("unlock --password-from-file key me", "cannot come here", "where <PASSWORD> would go"),
    ] {
        people(&w, line).answer().refused(message, suggestion);
    }
}
