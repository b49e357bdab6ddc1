//! `factory install`.

use crate::site::{Site, column, finish, start};
use agentcli_tests::Run;
use serde_json::json;

#[test]
fn installing_again_changes_nothing_and_keeps_edits() {
    let site = Site::installed();
    site.write("target/.factory/prompts/user.md", "edited");
    let before = site.snapshot("target");
    let outcomes = column(&site.call(&["install"]).data()["files"], "outcome");
    assert_eq!(outcomes, json!(["unchanged", "unchanged", "kept", "unchanged", "unchanged"]));
    assert!(site.snapshot("target") == before);
}

#[test]
fn a_gitignore_keeps_its_bytes_and_its_line_ending() {
    let site = Site::bare();
    let cases: [(&[u8], &str); 6] = [
        (b"", "/.factory/data/\n/.factory/.env\n"),
        (b"*.log", "\n/.factory/data/\n/.factory/.env\n"),
        (b"*.log\r\n*.tmp", "\r\n/.factory/data/\r\n/.factory/.env\r\n"),
        (b"\xef\xbb\xbf/.factory/data/\r\n", "/.factory/.env\r\n"),
        (b"caf\xe9\n# /.factory/.env\n.factory/data/ \n", "/.factory/.env\n"),
        (b"/.factory/.env\n/.factory/data/", ""),
    ];
    for (existing, added) in cases {
        site.write("target/.gitignore", existing);
        for _ in 0..2 {
            site.call(&["install"]).data();
            let merged = std::fs::read(site.path("target/.gitignore")).unwrap();
            assert_eq!(merged, [existing, added.as_bytes()].concat());
        }
        site.git("target", &["check-ignore", "-q", ".factory/data/factory.db"]);
        site.git("target", &["check-ignore", "-q", ".factory/.env"]);
    }
}

#[test]
fn a_gitignore_that_git_cannot_read_is_left_and_fails_the_install() {
    let site = Site::bare();
    let path = site.path("target/.gitignore");
    site.write(&path, b"\xff\xfea\0\n\0");
    site.call(&["install"]).error(3, "GITIGNORE_NOT_MERGED");
    assert_eq!(std::fs::read(&path).unwrap(), b"\xff\xfea\0\n\0");

    std::fs::remove_file(&path).unwrap();
    std::os::unix::fs::symlink("../launch/task.md", &path).unwrap();
    site.call(&["install"]).error(3, "GITIGNORE_NOT_MERGED");
}

#[test]
fn concurrent_installs_merge_once() {
    let site = Site::bare();
    let installs = [(); 8].map(|()| start(site.factory_in("target", &["install"])));
    for install in installs {
        finish(install).data();
    }
    assert_eq!(site.read("target/.gitignore"), "/.factory/data/\n/.factory/.env\n");
}

#[test]
fn target_root_is_a_spelling_of_the_base() {
    let site = Site::bare();
    for line in [
        "--target-root ../target install",
        "install --target-root=../target",
        "install --cwd ../target",
        "--cwd ../target install --target-root ../target/src/..",
    ] {
        let answer = site.factory().args(line.split(' ')).answer();
        assert_eq!(answer.data()["files"][0]["path"], site.at("target/factory.yaml"), "{line}");
    }
    for line in [
        "install --target-root ../missing",
        "--target-root ../target install --cwd .",
        "--target-root ../target install --target-root .",
    ] {
        site.factory().args(line.split(' ')).answer().error(2, "ARG_ERROR");
    }
}
