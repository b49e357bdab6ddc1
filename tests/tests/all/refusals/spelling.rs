//! Paths that are empty, meant for a shell, or spelt through a link.

use super::{MISTAKEN, follow, launch, mistaken, offers, refused};
use agentcli_tests::{Run, Sandbox};
use serde_json::json;

const PATHS: &str = env!("CARGO_BIN_EXE_paths");

#[test]
fn an_empty_name_is_not_the_base() {
    let w = Sandbox::new(&["p/f"]);
    let before = w.snapshot("");
    for flags in [&[][..], &["--by-child"]] {
        launch(&w, MISTAKEN, &["clean", "--cwd", "p", ""])
            .args(flags)
            .answer()
            .error(1, "GENERAL_ERROR");
        assert_eq!(w.snapshot(""), before);
    }
    assert_eq!(*mistaken(&w, &["clean", "--cwd", "p", "", "--dry-run"]).data(), json!([""]));
}

#[test]
#[cfg_attr(windows, ignore = "it has paths that only Unix takes")]
fn a_path_that_was_meant_for_a_shell_or_another_system_is_refused() {
    for path in [
        "$UNSET/out",
        "${UNSET}b",
        "$(pwd)/x",
        "%TEMP%/x",
        r"C:\dev\out",
        "C:/dev",
        r"src\x",
        "~bob/x",
        "a/$STAGE/x",
        "./a/${STAGE}b",
        "$id/../out-$STAGE",
        "routes/$id/%STAGE%",
    ] {
        let w = Sandbox::new(&["$id/"]);
        let mut command = launch(&w, MISTAKEN, &["write", path]);
        let answer = refused(&w, command.env("STAGE", "hidden"), "ARG_ERROR");
        assert!(!answer.json.to_string().contains("hidden"), "a variable may hold a secret");

        let literal = offers(&answer).pop().unwrap();
        follow(&w, &format!("{MISTAKEN} write {literal}")).env("STAGE", "hidden").answer().data();
        assert!(w.path(path).is_file(), "{path}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn the_home_directory_is_offered_in_full() {
    let w = Sandbox::new(&[]);
    let answer = refused(&w, &mut launch(&w, MISTAKEN, &["write", "$HOME/a b"]), "ARG_ERROR");
    follow(&w, &format!("{MISTAKEN} write {}", offers(&answer)[0])).answer().data();
    assert!(w.path("home/a b").is_file());
}

#[test]
fn odd_names_that_no_shell_was_meant_for_are_ordinary() {
    let w = Sandbox::new(&["$id/"]);
    let names = ["routes/$id.tsx", "routes/$_.tsx", "$id/new", "Outer$Inner.class", "100%", "$5"];
    let answer = launch(&w, MISTAKEN, &["write"]).args(names).env("_", "sh").answer();
    assert_eq!((answer.data(), answer.warning_codes()), (&json!(names.map(|it| w.at(it))), vec![]));
}

#[test]
fn such_a_path_is_refused_in_a_config_and_for_an_adopted_tool() {
    let w = Sandbox::new(&["f"]);
    w.write("t.toml", "pkgs = '$HOME/pkgs'");
    launch(&w, PATHS, &["show"]).answer().error(1, "CONFIG_INVALID");
    for report in ["$HOME", "~"] {
        let line = ["--json", "fmt", "f", "--report", report];
        refused(&w, &mut launch(&w, env!("CARGO_BIN_EXE_declaring"), &line), "ARG_ERROR");
    }
}

#[cfg(unix)]
#[test]
fn an_absolute_path_that_reaches_the_base_through_a_link_is_spelt_from_the_base() {
    let w = Sandbox::new(&[
        "real/p/src/",
        "up -> real",
        "link -> real/p",
        "real/p/out -> ../..",
        "real/p/last -> src",
    ]);
    for (given, spelt) in [
        ("link/src/new", "real/p/src/new"),
        ("up/p/src", "real/p/src"),
        ("up/p", "real/p"),
        ("link/", "real/p"),
        ("link/new/", "real/p/new/"),
        ("link/last", "real/p/last"),
        ("link/out/x", "real/p/out/x"),
        ("link", "link"),
        ("up/other", "up/other"),
    ] {
        let answer = launch(&w, PATHS, &["echo", "--cwd", "link", &w.at(given)]).answer();
        assert_eq!(*answer.data(), json!([w.at(spelt)]), "{given}");
    }
    w.write("real/p/marker", "");
    let in_project = mistaken(&w, &["write", "--cwd", "link/src", &w.at("link/f")]);
    assert_eq!(*in_project.data(), json!([w.at("real/p/f")]));
}

#[cfg(unix)]
#[test]
fn an_absolute_path_in_a_config_is_spelt_from_the_base_too() {
    let w = Sandbox::new(&["real/pkgs/", "link -> real"]);
    w.write("real/t.toml", format!("pkgs = '{}'", w.at("link/pkgs")));
    let answer = launch(&w, PATHS, &["show", "--cwd", "link"]).answer();
    assert_eq!(answer.data()["pkgs"], w.at("real/pkgs"));
}

#[test]
fn a_directory_from_an_earlier_mistake_excuses_no_variable() {
    let w = Sandbox::new(&["$HOME/p/", "~/", "f"]);
    refused(&w, &mut launch(&w, MISTAKEN, &["write", "$HOME/x"]), "ARG_ERROR");
    let line = ["--json", "fmt", "f", "--report", "~/x"];
    refused(&w, &mut launch(&w, env!("CARGO_BIN_EXE_declaring"), &line), "ARG_ERROR");

    mistaken(&w, &["write", "--cwd", "./$HOME/p", &w.at("$HOME/p/x")]).data();
    let in_home = mistaken(&Sandbox::new(&[]), &["write", "~/./$HOME"]);
    assert!(in_home.data()[0].as_str().unwrap().ends_with("$HOME"));
}
