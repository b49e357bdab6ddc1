//! Usage errors of a command that has a secret.

use super::{PEOPLE, run};
use agentcli_tests::{Run, Sandbox};

#[test]
fn an_unexpected_value_is_never_quoted() {
    let w = Sandbox::new(&[]);
    let lines: [&[&str]; 10] = [
        &["login", "hunter2"],
        &["login", "--api-key=", "hunter2"],
        &["login", "--api-key=", "--hunter2"],
        &["login", "--api-key", "k", "hunter2"],
        &["login", "--", "--hunter2"],
        &["login", "--api-key hunter2"],
        &["login", "--fail=hunter2"],
        &["remove", "f", "hunter2"],
        &["remote", "hunter2"],
        &["--schema", "remote", "hunter2"],
    ];
    let mut quoted = Vec::new();
    for (line, format) in lines.iter().flat_map(|line| [(line, "json"), (line, "text")]) {
        let output = run(&w, PEOPLE, "--output").arg(format).args(*line).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        quoted.extend(said.contains("hunter2").then_some(said));
    }
    assert_eq!(quoted, [""; 0]);
    run(&w, PEOPLE, "login k").answer().refused("unexpected argument", "the secret --api-key");
    run(&w, PEOPLE, "remote psh").answer().refused("subcommand", "Did you mean 'push'");
    run(&w, PEOPLE, "who plain").answer().refused("'plain'", "--help");
}

#[test]
fn a_missing_secret_is_named_with_each_way_to_give_it() {
    let w = Sandbox::new(&[]);
    let ways = "--api-key-from-file <PATH>, or set the variable PEOPLE_KEY";
    for line in ["login", "login --api-key"] {
        run(&w, PEOPLE, line).answer().refused("--api-key", ways);
        let text = run(&w, PEOPLE, "--output text").args(line.split(' ')).output().unwrap().stderr;
        assert!(String::from_utf8(text).unwrap().contains(ways));
    }
    let positional = run(&w, PEOPLE, "unlock me").answer();
    positional.refused("<PASSWORD>", "--password-from-file <PATH>. Run");
}
