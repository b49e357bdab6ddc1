//! The framework reads its flags before clap does, so it must agree with clap on every token.

use agentcli::{AgentCommand, App, Context, Result, Rooted};
use agentcli_tests::Answer;
use clap::{FromArgMatches, Parser, Subcommand};

#[derive(Debug, Parser, AgentCommand)]
#[command(name = "g", infer_long_args = true)]
#[agent(leaf)]
struct Grammar {
    #[arg(short, long, global = true)]
    name: Option<String>,
    #[arg(short)]
    verbose: bool,
    #[arg(long, num_args = 1..)]
    many: Vec<String>,
    #[arg(short, long, num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    equals: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    hyphen: Option<String>,
    #[arg(short = 'x', num_args = 1.., allow_hyphen_values = true, value_terminator = ";")]
    exec: Vec<String>,
    #[arg(long, allow_negative_numbers = true)]
    level: Option<String>,
    files: Vec<String>,
    #[command(subcommand)]
    command: Option<Sub>,
}

#[derive(Debug, Subcommand, Rooted)]
enum Sub {
    #[command(alias = "r")]
    Run {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        argv: Vec<String>,
    },
    #[command(short_flag = 'P')]
    Pass {
        #[arg(short, num_args = 2)]
        two: Vec<String>,
        first: Option<String>,
        #[arg(last = true)]
        last: Vec<String>,
    },
}

#[agentcli::command]
impl Grammar {
    fn run(&self, _: &Context) -> Result<String> {
        Ok(format!("{self:?}"))
    }
}

/// The oracle is clap itself, with the framework's flags registered as ordinary arguments.
#[test]
#[cfg_attr(windows, ignore = "it has paths that only Unix takes")]
fn random_lines_parse_as_clap_would_parse_them() {
    const WORDS: &str = "--cwd=/ --cwd=/ --cwd|/ --root|/ --json --json run r pass -P -Pt a b ; -- -v -vn -na --name --na \
        --many --equals -e -ev --equals=x --hyphen -x --level -1 -t";
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut app = App::new::<Grammar>();
    app.enable_cwd_flag();
    let oracle = app.clap_command();
    let mut rng = fastrand::Rng::with_seed(0xc1a9);
    let mut based = 0;
    for _ in 0..2500 {
        let args: Vec<&str> =
            (0..rng.usize(1..6)).flat_map(|_| words[rng.usize(..words.len())].split('|')).collect();
        let answer = Answer::of_call(&app.call(&args));
        let Ok(matches) = oracle.clone().try_get_matches_from(["g"].iter().chain(&args)) else {
            answer.error(2, "ARG_ERROR");
            continue;
        };
        let parsed = format!("{:?}", Grammar::from_arg_matches(&matches).unwrap());
        let mut levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
        let has_cwd = levels.any(|level| level.contains_id("agentcli-cwd"));
        if answer.json["ok"] == false {
            answer.refused("--cwd stands among the command's values", "To pass it on");
            assert!(!has_cwd && parsed.contains("--cwd"), "{args:?}");
            continue;
        }
        assert_eq!(answer.data()["value"], parsed, "{args:?}");
        assert_eq!(answer.meta()["cwd"] == "/", has_cwd, "{args:?}");
        assert_eq!(answer.meta()["command"], matches.subcommand_name().unwrap_or("g"), "{args:?}");
        based += usize::from(has_cwd);
    }
    assert!(based > 200, "too few lines had a base: {based}");
}
