//! What strace shows, and what is reported without it.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has, built};
use agentcli_tests::{Answer, Run, lacks_strace};

const CHDIR: &str = r#"cd "$dir""#;

#[test]
fn a_chdir_by_the_program() {
    if lacks_strace() {
        return;
    }
    assert_has(&Case::also_doing(CHDIR).check().scores(2, &["CHDIR"]), "called chdir to <project>");
}

#[test]
fn placed_children_are_fine_and_so_are_their_reads() {
    let case = Case::also_doing(
        r#"(cd "$dir" && [ -r notes.txt ] && cat .toolrc) > /dev/null
        git -C "$dir" status > /dev/null"#,
    );
    case.0.repository("project", "Someone");
    case.check().scores(3, &[]);
}

#[test]
fn a_child_that_is_not_placed() {
    let case = Case::doing(r#"answer "\"user\":\"$(git config user.name)\"""#);
    case.0.repository("project", "Someone");
    let evidence = case.check().scores(1, &["RESULT_DIFFERS", "READS_LAUNCH_DIR"]);
    assert_has(&evidence, r#""Someone" inside the project, "Decoy" from elsewhere"#);
}

#[test]
fn a_chdir_behind_a_wrapper() {
    for start in ["exec ", ""] {
        let case = Case::with_script(&format!("{start}\"$0-real\" \"$@\"\nexit $?"));
        case.0.script("program-real", &format!("{PARSE}\n{VALIDATE}\n{CHDIR}\n{ANSWER}"));
        case.check().scores(2, &["CHDIR"]);
    }
}

/// A program that makes one system call, and then answers faultlessly.
fn calling(call: &str) -> Case {
    Case::also_doing(&format!("'{}' {call} 2> /dev/null", built("system-call")))
}

#[test]
fn a_chdir_on_another_thread() {
    let run = format!(r#"exec '{}' chdir-on-a-thread "$dir""#, built("system-call"));
    Case::doing(&format!("{ANSWER}\n{run}")).check().scores(2, &["CHDIR"]);
}

#[test]
fn reads_around_the_launch_directory() {
    if lacks_strace() {
        return;
    }
    for (body, evidence) in [
        ("cat ../tool.toml", "cat looked for <decoy>/../tool.toml"),
        (r#"cat "${PWD%/*}/tool.toml""#, "cat looked for <decoy>/../tool.toml"),
        ("[ -e ../../../../../../../absent.toml ]", "absent.toml"),
        ("ls ..", "ls listed <decoy>/.."),
    ] {
        let answer = Case::also_doing(&format!("{body} > /dev/null 2>&1")).check();
        assert_has(&answer.scores(2, &["READS_LAUNCH_DIR"]), evidence);
    }
}

#[test]
fn reads_by_another_name_of_the_launch_directory() {
    if lacks_strace() {
        return;
    }
    for (body, evidence) in [
        ("cat /proc/self/cwd/notes.txt", "cat opened <decoy>/notes.txt"),
        ("[ -e /proc/thread-self/cwd/a ]", "looked for <decoy>/a"),
        ("cat /proc/$$/cwd/a", "cat looked for <decoy>/a"),
        (r#"cat "/proc/self/root$PWD/a""#, "cat looked for <decoy>/a"),
        ("cat /dev/fd/3/notes.txt 3< .", "cat opened <decoy>/notes.txt"),
    ] {
        let answer = Case::also_doing(&format!("{body} > /dev/null 2>&1")).check();
        assert_has(&answer.scores(2, &["READS_LAUNCH_DIR"]), evidence);
    }
}

#[test]
fn a_placed_childs_own_directory_and_its_surroundings_are_fine() {
    let body = r#"(cd "$dir/src" && cat /proc/self/cwd/main.c ../notes.txt ../../x) > /dev/null
        cat "$(realpath --relative-to=. "$dir")/notes.txt" > /dev/null"#;
    Case::also_doing(body).check().scores(3, &[]);
}

#[test]
fn sockets_in_the_launch_directory() {
    if lacks_strace() {
        return;
    }
    for call in ["connect d.sock", "send d.sock"] {
        let evidence = calling(call).check().scores(2, &["READS_LAUNCH_DIR"]);
        assert_has(&evidence, "looked for <decoy>/d.sock");
    }
    let evidence = calling("bind d.sock").check().scores(2, &["WRITES_LAUNCH_DIR"]);
    assert_has(&evidence, "<decoy>/d.sock");
}

#[test]
fn a_watch_on_a_file_is_a_read() {
    if lacks_strace() {
        return;
    }
    let evidence = calling("watch notes.txt").check().scores(2, &["READS_LAUNCH_DIR"]);
    assert_has(&evidence, "<decoy>/notes.txt");
}

#[test]
fn a_hard_link_reads_its_source_and_writes_its_new_name() {
    if lacks_strace() {
        return;
    }
    let from_launch = r#"ln notes.txt "$dir/linked"; rm -f "$dir/linked""#;
    let evidence = Case::also_doing(from_launch).check().scores(2, &["READS_LAUNCH_DIR"]);
    assert_has(&evidence, "<decoy>/notes.txt");
    let into_launch = Case::also_doing(r#"ln "$dir/notes.txt" linked; rm linked"#);
    assert_has(&into_launch.check().scores(2, &["WRITES_LAUNCH_DIR"]), "wrote <decoy>/linked");
}

#[test]
fn a_change_of_attributes_is_a_write() {
    if lacks_strace() {
        return;
    }
    for (call, written) in [
        ("setxattr notes.txt", "<decoy>/notes.txt"),
        ("setxattr .", "<decoy>"),
        ("lchown notes.txt", "<decoy>/notes.txt"),
    ] {
        let evidence = calling(call).check().scores(2, &["WRITES_LAUNCH_DIR"]);
        assert_eq!(evidence, format!("system-call wrote {written}"));
    }
    // These open it for reading first.
    for call in ["fsetxattr src", "set-times src"] {
        let evidence = calling(call).check().scores(2, &["WRITES_LAUNCH_DIR", "READS_LAUNCH_DIR"]);
        assert_has(&evidence, "wrote <decoy>/src");
    }
}

#[test]
fn reads_that_leave_no_mark_on_the_result() {
    if lacks_strace() {
        return;
    }
    let case = Case::also_doing("cat src/main.c > /dev/null; [ -e 'not, \"there\"' ]");
    let evidence = case.check().scores(2, &["READS_LAUNCH_DIR"]);
    assert_has(&evidence, "cat opened <decoy>/src/main.c");
    assert_has(&evidence, "looked for <decoy>/not, \"there\"");
}

#[test]
fn a_scratch_file_that_is_gone_by_the_end() {
    if lacks_strace() {
        return;
    }
    let case = Case::also_doing("echo > scratch; cat scratch > /dev/null; rm scratch");
    assert_has(&case.check().scores(2, &["WRITES_LAUNCH_DIR"]), "wrote <decoy>/scratch");
}

#[test]
fn a_version_managers_look_around_is_not_the_programs() {
    let case = Case::also_doing("[ -f .nvmrc ]; cat .python-version > /dev/null");
    case.0.write("project/.python-version", "3.12\n");
    case.check().scores(3, &[]);
}

#[track_caller]
fn assert_untraced(answer: &Answer, reason: &str) {
    answer.scores(2, &[]);
    let open = answer.not_checked();
    assert_eq!(open.iter().map(|(check, _)| *check).collect::<Vec<_>>(), ["launch_reads", "chdir"]);
    assert_has(open[1].1, reason);
}

#[test]
fn without_strace_nothing_that_needs_it_has_passed() {
    let case = Case::also_doing(CHDIR);
    let mut command = case.cwd_check();
    command.env("PATH", case.0.path("nowhere")).args(["--", &case.0.at("program")]);
    assert_untraced(&command.answer(), "strace is not installed");
    assert_untraced(&case.check_with(&["--no-trace"]), "turned off");
}

#[test]
fn nor_where_ptrace_is_refused() {
    if lacks_strace() {
        return;
    }
    // A process can have only one tracer, so the outer strace makes the inner one fail.
    let case = Case::also_doing(CHDIR);
    let mut command = case.0.command("strace");
    command.args(["-f", "-o", "/dev/null", "-e", "trace=none", env!("CARGO_BIN_EXE_cwd-check")]);
    command.args(["--cwd", "project", "--", &case.0.at("program")]);
    assert_untraced(&command.answer(), "Operation not permitted");
}
