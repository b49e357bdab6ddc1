//! The programs of the README and the tutorial build, and do what those pages say.

use crate::project::Project;
use crate::reader::Reader;

const README: &str = include_str!("../../../README.md");
const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

#[test]
fn the_tutorial_prints_what_it_says() {
    let mut reader = Reader::new();
    reader.follow(TUTORIAL);
    assert!(reader.steps > 20);

    // Each of its checks has the same note, which is printed once.
    reader.run_all(r#"test "$(cargo test 2>&1 | grep -c 'outside the repository')" = 1"#);
}

#[test]
fn the_readmes_whole_program_passes_its_tests() {
    let (_, rest) = README.split_once("## A whole program").unwrap();
    let (section, _) = rest.split_once("\n## ").unwrap();
    let mut reader = Reader::new();
    reader.follow(section);
    assert_eq!(reader.steps, 5);

    // The completions have agentcli's flags, and a raw command in a library can answer in JSON.
    reader.run_all(r#"cargo run -q -- completions bash --json | grep -q '"ok":true.* --timeout'"#);
}

#[test]
fn the_readmes_short_examples_compile() {
    let blocks = README.split("```").filter_map(|block| block.strip_prefix("rust\n"));
    let examples: Vec<_> = blocks.filter(|code| !code.starts_with("// ")).collect();
    let [derived, adopted] = examples[..] else { panic!("{examples:#?}") };
    // The adopted tool's own code is left out, so it does not use what it has parsed.
    let adopted = format!("#![expect(unused_variables)]\n{adopted}");
    let files = [("src/bin/derived.rs", derived), ("src/bin/adopted.rs", &adopted)];
    Project::new(&files).check().is_clean();
}
