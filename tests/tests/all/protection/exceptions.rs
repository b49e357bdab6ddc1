//! Where a protected call may write all the same.

use super::{DECLARING, PROTECTED, assert_denied, launch, sandbox, text};
use crate::mcp::client::{Client, tools};
use agentcli_tests::{Run, eventually};
use serde_json::json;
use std::fs;
use std::process::Stdio;

#[test]
fn writable_paths_are_the_exceptions() {
    let w = sandbox();
    let writable = format!("dir:file:link:~/.cache/tool:{}", w.at("made/here"));
    let look =
        |script| launch(&w, PROTECTED, &["look", script]).env("WRITABLE", &writable).answer();
    look("mkdir dir/a; echo x > file; touch ~/.cache/tool/a ../made/here/a").data();
    // A repository's link must not choose what may be written.
    for script in ["echo x > link", "rm file", "touch ~/.cache/other"] {
        assert_denied(&look(script));
    }
}

#[test]
fn a_missing_one_is_made_only_as_what_it_is_said_to_be() {
    let w = sandbox();
    let look = |variable, paths, script| {
        launch(&w, PROTECTED, &["look", script]).env(variable, paths).answer()
    };
    let before = w.snapshot("");
    for (path, script) in [("~/.tool.log", "echo x > ~/.tool.log"), ("target", "mkdir target")] {
        look("WRITABLE", path, "true").data();
        let denied = look("WRITABLE", path, script);
        assert_denied(&denied);
        let advice = denied.suggestion();
        assert!(advice.contains(&format!("`{path}`")) && advice.contains("`writable_files`"));
        assert_eq!(w.snapshot(""), before);
    }

    look("WRITABLE", "target/:~/.tool.d/", "touch target/a ~/.tool.d/a").data();
    let append = "echo x >> ~/.log/tool.log; echo x >> tool.lock";
    for _ in 0..2 {
        look("WRITABLE_FILES", "~/.log/tool.log:tool.lock", append).data();
    }
    assert_eq!(fs::read_to_string(w.path("home/.log/tool.log")).unwrap(), "x\nx\n");

    w.link("p/out", "../outside");
    assert_denied(&look("WRITABLE", "out/new/", "mkdir -p out/new/a"));
    assert!(!w.path("outside/new").exists());

    let flags = ["mcp", "--read-only", "--writable=~/.cache.d"];
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &flags));
    client.call("look", json!({"script": "touch ~/.cache.d/a"})).data();
}

#[test]
fn the_file_that_is_named_for_the_output_can_be_written() {
    let w = sandbox();
    let export = |args: &[&str]| launch(&w, PROTECTED, &["export"]).args(args).answer();
    for (args, file) in [
        (&["--to=new", "--first=test ! -e new"][..], "p/new"),
        (&["--to=sub/new", "--first=mkdir sub"], "p/sub/new"),
        (&["--to=file"], "p/file"),
        (&[], "p/export"),
    ] {
        assert_eq!(export(args).meta()["write_protected"], true);
        assert_eq!(fs::read_to_string(w.path(file)).unwrap(), "exported");
    }
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp", "--allow=."]));
    client.call("export", json!({"to": "dir/new"})).data();

    let before = w.snapshot("");
    assert_denied(&export(&["--to=file", "--first=touch beside"]));
    assert_denied(&export(&["--to=dir", "--first=touch dir/inside"]));
    for script in ["rm file", "echo > file", "mv file moved", "touch ../outside/new"] {
        assert_denied(&export(&["--to=other", "--first", script]));
    }
    export(&["--to=other", "--validate-only"]).data();
    client.call("export", json!({"to": "../outside/new"})).error(2, "ARG_ERROR");
    let mut read_only = Client::greet(&mut launch(&w, PROTECTED, &["mcp", "--read-only"]));
    assert_denied(&read_only.call("export", json!({"to": "other"})));
    assert_denied(&read_only.call("export", json!({"to": "file"})));
    assert_eq!(w.snapshot(""), before);

    let is_read_only =
        |client, tool: &str| tools(client)[tool]["annotations"]["readOnlyHint"] == true;
    assert!(!is_read_only(&mut client, "export") && is_read_only(&mut read_only, "export"));
}

#[test]
fn a_project_in_shared_memory_is_protected_too() {
    let w = sandbox();
    let project = tempfile::tempdir_in("/dev/shm").unwrap();
    let file = project.path().join("file");
    fs::write(&file, "kept").unwrap();
    let mut inside = w.command(PROTECTED);
    assert_denied(&inside.args(["look", "rm file"]).current_dir(&project).answer());
    assert_denied(&launch(&w, PROTECTED, &["write"]).arg(&file).answer());
    let mut adopted = Client::greet(&mut launch(&w, DECLARING, &["--mcp"]));
    assert_denied(&adopted.call("fmt_check", json!({"file": "file", "report": file})));
    assert_eq!(fs::read_to_string(file).unwrap(), "kept");
}

#[test]
fn under_allow_a_separate_git_directory_takes_commits() {
    let w = sandbox();
    w.repository("p", "Tester").git("p", &["init", "-q", "--separate-git-dir", &w.at("store")]);
    let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp", "--allow=."]));
    let script = "touch new; git add new; git commit -qm Add; git log -1 --format=%s";
    assert_eq!(text(&client.call("change", json!({"script": script}))), "Add\n");
}

/// Says of every file system that it is 9p.
const NINE_P: &str = r"
    #include <sys/vfs.h>
    int fstatfs(int fd, struct statfs *found) { found->f_type = 0x01021997; return 0; }
";

#[test]
fn on_9p_an_allowed_directory_is_held_open_while_the_worker_runs() {
    let w = sandbox();
    let library = w.library(NINE_P);
    let script = "touch dir/started; while [ -e dir/started ]; do sleep 0.02; done";
    let mut look = launch(&w, PROTECTED, &["look", script]);
    look.envs([("WRITABLE", "dir"), ("LD_PRELOAD", &library)]).stdout(Stdio::null());
    let mut supervisor = look.spawn().unwrap();
    eventually("the command runs", || w.path("p/dir/started").exists());
    let descriptors = fs::read_dir(format!("/proc/{}/fd", supervisor.id())).unwrap();
    let open: Vec<_> = descriptors.filter_map(|it| it.unwrap().path().read_link().ok()).collect();
    fs::remove_file(w.path("p/dir/started")).unwrap();
    assert!(supervisor.wait().unwrap().success());
    assert!(open.contains(&w.path("p/dir")), "{open:?}");
}
