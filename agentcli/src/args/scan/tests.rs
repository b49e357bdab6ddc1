//! The scan against clap itself, over generated grammars and lines.

use crate::args::{
    Adopted, AgentFlag, CommandLine, Program, ProgramKind, tree, with_framework_flags,
};
use crate::call::Danger;
use crate::command::{Declared, Describe, RouteFacts, Runner};
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;

/// Picks a number below the one that it is given.
type Pick<'a> = &'a mut dyn FnMut(usize) -> usize;

const WORDS: &str = "--cwd=/ --cwd|/ --json --json --timeout|1 run run ru r pass pa -P -Pv --pass --pa ext a b ; -- - \
    -v -vn -na -n --name --na --name=a --many --many --equals -e --equals=x --hyphen -x --maybe --level -1 --js";

fn options() -> [Arg; 9] {
    [
        Arg::new("name").short('n').long("name"),
        Arg::new("verbose").short('v').action(ArgAction::Count),
        Arg::new("many").long("many").num_args(1..),
        Arg::new("equals").short('e').long("equals").num_args(0..=1).require_equals(true),
        Arg::new("maybe").long("maybe").num_args(0..=1),
        Arg::new("hyphen").long("hyphen").allow_hyphen_values(true),
        Arg::new("exec").short('x').num_args(1..).allow_hyphen_values(true).value_terminator(";"),
        Arg::new("level").long("level").allow_negative_numbers(true),
        Arg::new("lines").long("json-lines").action(ArgAction::SetTrue),
    ]
}

fn positionals(pick: Pick<'_>) -> Vec<Arg> {
    let (one, many) =
        (|| Arg::new("one"), || Arg::new("rest").num_args(1..).action(ArgAction::Append));
    let trailing = || many().trailing_var_arg(true);
    match pick(15) {
        0 => vec![one()],
        1 => vec![many()],
        2 => vec![one().allow_hyphen_values(true)],
        3 => vec![many().allow_hyphen_values(true)],
        4 => vec![trailing()],
        5 => vec![trailing().allow_hyphen_values(true)],
        6 => vec![one(), trailing().allow_hyphen_values(true)],
        7 => vec![one(), many().last(true)],
        8 => vec![many().required(true), one().required(true)],
        9 => vec![many().value_terminator(";"), one()],
        10 => vec![one().allow_negative_numbers(true), many()],
        11 => vec![many().value_terminator("--"), one()],
        _ => Vec::new(),
    }
}

fn level(name: &'static str, depth: usize, pick: Pick<'_>) -> Command {
    let options: Vec<_> = options().into_iter().filter(|_| pick(2) == 0).collect();
    let command = Command::new(name).args(options).args(positionals(pick));
    let command = command
        .allow_external_subcommands(pick(5) == 0)
        .allow_missing_positional(pick(8) == 0)
        .subcommand_precedence_over_arg(pick(6) == 0)
        .args_conflicts_with_subcommands(pick(8) == 0);
    if depth == 2 || pick(3) < depth * 2 {
        return command;
    }
    let pass = level("pass", depth + 1, pick).short_flag('P').long_flag("pass");
    command.subcommand(level("run", depth + 1, pick).alias("r")).subcommand(pass)
}

fn grammar(pick: Pick<'_>) -> Command {
    let root = level("tool", 0, pick);
    let root =
        if pick(6) == 0 { Command::new("box").multicall(true).subcommand(root) } else { root };
    root.infer_long_args(pick(3) == 0).infer_subcommands(pick(3) == 0)
}

/// The route, and every value on it.
fn reading(matches: &ArgMatches) -> Vec<String> {
    let of_level = |level: &ArgMatches| {
        let values = |id: &clap::Id| {
            format!(
                "{id}={:?}",
                level.get_raw(id.as_str()).into_iter().flatten().collect::<Vec<_>>()
            )
        };
        let mut all: Vec<_> =
            level.ids().filter(|id| !id.as_str().starts_with("agentcli-")).map(values).collect();
        all.sort();
        format!("{all:?} {:?}", level.subcommand_name())
    };
    tree::matched_levels(matches).map(of_level).collect()
}

/// `command` with three of our flags as ordinary arguments.
fn with_flags(command: Command) -> Command {
    let flags = [AgentFlag::Cwd, AgentFlag::Json, AgentFlag::Timeout]
        .map(|flag| flag.arg(flag.row().names[0], None));
    let command = command.mut_subcommands(with_flags);
    if command.is_multicall_set() { command } else { command.args(flags) }
}

/// The grammar on the route of `line`, for a failure's message.
fn outline(line: &CommandLine<'_>) -> String {
    let arg = |arg: &Arg| {
        let (hyphen, trailing) = (arg.is_allow_hyphen_values_set(), arg.is_trailing_var_arg_set());
        format!("{arg} hyphen={hyphen} trailing={trailing} until={:?}", arg.get_value_terminator())
    };
    let level = |level: &Command| {
        format!(
            "{:#?} precedence={} external={} conflicts={}",
            level.get_arguments().map(arg).collect::<Vec<_>>(),
            level.is_subcommand_precedence_over_arg_set(),
            level.is_allow_external_subcommands_set(),
            level.is_args_conflicts_with_subcommands_set()
        )
    };
    tree::levels(&line.command, &line.scan.route).map(level).collect()
}

#[derive(Default)]
struct Tally {
    left_alone: usize,
    taken_out: usize,
}

fn check_one_grammar(pick: Pick<'_>, tally: &mut Tally) {
    let (words, own): (Vec<_>, _) = (WORDS.split_whitespace().collect(), grammar(pick));
    let program = Program::of_tree(own.clone(), ProgramKind::Adopted(Adopted::default()));
    let oracle = with_flags(own.clone());
    for _ in 0..30 {
        let length = 1 + pick(5);
        let chosen = (0..length).flat_map(|_| words[pick(words.len())].split('|'));
        let argv: Vec<OsString> = ["tool"].into_iter().chain(chosen).map(Into::into).collect();
        // clap loses its own place when more letters follow a flag subcommand's.
        let is_short = |word: &OsString| matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'z', ..]);
        if argv.iter().skip_while(|word| *word != "-Pv").skip(1).any(is_short) {
            continue;
        }
        let line = CommandLine::read(&program, &argv);
        let parse =
            |command: &Command, argv: &[OsString]| command.clone().try_get_matches_from(argv);
        let case = || format!("{argv:?} in {}", outline(&line));

        let is_leading =
            line.scan.found.iter().any(|found| found.is_leading && found.could_be_value);
        if let (Ok(matches), false) = (parse(&own, &argv), is_leading) {
            assert!(!line.has_framework_flag(), "took a word of {}", case());
            let route = tree::matched_levels(&matches).filter_map(ArgMatches::subcommand_name);
            assert!(
                route.eq(&line.scan.route),
                "found the route {:?} for {}",
                line.scan.route,
                case()
            );
            tally.left_alone += 1;
        } else if let (Ok(words), Ok(expected)) = (line.own_words(), parse(&oracle, &argv)) {
            // Where a flag of ours could be a value too, the oracle takes more of them than we do.
            let is_comparable = !words.iter().any(|word| {
                matches!(word.to_str(), Some("--cwd" | "--cwd=/" | "--json" | "--js" | "--timeout"))
            });
            // To the oracle our flags are arguments, which rule out a subcommand or end a list.
            let counts_flags = tree::levels(&line.command, &line.scan.route).any(|level| {
                level.is_args_conflicts_with_subcommands_set()
                    || level.is_allow_missing_positional_set()
            });
            if let (Ok(matches), true) = (parse(&own, &words), is_comparable && !counts_flags) {
                assert_eq!(reading(&matches), reading(&expected), "{}", case());
                tally.taken_out += 1;
            }
            // A positional that allows hyphens keeps such a word, even on a line that then fails.
            let is_value = line.scan.given.iter().any(|given| {
                given.value.as_encoded_bytes().starts_with(b"--") && {
                    let mut positionals = tree::levels(&line.command, &line.scan.route)
                        .flat_map(Command::get_positionals);
                    positionals
                        .any(|arg| *arg.get_id() == given.id && arg.is_allow_hyphen_values_set())
                }
            });
            let mut levels = tree::levels(&line.command, &line.scan.route);
            let may_abbreviate = words.contains(&"--js".into())
                || (words.contains(&"--json".into())
                    && levels.any(|level| tree::arg(level, "lines").is_some()));
            assert!(
                line.has_framework_flag() || is_value || may_abbreviate,
                "missed a flag in {}",
                case()
            );
        }
    }
}

#[test]
fn a_line_means_to_the_worker_what_it_means_to_clap() {
    let (mut rng, mut tally) = (fastrand::Rng::with_seed(0x5ca9), Tally::default());
    for _ in 0..400 {
        check_one_grammar(&mut |limit| rng.usize(..limit), &mut tally);
    }
    assert!(
        tally.left_alone > 1000 && tally.taken_out > 200,
        "{} and {}",
        tally.left_alone,
        tally.taken_out
    );
}

#[test]
fn an_external_subcommand_with_a_real_ones_name_keeps_its_words() {
    let root = Command::new("tool").arg(Arg::new("one")).subcommand(Command::new("run"));
    let root = root.allow_external_subcommands(true).args_conflicts_with_subcommands(true);
    let argv = ["tool", "a", "run", "--json"].map(OsString::from);
    assert!(root.clone().try_get_matches_from(&argv).is_ok());
    let program = Program::of_tree(root, ProgramKind::Adopted(Adopted::default()));
    assert!(!CommandLine::read(&program, &argv).has_framework_flag());
}

#[test]
fn the_tools_own_flag_ends_a_list_though_it_has_one_of_our_names() {
    let root = Command::new("cp")
        .arg(Arg::new("json").long("json").action(ArgAction::SetTrue))
        .args([Arg::new("sources").num_args(1..).required(true), Arg::new("target").required(true)])
        .allow_external_subcommands(true);
    let argv = ["cp", "a", "b", "--json", "ext"].map(OsString::from);
    let program = Program::of_tree(root.clone(), ProgramKind::Adopted(Adopted::default()));
    assert_eq!(root.get_matches_from(&argv).subcommand_name(), Some("ext"));
    assert_eq!(CommandLine::read(&program, &argv).scan.route, ["ext"]);
}

#[test]
fn a_word_is_a_negative_number_only_if_it_is_one_to_clap() {
    let switches = "123e.".chars().zip(["a", "b", "c", "d", "e"]);
    let root = Command::new("tool")
        .args(switches.map(|(short, id)| Arg::new(id).short(short).action(ArgAction::Count)))
        .arg(Arg::new("number").allow_negative_numbers(true));
    let program = Program::of_tree(root.clone(), ProgramKind::Adopted(Adopted::default()));
    for word in ["-1", "-1.2", "-1e3", "-1.", "-1.2.3", "-1e", "-1e2e3", "-1e2.3", "-.1"] {
        let argv = ["tool", word].map(OsString::from);
        let is_number = root.clone().get_matches_from(&argv).contains_id("number");
        assert_eq!(
            CommandLine::read(&program, &argv).was_typed(word.as_ref()),
            is_number,
            "{word}"
        );
    }
}

/// Describes every route as a command of one kind that is not `raw`.
fn kind<const DANGER: usize, const IS_LIST: bool>(facts: &mut RouteFacts, _: &[String]) -> bool {
    let danger = Some([Danger::Safe, Danger::Mutating, Danger::Destructive][DANGER]);
    let (markers, timeout, limit) = (&[".git"], None, None);
    facts.declare(&Declared {
        danger,
        markers,
        timeout,
        limit,
        identity: &[],
        require_cwd: false,
        requires_person: false,
        raw: false,
    });
    facts.runs(Runner { is_list: IS_LIST, has_preview: true, ..Runner::plain(false) }, false);
    true
}

/// Describes every route as a `raw` command with a preview.
fn raw_kind(facts: &mut RouteFacts, route: &[String]) -> bool {
    kind::<1, false>(facts, route);
    facts.runs(Runner { has_preview: true, ..Runner::plain(true) }, true);
    true
}

/// Puts each flag that the help of `route` lists after `words`, and says how many there were.
fn check_offered_flags(program: &Program, route: &[String], words: &[&str]) -> usize {
    let shown = with_framework_flags(program, None);
    let offered = tree::levels(&shown, route).last().unwrap().get_arguments();
    let mut count = 0;
    for (flag, arg) in offered.filter_map(|arg| Some((tree::framework_flag(arg)?, arg))) {
        for name in tree::longs(arg).map(|name| format!("--{name}")) {
            let used = [&*name].into_iter().chain(flag.row().value.map(|_| "1"));
            let argv: Vec<OsString> = words.iter().copied().chain(used).map(Into::into).collect();
            let line = CommandLine::read(program, &argv);
            let is_taken = line.scan.found.iter().any(|found| found.flag == flag);
            assert!(
                is_taken,
                "{name} is offered, but not taken from {argv:?} in {}",
                outline(&line)
            );
            count += 1;
        }
    }
    count
}

#[test]
fn a_flag_that_the_help_offers_is_one_that_the_scan_takes() {
    let kinds: [Describe; 6] = [
        kind::<0, false>,
        kind::<0, true>,
        kind::<1, false>,
        kind::<1, true>,
        kind::<2, false>,
        raw_kind,
    ];
    let (mut rng, mut checked) = (fastrand::Rng::with_seed(0x0ffe), 0);
    for _ in 0..60 {
        let pick: Pick<'_> = &mut |limit| rng.usize(..limit);
        let origin =
            ProgramKind::Derived { describe: kinds[pick(kinds.len())], parse: |_| unreachable!() };
        // Its `--schema-file` and `--envelope-from` are what two of our names would abbreviate.
        let near =
            ["schema-file", "envelope-from"].map(|long| Arg::new(long).long(long).global(true));
        let mut own = level("tool", 0, pick).args(near).infer_long_args(pick(2) == 0);
        let mut program = Program::of_tree(own.clone(), origin);
        program.describer = Some(|_, _| unreachable!());

        own.build();
        let route = Vec::from_iter(own.find_subcommand("run").map(|_| "run".to_owned()));
        let mut words = [&["tool"][..], &["run"][..route.len()]].concat();
        checked += check_offered_flags(&program, &route, &words);
        // After a value too, unless that is the first of those that take every later word.
        let last = tree::levels(&own, &route).last().unwrap();
        let first =
            last.get_positionals().next().filter(|_| !last.is_allow_missing_positional_set());
        if first.is_some_and(|first| tree::most_values(first) == 1) {
            words.push("a");
            checked += check_offered_flags(&program, &route, &words);
        }
    }
    assert!(checked > 800, "{checked}");
}
