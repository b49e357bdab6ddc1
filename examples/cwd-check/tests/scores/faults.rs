//! One fault at a time, from score 3 down to 0.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has};
use agentcli::check::{Aspect, Fault};
use agentcli_tests::lacks_strace;
use serde_json::json;

#[test]
fn no_fault_scores_3() {
    if lacks_strace() {
        return;
    }
    let answer = Case::also_doing("").check();
    answer.scores(3, &[]);
    assert_eq!(answer.data()["passed"].as_array().unwrap().len(), 8);
}

#[test]
fn the_checks_keep_their_released_names() {
    let answer = Case::also_doing("").check_with(&["--no-trace"]);
    let passed =
        ["flag", "same_result", "absolute_paths", "meta_cwd", "missing_directory", "launch_writes"];
    assert_eq!(answer.data()["passed"], json!(passed));
    assert_eq!(Fault::FlagMissing.aspect(), Aspect::Flag);
}

#[test]
fn a_missing_directory_that_is_accepted() {
    let case = Case::with_script(&format!("{PARSE}\ndir=$(realpath -m \"$dir\")\n{ANSWER}"));
    assert_has(
        &case.check().scores(2, &["MISSING_DIR_ACCEPTED"]),
        "--cwd <missing>` exited with 0",
    );
}

#[test]
fn a_missing_directory_that_is_created() {
    let case = Case::with_script(&format!("{PARSE}\nmkdir -p \"$dir\"\n{VALIDATE}\n{ANSWER}"));
    assert_has(&case.check().scores(2, &["MISSING_DIR_ACCEPTED"]), "it created the directory");
}

#[test]
fn a_file_left_in_the_launch_directory() {
    let answer = Case::also_doing("echo done > run.log").check();
    assert_has(&answer.scores(2, &["WRITES_LAUNCH_DIR"]), "created <decoy>/run.log");
}

#[test]
fn a_file_changed_in_the_launch_directory_is_seen_without_strace() {
    let answer = Case::also_doing("echo '# DECOY' > notes.txt").check_with(&["--no-trace"]);
    assert_has(&answer.scores(2, &["WRITES_LAUNCH_DIR"]), "changed <decoy>/notes.txt");
}

#[test]
fn relative_paths_in_json() {
    let case = Case::doing(r#"answer '"files":["src/main.c","notes.txt"],"out_dir":"build"'"#);
    let evidence = case.check().scores(1, &["RELATIVE_PATH"]);
    let expected = [
        "data.files[0]: \"src/main.c\"",
        "data.files[1]: \"notes.txt\"",
        "data.out_dir: \"build\"",
    ];
    assert_eq!(evidence, expected.join("\n"));
}

#[test]
fn relative_paths_as_keys_in_messages_and_to_new_files() {
    let case = Case::doing(
        r#"touch "$dir/build/new.o"
        answer '"src/main.c":1,"made":"build/new.o","message":"see src/main.c:3","next_file":"b/c.o"'"#,
    );
    assert_eq!(case.check().scores(1, &["RELATIVE_PATH"]).lines().count(), 4);
}

#[test]
fn relative_paths_in_text() {
    let case = Case::doing(
        r#"printf '\033[1msrc/main.c\033[0m:3:1: unused\n M notes.txt\nread "my file.txt" again\n'"#,
    );
    case.0.write("project/my file.txt", "");
    let evidence = case.check().scores(1, &["RELATIVE_PATH", "META_CWD_MISSING"]);
    for path in ["src/main.c, in: src/main.c:3:1: unused", "notes.txt, in", "my file.txt, in"] {
        assert_has(&evidence, path);
    }
}

#[test]
fn paths_relative_to_the_launch_directory() {
    let case =
        Case::doing(r#"answer "\"path\":\"$(realpath --relative-to=. "$dir/src/main.c")\"""#);
    let evidence = case.check().scores(1, &["RESULT_DIFFERS", "RELATIVE_PATH"]);
    assert_has(&evidence, r#""src/main.c" inside the project, "../../../copy/project/src/main.c""#);
}

#[test]
fn no_meta_cwd() {
    let case = Case::doing(r#"echo "{\"files\":[\"$dir/src/main.c\"]}""#);
    assert_has(&case.check().scores(1, &["META_CWD_MISSING"]), "JSON without meta.cwd");
}

#[test]
fn a_meta_cwd_that_is_the_launch_directory_or_relative() {
    for (cwd, evidence) in [("$PWD", r#"reported "<decoy>""#), (".", r#"reported ".""#)] {
        let case =
            Case::doing(&format!(r#"file=$dir/notes.txt dir={cwd}; answer "\"file\":\"$file\"""#));
        assert_has(&case.check().scores(1, &["META_CWD_WRONG"]), evidence);
    }
}

#[test]
fn config_read_from_the_launch_directory() {
    if lacks_strace() {
        return;
    }
    let case = Case::doing(r#"answer "\"config\":\"is $(cat .toolrc)\",\"noise\":$$""#);
    let evidence = case.check().scores(1, &["RESULT_DIFFERS", "READS_LAUNCH_DIR"]);
    assert_has(
        &evidence,
        r#""is project/.toolrc" inside the project, "is # decoy" from elsewhere"#,
    );
    assert_has(&evidence, "cat opened <decoy>/.toolrc");
}

#[test]
fn an_existence_check_in_the_launch_directory_is_seen_without_strace() {
    let answer = Case::also_doing("[ -d src ] || exit 1").check_with(&["--no-trace"]);
    assert_has(&answer.scores(1, &["RESULT_DIFFERS"]), "cd <empty>");
}

#[test]
fn a_change_to_the_project_that_depends_on_the_launch_directory() {
    let case = Case::also_doing(r#"[ "$PWD" = "$dir" ] && touch "$dir/build/stamp""#);
    assert_has(&case.check().scores(1, &["RESULT_DIFFERS"]), "a change to build/stamp");
}

#[test]
fn a_flag_that_is_ignored() {
    let case = Case::with_script(&format!("{PARSE}\n{VALIDATE}\ndir=$PWD\n{ANSWER}"));
    let evidence = case.check().scores(1, &["FLAG_IGNORED", "META_CWD_WRONG"]);
    assert_has(&evidence, r#""<decoy>/src/main.c" from elsewhere"#);
}

#[test]
fn a_flag_that_is_refused() {
    if lacks_strace() {
        return;
    }
    let refuse = r#"[ $# = 0 ] || { echo "error: unknown option $1" >&2; exit 2; }"#;
    let answer = Case::with_script(&format!("{refuse}\n{PARSE}\n{VALIDATE}\n{ANSWER}")).check();
    assert_has(&answer.scores(1, &["FLAG_MISSING"]), "error: unknown option --cwd");
    let why = "the directory flag does not work";
    assert_eq!(answer.not_checked(), [("same_result", why), ("missing_directory", why)]);
}

#[test]
fn without_a_flag_the_report_lists_what_is_tied_to_the_launch_directory() {
    if lacks_strace() {
        return;
    }
    let case = Case::with_script("[ $# = 0 ] || exit 2; cat .toolrc > build/state; cd /");
    let codes =
        ["FLAG_MISSING", "META_CWD_MISSING", "WRITES_LAUNCH_DIR", "READS_LAUNCH_DIR", "CHDIR"];
    let evidence = case.check().scores(0, &codes);
    assert_has(&evidence, "created <decoy>/build/state\ncat opened <decoy>/.toolrc");
}

#[test]
fn a_flag_that_is_taken_for_an_operand() {
    Case::with_script(r#"echo hello "$@""#)
        .check()
        .scores(0, &["FLAG_MISSING", "META_CWD_MISSING"]);
}

#[test]
fn a_program_that_silently_follows_the_launch_directory_scores_0() {
    if lacks_strace() {
        return;
    }
    let codes = ["FLAG_IGNORED", "RELATIVE_PATH", "META_CWD_MISSING", "READS_LAUNCH_DIR"];
    assert_has(&Case::with_script("ls").check().scores(0, &codes), "ls listed <decoy>");
}
