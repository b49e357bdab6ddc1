use super::people;
use agentcli_tests::{Run, Sandbox};

#[test]
fn a_required_directory_must_be_named_by_the_caller() {
    let w = Sandbox::new(&["p/"]);
    let refused = people(&w, "edit").answer();
    refused.error(2, "CWD_REQUIRED");
    assert!(refused.suggestion().contains("--cwd") && !w.path("edited").exists());
    assert_eq!(people(&w, "edit --help").answer().meta()["help"], true);
    for command in [
        &mut people(&w, "edit --cwd p"),
        &mut people(&w, "edit -C p"),
        people(&w, "edit").env("PEOPLE_DIR", "p"),
    ] {
        command.answer().data();
        std::fs::remove_file(w.path("p/edited")).unwrap();
    }
}

#[test]
fn an_absolute_path_in_another_project_suggests_cwd() {
    let w = Sandbox::new(&["a/.git/", "b/.git/", "b/src/", "link -> a"]);
    let touch = |path: &str| people(&w, &format!("touch --cwd a {path}")).answer();
    let answer = touch(&w.at("b/src/new"));
    assert_eq!(answer.warning_codes(), ["OTHER_PROJECT"]);
    assert!(
        answer.json["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .ends_with(&format!("--cwd {}", w.word("b")))
    );
    for path in [w.at("a/f"), w.at("link/f"), w.at("in-none"), "../b/f".to_owned()] {
        assert_eq!(touch(&path).warning_codes(), [""; 0], "{path}");
    }
    touch(&format!("f --like {}", w.at("b/src")))
        .refused("is outside", &format!("--cwd {}", w.word("b")));
}

#[test]
fn cwd_satisfies_a_group_and_a_requirement_of_the_authors_flag() {
    let w = Sandbox::new(&["p/"]);
    for line in ["choose --cwd p", "--cwd p choose --branch main", "choose --all --cwd p"] {
        assert_eq!(people(&w, line).answer().data()["value"], w.at("p"));
    }
    people(&w, "choose").answer().refused("required arguments", "--help");
}
