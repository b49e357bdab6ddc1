//! What resembles a fault and is none.

use crate::{Case, Scored, assert_has};
use agentcli_tests::lacks_strace;

#[test]
fn strings_that_only_look_like_paths() {
    let case = Case::doing(
        r#"answer '"command":"build","step":"src","type":"text/html","branch":"origin/main",
        "url":"https://example.invalid/src/main.c","version":"1.2.3","ratio":"1/2","sep":".",
        "pattern":"src/*.c","message":"read and/or write","path":"api/v1/users","host":"a.org",
        "entry":{"name":"notes.txt","path":"'"$dir"'/notes.txt"}'"#,
    );
    case.check().scores(3, &[]);
}

#[test]
fn words_and_absolute_paths_with_spaces_in_text() {
    let case = Case::doing(r#"echo build; echo "the src of $dir/my notes.txt is fine, e.g. 1/2.""#);
    case.0.write("project/my notes.txt", "");
    case.check().scores(1, &["META_CWD_MISSING"]);
}

#[test]
fn volatile_fields_in_json() {
    // `duration_ms` is steady inside the project, so only its name can excuse it.
    let case = Case::doing(
        r#"mkdir "$dir/build/$$"
        answer "\"a\":$$,\"b\":\"$(date +%s)\",\"$(mktemp -u)\":1,\"duration_ms\":${#PWD}""#,
    );
    case.check().scores(3, &[]);
}

#[test]
fn volatile_words_and_order_in_text() {
    let case = Case::also_doing(r#"echo "job $$ took ${#PWD} ms at $(date)"; seq 9 | shuf"#);
    case.check().scores(3, &[]);
}

#[test]
fn a_volatile_word_hides_nothing_else_in_its_line() {
    let case = Case::also_doing(r#"echo "job $$ saw ${#PWD} files""#);
    assert_has(&case.check().scores(1, &["RESULT_DIFFERS"]), "job # saw # files");
}

#[test]
fn output_that_is_all_volatile_has_not_passed() {
    if lacks_strace() {
        return;
    }
    let answer = Case::doing("od -An -N40 -tu1 /dev/urandom | tr -dc 0-9 | tr 0-9 g-p").check();
    assert_eq!(
        answer.not_checked(),
        [("same_result", "all of the output changes from run to run")]
    );
}

#[test]
fn bytes_that_are_not_utf8() {
    Case::also_doing(r"printf 'caf\351 \377\n'").check().scores(3, &[]);
}

#[test]
fn pretty_json_after_a_log_line() {
    let case =
        Case::doing(r#"printf '[1] start\n{\r\n "meta": {\r\n "cwd": "%s"}\r\n}\r\n' "$dir""#);
    case.check().scores(3, &[]);
}
