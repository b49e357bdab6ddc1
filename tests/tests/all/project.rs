//! The project root and config files follow the base.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::json;

#[track_caller]
fn t(w: &Sandbox, args: &[&str]) -> Answer {
    w.command(env!("CARGO_BIN_EXE_paths")).args(args).answer()
}

#[test]
fn the_project_root_is_the_nearest_marked_directory_and_leaves_the_base_alone() {
    let w = Sandbox::new(&["t.root", "r/.git/", "r/src/", "wt/.git", "wt/s/"]);
    for (base, root) in [("r/src", "r"), ("r", "r"), ("wt/s", "wt")] {
        let answer = t(&w, &["--cwd", base, "status", "x"]);
        assert_eq!(
            answer.data(),
            &json!({"root": w.at(root), "paths": [w.at(&format!("{root}/x"))]})
        );
        assert_eq!(
            (&answer.meta()["project_root"], &answer.meta()["cwd"]),
            (&json!(w.at(root)), &json!(w.at(base)))
        );
    }
    assert_eq!(
        t(&w, &["--cwd", "r/src", "remote", "add"]).meta()["project_root"],
        w.at(""),
        "inherited from the group"
    );
    assert_eq!(t(&w, &["--cwd", "r/src", "where"]).meta().get("project_root"), None);
}

#[test]
fn config_is_found_from_the_base_and_never_from_the_launch_directory() {
    let w = Sandbox::new(&["launch/", "p/deep/", "bare/"]);
    w.write("launch/t.toml", "v = 1").write("p/t.toml", "v = 2");
    let from_launch = |base| {
        w.command(env!("CARGO_BIN_EXE_paths"))
            .current_dir(w.path("launch"))
            .args(["show", "--cwd", base])
            .answer()
    };
    for base in ["../p", "../p/deep"] {
        let answer = from_launch(base);
        assert_eq!(
            (&answer.data()["v"], &answer.meta()["config_sources"]),
            (&json!(2), &json!([w.at("p/t.toml")]))
        );
    }
    let none = from_launch("../bare");
    assert_eq!((none.data(), none.meta().get("config_sources")), (&json!(null), None));
}

#[test]
fn the_nearest_config_wins() {
    let w = Sandbox::new(&[]);
    w.write("t.toml", "v = 1").write("p/t.toml", "v = 2");
    assert_eq!(t(&w, &["--cwd", "p", "show"]).data()["v"], 2);
}

#[test]
fn paths_in_a_config_resolve_against_its_directory_unless_they_name_a_base() {
    let w = Sandbox::new(&[".git/", "c/s/pkgs/", "c/job.sh"]);
    w.write("c/t.toml", "pkgs = 'pkgs'\nhere = 'h'\ntop = 't'\n[[jobs]]\nscript = 'job.sh'");
    let expected = json!({"v": 0, "name": "", "pkgs": w.at("c/pkgs"), "here": w.at("c/s/h"), "top": w.at("t"), "jobs": [{"script": w.at("c/job.sh")}]});
    assert_eq!(t(&w, &["--cwd", "c/s", "show"]).data(), &expected);
    assert_eq!(t(&w, &["--cwd", "c/s", "show", "--config", "../t.toml"]).data(), &expected);

    w.write("c/t.toml", "[[jobs]]\nscript = 'gone.sh'");
    let answer = t(&w, &["--cwd", "c/s", "show"]);
    answer.error(1, "CONFIG_INVALID");
    assert!(
        answer
            .message()
            .ends_with(&format!("`jobs.script` path does not exist: {}", w.at("c/gone.sh"))),
        "{answer:?}"
    );
}

const CLEAN: [(&str, &str); 6] = [
    ("c.json", "{\n  \"v\": 7,\n  \"name\": \"é\\n😀\"\n}\n"),
    ("c.toml", "v = 7\nname = \"\"\"é\n😀\"\"\"\n"),
    ("c.yaml", "v: 7\nname: |-\n  é\n  😀\n"),
    ("C.YML", "{v: 7, name: \"é\\n😀\"}\n"),
    (".jsonrc", "\n {\"v\": 7, \"name\": \"é\\n😀\"}"),
    (".tomlrc", "# {\nv = 7\nname = \"é\\n😀\"\n"),
];

#[test]
fn files_as_people_save_them_read_like_the_clean_file() {
    let w = Sandbox::new(&[]);
    for (name, clean) in CLEAN {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 =
            |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in [
            clean.into(),
            windows.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            let answer = t(w.write(name, &bytes), &["show", name]);
            assert_eq!(
                (&answer.data()["v"], &answer.data()["name"]),
                (&json!(7), &json!("é\n😀")),
                "{name}: {bytes:?}"
            );
        }
        for empty in [&b""[..], b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe"] {
            assert_eq!(
                t(w.write(name, empty), &["show", name]).data()["v"],
                0,
                "{name}: {empty:?}"
            );
        }
    }
    for name in ["c.toml", "c.yaml"] {
        assert_eq!(t(w.write(name, "# only a comment\n"), &["show", name]).data()["v"], 0);
    }
}

#[track_caller]
fn assert_invalid(w: &Sandbox, name: &str, line: Option<u64>, cause: &str) {
    let answer = t(w, &["show", name]);
    let context = &answer.error(1, "CONFIG_INVALID")["context"];
    assert_eq!(
        (context["path"].as_str(), context["line"].as_u64()),
        (Some(w.at(name).as_str()), line),
        "{answer:?}"
    );
    let place = line.map_or(w.at(name), |line| format!("{}, line {line}", w.at(name)));
    assert!(answer.message().contains(&place) && answer.message().contains(cause), "{answer:?}");
}

#[test]
fn a_broken_config_is_reported_with_path_line_and_cause() {
    let w = Sandbox::new(&[]);
    for (name, content, line, cause) in [
        ("c.json", &b"{\n\"v\": 1,\n}"[..], 3, "trailing comma"),
        ("c.json", b"{\n\"v\": \"one\"}", 2, "expected u32"),
        ("c.toml", b"v = 1\r\nname = \r\n", 2, "quoted"),
        ("c.toml", b"\n\nv = 'one'", 3, "expected u32"),
        ("c.yaml", b"v: 1\nname: a: b\n", 2, "mapping values"),
        ("c.yaml", b"name: a\nv: one\n", 2, "expected u32"),
        ("c.toml", b"v = 1\nname = 'caf\xe9'", 2, "not UTF-8"),
    ] {
        assert_invalid(w.write(name, content), name, Some(line), cause);
    }
    assert_invalid(w.write("c.json", b"\xff\xfe{\0\n\0}"), "c.json", Some(2), "not UTF-16LE");
    assert_invalid(w.write("c.json", b"{\0}\0"), "c.json", None, "byte order mark");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn absurd_configs_are_refused() {
    let w = Sandbox::new(&["dir.toml/", "dangling.toml -> gone"]);
    assert_invalid(&w, "dir.toml", None, "a directory");
    assert_invalid(&w, "dangling.toml", None, "does not exist");
    assert!(w.command("mkfifo").arg("pipe.toml").status().unwrap().success());
    assert_invalid(&w, "pipe.toml", None, "not a regular file");
    assert_invalid(w.write("big.json", " ".repeat((16 << 20) + 1)), "big.json", None, "16 MiB");

    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    for (name, content) in [
        ("deep.json", format!("{{\"unknown\": {deep}}}")),
        ("deep.toml", format!("unknown = {deep}")),
        ("dotted.toml", "a.".repeat(200_000) + "a = 1"),
        ("deep.yaml", format!("unknown: {deep}")),
        ("block.yaml", "- ".repeat(200_000) + "a"),
    ] {
        assert_invalid(w.write(name, content), name, Some(1), "nested too deeply");
    }
    t(&w, &["show", "--config", "absent.toml"]).error(1, "CONFIG_INVALID");
}
