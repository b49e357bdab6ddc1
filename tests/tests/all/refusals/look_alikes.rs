//! A name that looks like one on the disk, but is not that one.

use super::{MISTAKEN, follow, launch, offers, refused};
use crate::mcp::client::Client;
use agentcli_tests::{Run, Sandbox};
use serde_json::{Value, json};
use std::fs;

const DECOMPOSED: &str = "pla\u{308}ne";
const COMPOSED: &str = "pl\u{e4}ne";

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn no_look_alike_is_made_unless_it_is_asked_for() {
    for (on_disk, given, difference) in [
        (DECOMPOSED, COMPOSED, r"is `pla\u{308}ne`, not `pl\u{e4}ne`"),
        (COMPOSED, DECOMPOSED, r"is `pl\u{e4}ne`, not `pla\u{308}ne`"),
        ("a\u{a0}b", "./a b", r"is `a\u{a0}b`, not `a b`"),
        ("9.41\u{202f}AM", "9.41 AM", r"\u{202f}"),
        ("vi\u{ea}\u{323}t", "vi\u{1ec7}t", r"\u{323}"),
        ("a-b", "a\u{2011}b", r"\u{2011}"),
        ("a\u{2010}b", "a-b", r"\u{2010}"),
        ("it\u{2019}s", "it's", r"\u{2019}"),
        ("a\u{a0}b/\u{1112}\u{1161}\u{11ab}", "a b/\u{d55c}", r"is `a\u{a0}b`, not `a b`"),
    ] {
        let w = Sandbox::new(&[on_disk]);
        let answer = refused(&w, &mut launch(&w, MISTAKEN, &["write", given]), "ARG_ERROR");
        assert!(answer.message().contains(difference), "{answer:?}");
        let [meant, literal] = offers(&answer)[..] else { panic!("{answer:?}") };
        assert!(meant.is_ascii(), "it can be typed as it is: {meant}");

        let before = fs::read(w.path(on_disk)).unwrap();
        follow(&w, &format!("{MISTAKEN} write {meant}")).answer().data();
        assert!(fs::read(w.path(on_disk)).unwrap() != before && !w.path(given).exists());
        follow(&w, &format!("{MISTAKEN} write {literal}")).answer().data();
        assert!(w.path(given).exists(), "{given}");
    }
}

#[test]
fn a_name_that_only_resembles_another_is_an_ordinary_new_one() {
    let w = Sandbox::new(&[DECOMPOSED, "a b"]);
    for name in ["pl\u{f6}ne", "plane", "a  b", DECOMPOSED] {
        launch(&w, MISTAKEN, &["write", name]).answer().data();
        assert!(w.path(name).is_file());
    }
}

#[test]
fn it_is_noticed_wherever_a_path_comes_in() {
    let w = Sandbox::new(&["a\u{a0}b/f"]);
    let [faults, declaring] = [env!("CARGO_BIN_EXE_faults"), env!("CARGO_BIN_EXE_declaring")];
    for (program, args) in [
        (faults, &["lint", "a b/f"][..]),
        (faults, &["lint", &w.at("a b/f")]),
        (faults, &["lint", "--cwd", "a b", "f"]),
        (declaring, &["--json", "fmt", "a b/f"]),
    ] {
        let answer = refused(&w, &mut launch(&w, program, args), "ARG_ERROR");
        assert!(answer.message().contains("looks the same"), "{answer:?}");
    }

    let mut client = Client::greet(&mut launch(&w, faults, &["mcp"]));
    let answer = client.call("lint", json!({"paths": ["a b/f"]}));
    let [meant] = offers(&answer)[..] else { panic!("{answer:?}") };
    assert!(meant.is_ascii());
    assert_eq!(serde_json::from_str::<Value>(meant).unwrap(), w.at("a\u{a0}b/f"));
}
