//! Write protection, held by the running kernel.

mod exceptions;
mod hints;
mod temp_dir;

use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox, Terminal};
use serde_json::json;
use std::fs::{self, File};
use std::process::Command;

const PROTECTED: &str = env!("CARGO_BIN_EXE_protected");
const DECLARING: &str = env!("CARGO_BIN_EXE_declaring");

fn sandbox() -> Sandbox {
    Sandbox::new(&[
        "p/file",
        "p/dir/",
        "p/link -> ../outside/file",
        "outside/file",
        "tmp/",
        "home/",
    ])
}

fn launch(w: &Sandbox, program: &str, args: &[&str]) -> Command {
    let mut command = w.command(program);
    command.args(["--cwd", "p"]).args(args).env("TMPDIR", w.path("tmp"));
    command
}

#[track_caller]
fn assert_denied(answer: &Answer) {
    assert_eq!(answer.meta()["write_protected"], true, "{answer:?}");
    let advice = answer.suggestion();
    assert!(advice.contains("write protection") && advice.contains("`writable`"), "{answer:?}");
}

#[track_caller]
fn text(answer: &Answer) -> &str {
    answer.data()["value"].as_str().unwrap()
}

#[test]
fn a_safe_command_and_its_children_can_change_nothing() {
    let w = sandbox();
    // A private directory stays if the error names a file in it.
    let snapshot = || {
        let mut entries = w.snapshot("");
        entries.retain(|(path, _)| !path.to_str().unwrap().starts_with(&w.at("tmp/agentcli-")));
        entries
    };
    let before = snapshot();
    let mut derived = Client::greet(&mut launch(&w, PROTECTED, &["mcp"]));
    let mut adopted = Client::greet(&mut launch(&w, DECLARING, &["--mcp"]));
    for script in [
        "echo x > new",
        "echo x >> file",
        "echo x >> link",
        "echo x > ../tmp/new",
        r#"perl -e 'truncate "file", 0 or die $!'"#,
        "mv file moved",
        "mv file $TMPDIR/moved",
        "ln file hard",
        "ln -s file soft",
        "ln -s $PWD/file $TMPDIR/soft; echo x >> $TMPDIR/soft",
        "ln file $TMPDIR/hard || true; echo x >> $TMPDIR/hard; rm link",
        "rm file",
        "rmdir dir",
        "mkdir made",
        "mkfifo pipe",
    ] {
        assert_denied(&launch(&w, PROTECTED, &["look", script]).answer());
        assert_denied(&derived.call("look", json!({"script": script})));
        assert_denied(&adopted.call("look", json!({"script": script})));
        assert_eq!(snapshot(), before, "{script}");
    }
    assert_denied(&launch(&w, PROTECTED, &["write", "link"]).answer());
    assert_denied(&launch(&w, PROTECTED, &["show", "--json", "rm file"]).answer());
    assert_denied(&adopted.call("fmt_check", json!({"file": "file", "report": "file"})));
    let mut early = launch(&w, PROTECTED, &["look", "true"]);
    early.env("WRITE_FROM_THREAD", "early").answer().data();
    // Only the supervisor's thread, in the launch directory, has written.
    fs::remove_file(w.path("early")).unwrap();
    assert_eq!(snapshot(), before);
}

#[test]
fn so_can_no_call_that_stops_short_of_running() {
    let w = sandbox();
    for args in [
        &["change", "--dry-run", "rm file"][..],
        &["change", "--validate-only", "--early=rm file", "true"],
        &["wipe", "rm file"],
    ] {
        assert_denied(&launch(&w, PROTECTED, args).answer());
    }
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp"]));
    assert_denied(&client.call("change", json!({"script": "rm file", "dry_run": true})));
    assert_denied(&client.call("wipe", json!({"script": "rm file"})));
    assert!(w.path("p/file").exists());
}

#[test]
fn any_other_call_writes_as_before() {
    let w = sandbox();
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp"]));
    for answer in [
        launch(&w, PROTECTED, &["change", "touch ../a"]).answer(),
        launch(&w, PROTECTED, &["wipe", "--confirm-destructive", "touch ../b"]).answer(),
        launch(&w, DECLARING, &["--json", "look", "touch ../c"]).answer(),
        client.call("change", json!({"script": "touch ../d"})),
    ] {
        answer.data();
        assert_eq!(answer.meta().get("write_protected"), None);
    }
    let mut terminal = Terminal::start(&w, &[PROTECTED, "wipe", "echo x >> e"], &[]);
    terminal.wait_for("[y/N]").type_in("y\n");
    assert!(terminal.finish().0.success());
    assert!(["a", "b", "c", "d", "e"].iter().all(|name| w.path(name).exists()));
}

#[test]
fn ordinary_readers_work_and_leave_nothing() {
    let w = sandbox();
    w.repository("p", "Tester").write("p/file", "changed\n");
    let script = "git status --short; git diff --name-only; git log --format=%s; \
        t=$(mktemp -d); mkdir $t/d; printf 'b\\na\\n' > $t/d/f; mv $t/d/f $t/g; sort $t/g | head -n 1; \
        echo > /dev/null; echo > /dev/stderr; s=$(mktemp -p $SHM); rm $s; stat -c %a $TMPDIR/..";
    let answer = launch(&w, PROTECTED, &["look", script]).env("SHM", "/dev/shm").answer();
    assert_eq!(text(&answer), " M file\nfile\nStart\na\n700\n");
    assert_eq!(answer.meta()["write_protected"], true);
    launch(&w, PROTECTED, &["look", "--timeout=300ms", "mktemp; sleep 60"]).answer();
    assert_eq!(w.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn the_callers_own_files_take_the_output() {
    let w = sandbox();
    let mut look = launch(&w, PROTECTED, &["look", "echo said > /proc/$PPID/fd/2"]);
    let [out, err] = ["p/out", "p/err"].map(|name| File::create(w.path(name)).unwrap());
    assert!(look.stdout(out).stderr(err).status().unwrap().success());
    assert!(fs::read_to_string(w.path("p/out")).unwrap().starts_with(r#"{"ok":true"#));
    assert_eq!(fs::read_to_string(w.path("p/err")).unwrap(), "said\n");

    let mut look = launch(&w, PROTECTED, &["look", "echo x >> file"]);
    assert_denied(&look.stdin(File::open(w.path("p/file")).unwrap()).answer());
}

#[test]
fn under_allow_a_change_stays_inside_and_can_be_committed() {
    let w = sandbox();
    w.write("p/dir/f", "").repository("p", "Tester").worktree("p", "trees/one");
    let commit = "date +%N > new; git add new; git commit -qm Add";
    for (allowed, cwd) in [("p/dir", "p/dir"), ("trees/one", "trees/one"), ("trees", "trees/one")] {
        for (program, serve) in [(PROTECTED, "mcp"), (DECLARING, "--mcp")] {
            let mut client =
                Client::greet(&mut launch(&w, program, &[serve, "--allow", &w.at(allowed)]));
            let mut change =
                |script: &str| client.call("change", json!({"script": script, "cwd": w.at(cwd)}));
            let committed = change(commit);
            assert_eq!(committed.meta()["write_protected"], true, "{}", committed.data());
            assert_denied(&change(&format!("rm {}", w.at("p/file"))));
        }
    }
    assert_eq!(w.git("p", &["rev-list", "--count", "--all"]), "7");

    let flags = ["mcp", "--allow=dir", "--allow-worktrees"];
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &flags));
    w.worktree("p", "later");
    let cwd = w.at("later/dir");
    client.call("change", json!({"script": commit, "cwd": cwd})).data();
    assert_denied(&client.call("change", json!({"script": "rm ../file", "cwd": cwd})));
    assert_denied(&client.call("look", json!({"script": "rm new", "cwd": cwd})));
}

#[test]
fn a_git_file_alone_opens_no_repository() {
    let w = sandbox();
    w.repository("outside", "Tester").write("p/.git", "gitdir: ../outside/.git\n");
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp", "--allow=."]));
    let arguments = json!({"script": "rm ../outside/.git/HEAD", "cwd": w.at("p")});
    assert_denied(&client.call("change", arguments));
}

/// Answers Landlock's question for the version as a kernel would whose ABI is `$ABI`.
const OLD_KERNEL: &str = r#"
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <errno.h>
    #include <stdlib.h>
    #include <sys/syscall.h>
    long syscall(long n, long a, long b, long c, long d, long e, long f) {
        if (n == SYS_landlock_create_ruleset && !a) {
            errno = ENOSYS;
            return atoi(getenv("ABI"));
        }
        return ((long (*)(long, ...))dlsym(RTLD_NEXT, "syscall"))(n, a, b, c, d, e, f);
    }
"#;

#[test]
fn a_kernel_that_cannot_enforce_it_is_reported() {
    let w = sandbox();
    let library = w.library(OLD_KERNEL);
    for (abi, is_enforced) in [("-1", false), ("2", false), ("3", true)] {
        let kernel = [("LD_PRELOAD", &*library), ("ABI", abi)];
        let answer = launch(&w, PROTECTED, &["write", abi.trim_matches('-')]).envs(kernel).answer();
        assert_eq!(answer.meta()["write_protected"], is_enforced);
        assert_eq!(answer.json["ok"], !is_enforced);

        let mut client = Client::greet(launch(&w, DECLARING, &["--mcp"]).envs(kernel));
        let [_, last] = [(); 2].map(|()| client.call("look", json!({"script": "true"})));
        assert_eq!(last.meta()["write_protected"], is_enforced);
        assert_eq!(last.stderr.matches("write protection").count(), usize::from(!is_enforced));
    }
}

#[test]
fn a_read_only_server_holds_its_tools_to_that_with_no_option_of_the_authors() {
    let w = sandbox();
    let start = |options: &[&str]| {
        let mut server = w.command(env!("CARGO_BIN_EXE_adopted"));
        server.args(["--mcp", "--read-only"]).args(options).env("ADOPTED", "all-safe");
        Client::greet(server.env("TMPDIR", w.path("tmp")))
    };
    let script = |script: &str| json!({"cwd": w.at("p"), "script": script});
    let denied = start(&[]).call("sh", script("rm file"));
    assert_denied(&denied);
    assert!(denied.suggestion().contains("--writable") && w.path("p/file").exists());

    let mut with_cache = start(&["--writable", "cache"]);
    with_cache.call("sh", script("touch ../cache/entry")).data();
    assert_denied(&with_cache.call("sh", script("rm file")));

    let mut derived = Client::start(&w, &["mcp", "--read-only"]);
    assert_eq!(derived.call("look", json!({})).meta()["write_protected"], true);
    let options = ["mcp", "--read-only", "--writable=cache", "--setup=claude"];
    let line = crate::mcp::client::served(&w, &options).output().unwrap().stdout;
    assert!(String::from_utf8(line).unwrap().contains(&format!("--writable={}", w.at("cache"))));
    let idle = crate::mcp::client::served(&w, &["mcp", "--writable", "cache"]).output().unwrap();
    assert!(String::from_utf8_lossy(&idle.stderr).contains("Add --read-only"), "{idle:?}");
}
