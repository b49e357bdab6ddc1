//! How `#[rooted]` makes an argument absolute.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::json;
use std::fs;

const T: &str = env!("CARGO_BIN_EXE_paths");

#[track_caller]
fn t(w: &Sandbox, args: &[&str]) -> Answer {
    w.command(T).args(args).answer()
}

#[test]
fn typed_default_and_env_values_resolve_against_the_base() {
    let w = Sandbox::new(&["idx/", "p/idx/"]);
    assert_eq!(
        t(&w, &["add", "--cwd", "p", "--index", "./idx"]).data()["paths"],
        json!([w.at("p/idx")])
    );
    let nested = w.command(T).args(["remote", "add", "--cwd", "p"]).env("T_LOG", "t.log").answer();
    assert_eq!(nested.data(), &json!({"key": w.at("p/keys/id"), "log": w.at("p/t.log")}));
    assert_eq!(nested.meta()["command"], "remote.add");
    assert_eq!(t(&w, &["--log", "l", "remote", "add", "--cwd", "p"]).data()["log"], w.at("p/l"));
}

#[test]
#[cfg_attr(windows, ignore = "it has paths that only Unix takes")]
fn joining_tidies_only_what_cannot_change_the_meaning() {
    let w = Sandbox::new(&["d/", "f", "ln -> d"]);
    for (typed, expected) in [
        (".", ""),
        ("./", ""),
        ("./d//./x", "d/x"),
        ("d/", "d"),
        ("d/.", "d"),
        ("ln", "ln"),
        ("ln/", "ln/"),
        ("ln/.", "ln/"),
        ("ln/x", "ln/x"),
        ("new/", "new/"),
        ("f/", "f/"),
        ("d/../f", "f"),
        ("a:b", "a:b"),
        ("./~", "~"),
        ("./~name/x", "~name/x"),
        ("./-", "-"),
        (" spaced\n", " spaced\n"),
    ] {
        assert_eq!(t(&w, &["echo", typed]).data(), &json!([w.at(expected)]), "{typed}");
    }
    assert_eq!(t(&w, &["echo", "/", "/..", "//usr/./x"]).data(), &json!(["/", "/", "/usr/x"]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn dot_dot_follows_links_as_the_kernel_does() {
    let w = Sandbox::new(&["a/b/", "a/x", "x", "ln -> a/b"]);
    for args in [&["read", "ln/../x"][..], &["--cwd", "ln", "read", "../x"]] {
        assert_eq!(t(&w, args).data(), &json!({"path": w.at("a/x"), "text": "a/x\n"}));
    }
    t(&w, &["echo", "missing/../x"])
        .refused(&format!("does not exist: {}", w.at("missing")), "Check the spelling");
    t(&w, &["echo", "x/../x"]).refused("is not a directory", "path of a directory");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_link_names_the_link() {
    let w = Sandbox::new(&["x", "y -> x", "dangling -> gone"]);
    assert_eq!(t(&w, &["rm", "y"]).data()["paths"], json!([w.at("y")]));
    t(&w, &["rm", "dangling"]).data();
    assert_eq!(w.snapshot("")[1..], [(w.path("x"), b"x\n".to_vec())]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn process_substitution_works() {
    let w = Sandbox::new(&["p/"]);
    let answer = w.command("bash").args(["-c", r#""$0" read --cwd p <(echo piped)"#, T]).answer();
    assert_eq!(answer.data()["text"], "piped\n");
}

#[test]
#[cfg_attr(windows, ignore = "the home directory is always known")]
fn tilde_is_the_home_directory() {
    let w = Sandbox::new(&["home/o/"]);
    assert_eq!(
        t(&w, &["--cwd=~/o", "where"]).timeless(),
        t(&w, &["--cwd=home/o", "where"]).timeless()
    );
    assert_eq!(t(&w, &["write", "--out=~/o/f"]).data(), &json!([w.at("home/o/f")]));
    assert_eq!(t(&w, &["echo", "~"]).data(), &json!([w.at("home")]));
    assert!(!w.path("~").exists());
    w.command(T)
        .args(["echo", "~"])
        .env_remove("HOME")
        .answer()
        .refused("home directory is unknown", "HOME");
    w.command(T)
        .args(["echo", "~/x"])
        .env("HOME", "relative")
        .answer()
        .refused("home directory is unknown", "HOME");
}

#[test]
fn a_typed_tilde_is_refused_beside_an_entry_of_that_name() {
    let w = Sandbox::new(&["~/", "home/", "clean/", "clean/inner/~"]);
    t(&w, &["rm", "~"]).refused("ambiguous", "./~");
    t(&w, &["--cwd", "~", "where"]).refused("ambiguous", "./~");
    t(&w, &["--cwd", "clean", "echo", "--", "~/x"]).refused("ambiguous", "./~");
    w.command(T)
        .current_dir(w.path("clean"))
        .args(["--cwd=inner", "rm", "~"])
        .answer()
        .refused("ambiguous", "./~");
    // No shell glob produced this one.
    assert_eq!(
        w.command(T).args(["remote", "add"]).env("T_LOG", "~/l").answer().data()["log"],
        w.at("home/l")
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the files of /dev")]
fn a_dash_is_a_stream_only_where_declared() {
    let w = Sandbox::new(&["p/", "input"]);
    for stdout in ["-", "/dev/stdout"] {
        let stream = w.command(T).args(["--cwd", "p", "write", "--out", stdout]).output().unwrap();
        assert_eq!((stream.stdout.as_slice(), stream.status.code()), (&b"written"[..], Some(0)));
    }
    assert_eq!(t(&w, &["--cwd", "p", "write", "--out", "./-"]).data(), &json!([w.at("p/-")]));
    assert_eq!(
        w.command(T)
            .args(["read", "-"])
            .stdin(fs::File::open(w.path("input")).unwrap())
            .answer()
            .data()["text"],
        "input\n"
    );
    t(&w, &["echo", "-"]).refused("<PATHS> does not take `-`", "./-");

    // Whoever reads the stream must not get an envelope in it.
    let failed = w.command(T).args(["write", "--out", "-", "/outside"]).output().unwrap();
    assert_eq!((failed.stdout.len(), failed.status.code()), (0, Some(2)));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("is outside"));
}

#[test]
fn what_is_no_path_is_refused() {
    let w = Sandbox::new(&[]);
    t(&w, &["echo", ""]).refused("a value is required", "echo --help");
    t(&w, &["echo", "file:///srv/a%20b"]).refused("not a URL", "/srv/a b");
    t(&w, &["echo", "https://example.invalid/x"]).refused("not a URL", "plain path");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn every_bad_field_is_reported_at_once_by_its_flag() {
    let w = Sandbox::new(&["d/", "f", "to-d -> d", "dangling -> gone"]);
    t(&w, &["kinds", "--any", "dangling", "-f", "/dev/null", "--into", "to-d"]).data();
    let answer = t(&w, &["kinds", "--any", "gone", "-f", "to-d", "--into", "f", "--log", "-"]);
    answer
        .refused(&format!("--any path does not exist: {}", w.at("gone")), "spelling")
        .refused(&format!("-f path is a directory, not a file: {}", w.at("to-d")), "a file")
        .refused(&format!("--into path is not a directory: {}", w.at("f")), "a directory")
        .refused("--log does not take `-`", "./-");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_confined_path_must_physically_lie_under_the_base() {
    let w = Sandbox::new(&[
        "p/d/",
        "p-old/",
        "p/out -> ../p-old",
        "p/dangling -> ../p-old/new",
        "p/in -> d",
        "p/loop -> loop",
        "back -> p",
    ]);
    for outside in ["../p-old/f", "out/f", "dangling", "loop", "..", "/tmp/f"] {
        t(&w, &["--cwd", "p", "write", outside]).refused("is outside", &w.at("p"));
    }
    assert_eq!(w.snapshot("p-old").len(), 1);
    for inside in ["f", "in/f", "d/../g", "../p/h", "../back/i"] {
        t(&w, &["--cwd", "p", "write", inside]).data();
    }
}

/// The oracle is `stat` in a process that really stands in the base.
#[test]
#[cfg(unix)] // Symlinks.
fn a_rooted_path_names_what_the_kernel_finds_from_the_base() {
    const NAMES: [&str; 4] = ["a", "b", "c", "d"];
    let mut rng = fastrand::Rng::with_seed(0x00c0_ffee);
    let walk = |rng: &mut fastrand::Rng| {
        let steps = (0..rng.usize(1..=4))
            .map(|_| rng.choice(["a", "b", "c", "d", "..", "..", "."]).unwrap())
            .collect::<Vec<_>>();
        steps.join(rng.choice(["/", "/", "//"]).unwrap()) + rng.choice(["", "", "", "/"]).unwrap()
    };
    let (mut found, mut through_dot_dot) = (0, 0);
    for _ in 0..12 {
        // Deep enough that `..` stays inside the sandbox.
        let top = "t/".repeat(16);
        let w = Sandbox::new(&[&top]);
        let (mut dirs, mut entries) = (vec![w.path(&top)], vec![w.path(&top)]);
        for _ in 0..40 {
            let path = dirs[rng.usize(..dirs.len())].join(rng.choice(NAMES).unwrap());
            if path.symlink_metadata().is_ok() {
                continue;
            }
            match rng.u8(..8) {
                0 => fs::write(&path, "").unwrap(),
                1 => std::os::unix::fs::symlink(walk(&mut rng), &path).unwrap(),
                2 | 3 => std::os::unix::fs::symlink(&dirs[rng.usize(..dirs.len())], &path).unwrap(),
                _ => {
                    fs::create_dir(&path).unwrap();
                    dirs.push(path.clone());
                }
            }
            entries.push(path);
        }
        entries.retain(|entry| entry.is_dir());
        for _ in 0..25 {
            let (base, typed) = (&entries[rng.usize(..entries.len())], walk(&mut rng));
            let listed = w.command("ls").current_dir(base).args(["-di", &typed]).output().unwrap();
            let inode = String::from_utf8(listed.stdout)
                .unwrap()
                .split_whitespace()
                .next()
                .map(|inode| inode.parse::<u64>().unwrap());
            let answer = w.command(T).args(["identify", &typed, "--cwd"]).arg(base).answer();
            assert_eq!(
                answer.json["data"]["inode"].as_u64(),
                inode,
                "{typed} from {}: {answer:?}",
                base.display()
            );
            found += usize::from(inode.is_some());
            through_dot_dot += usize::from(inode.is_some() && typed.contains(".."));
        }
    }
    assert!(
        found > 80 && through_dot_dot > 40,
        "the cases are too easy: {found}, {through_dot_dot}"
    );
}
