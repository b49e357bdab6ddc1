//! A list that changes between two pages.

use super::{LISTS, run};
use crate::mcp::client::Client;
use agentcli_tests::{Run, Sandbox};
use serde_json::{Value, json};
use std::ops::Range;

fn write_lines(w: &Sandbox, numbers: Range<u64>) {
    w.write("lines", numbers.map(|n| format!("{n:0200}\n")).collect::<Vec<_>>().concat());
}

/// The envelope of a page, or the last line of a stream.
fn last_line(w: &Sandbox, flags: &str) -> Value {
    let stdout = run(w, LISTS, &format!("lines {flags}")).output().unwrap().stdout;
    serde_json::from_str(str::from_utf8(&stdout).unwrap().lines().last().unwrap()).unwrap()
}

fn cursor(answer: &Value) -> &str {
    answer["meta"]["pagination"]["next_cursor"].as_str().unwrap()
}

#[track_caller]
fn has_changed(answer: &Value) -> bool {
    if answer["ok"] == true {
        return false;
    }
    let meta = &answer["meta"];
    assert_eq!((&answer["error"]["code"], &meta["exit_code"]), (&json!("LIST_CHANGED"), &json!(6)));
    assert!(answer["data"].is_null() && meta["pagination"].is_null(), "{answer}");
    assert_eq!(meta["items_emitted"].as_u64().unwrap_or(0), 0, "{answer}");
    true
}

/// Both outlive the program that made them, which may be built again by another compiler.
#[test]
#[cfg(unix)] // The base is part of them.
fn a_cursor_and_a_preview_token_are_the_same_in_every_build() {
    let w = Sandbox::new(&[]);
    let page = run(&w, LISTS, "count --cwd / --limit 2").answer().json;
    assert_eq!(cursor(&page), "c55b4671ec95bx2m4e7262e9");
    let preview = run(&w, env!("CARGO_BIN_EXE_protected"), "wipe --cwd / --dry-run pwd").answer();
    assert_eq!(preview.meta()["preview_token"], "pa1ec9d5c0e438faa");
}

#[test]
fn a_cursor_fails_exactly_when_the_items_before_it_have_moved() {
    let w = Sandbox::new(&[]);
    let ways = [
        "--limit 9",
        "--limit 9 --fields a",
        "--max-output 2500",
        "--max-output 1000 --fields a --limit 0",
        "--limit 9 --stream",
        "--max-output 2500 --stream --fields a",
    ];
    for (first, next) in ways.iter().zip(ways.iter().cycle().skip(1)) {
        write_lines(&w, 1..500);
        let flags = format!("{next} --cursor {}", cursor(&last_line(&w, first)));
        for (lines, is_changed) in [
            (1..500, false),
            (1..600, false),
            (2..500, true),
            (0..500, true),
            (1..3, true),
            (0..0, true),
        ] {
            write_lines(&w, lines.clone());
            assert_eq!(has_changed(&last_line(&w, &flags)), is_changed, "{first}, {lines:?}");
        }
    }
}

#[test]
fn an_item_too_large_for_its_page_is_checked_too() {
    let w = Sandbox::new(&[]);
    let large = |text: &str| format!("{}\n", text.repeat(3000));
    w.write("lines", ["a", "b", "c"].map(large).concat());
    let flags =
        format!("--max-output 1000 --cursor {}", cursor(&last_line(&w, "--max-output 1000")));
    assert!(!has_changed(&last_line(&w, &flags)));
    w.write("lines", ["b", "c"].map(large).concat());
    assert!(has_changed(&last_line(&w, &flags)));
}

#[test]
fn a_person_is_told_and_the_skill_says_what_to_do() {
    let w = Sandbox::new(&[]);
    let said = |flags: &str| {
        let output = run(&w, LISTS, &format!("lines --output text --limit 2 {flags}")).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    write_lines(&w, 0..9);
    let flags = format!("--cursor {}", said("").split_whitespace().last().unwrap());
    assert!(!said(&flags).contains("error"));
    write_lines(&w, 2..9);
    assert!(said(&flags).contains("Start again without --cursor"));
    let skill = run(&w, LISTS, "skill --json").answer().data()["text"].to_string();
    assert!(skill.contains("`LIST_CHANGED`") && skill.contains("start again without"), "{skill}");
}

#[test]
fn an_mcp_client_is_told_in_its_own_words() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut run(&w, LISTS, "mcp"));
    write_lines(&w, 0..500);
    // The page is cut to size after the command has run.
    let first = client.call("lines", json!({"limit": 0})).json;
    let next = json!({"cursor": cursor(&first)});
    assert!(!has_changed(&client.call("lines", next.clone()).json));
    write_lines(&w, 100..500);
    let refused = client.call("lines", next);
    let advice = refused.suggestion();
    assert!(advice.contains("without cursor") && advice.contains("raise limit"), "{advice}");
    assert_eq!(client.call("lines", json!({})).data()[0]["text"], format!("{:0200}", 100));
}

#[test]
fn a_failure_before_the_cursor_is_no_change() {
    let w = Sandbox::new(&[]);
    write_lines(&w, 0..9);
    let flags = format!("--cursor {}", cursor(&last_line(&w, "--limit 2")));
    std::fs::remove_file(w.path("lines")).unwrap();
    let failed = last_line(&w, &flags);
    assert_eq!((&failed["ok"], &failed["warnings"]), (&json!(false), &json!([])));
}

#[test]
fn an_equal_item_in_the_cursors_place_hides_no_change() {
    let w = Sandbox::new(&[]);
    for way in ["--limit 2", "--limit 2 --stream"] {
        w.write("lines", "a\nx\nb\nx\nc\n");
        let flags = format!("--cursor {}", cursor(&last_line(&w, way)));
        w.write("lines", "b\nx\nc\n");
        assert!(has_changed(&last_line(&w, &flags)), "{way}");
    }
}
