//! The scan against clap itself, over generated grammars and lines.

use crate::args::help::flag_arg;
use crate::args::{
    Adopted, AgentFlag, CommandLine, Program, ProgramKind, tree, with_framework_flags,
};
use crate::call::Danger;
use crate::command::{AgentAttribute, DescribeRoute, RouteFacts, RunFacts};
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;

/// Picks a random number below the number that it is given.
type Pick<'a> = &'a mut dyn FnMut(usize) -> usize;

/// What the generated lines are made of. Words that are joined by `|` stay together.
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

fn random_positionals(pick: Pick<'_>) -> Vec<Arg> {
    let one = || Arg::new("one");
    let many = || Arg::new("rest").num_args(1..).action(ArgAction::Append);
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

fn random_level(name: &'static str, depth: usize, pick: Pick<'_>) -> Command {
    let options: Vec<_> = options().into_iter().filter(|_| pick(2) == 0).collect();
    let command = Command::new(name)
        .args(options)
        .args(random_positionals(pick))
        .allow_external_subcommands(pick(5) == 0)
        .allow_missing_positional(pick(8) == 0)
        .subcommand_precedence_over_arg(pick(6) == 0)
        .args_conflicts_with_subcommands(pick(8) == 0);
    if depth == 2 || pick(3) < depth * 2 {
        return command;
    }
    let pass = random_level("pass", depth + 1, pick).short_flag('P').long_flag("pass");
    command.subcommand(random_level("run", depth + 1, pick).alias("r")).subcommand(pass)
}

fn random_grammar(pick: Pick<'_>) -> Command {
    let mut root = random_level("tool", 0, pick);
    if pick(6) == 0 {
        root = Command::new("box").multicall(true).subcommand(root);
    }
    root.infer_long_args(pick(3) == 0).infer_subcommands(pick(3) == 0)
}

fn random_line(pick: Pick<'_>) -> Vec<OsString> {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let length = 1 + pick(5);
    let chosen = (0..length).flat_map(|_| words[pick(words.len())].split('|'));
    ["tool"].into_iter().chain(chosen).map(Into::into).collect()
}

fn adopted(root: Command) -> Program {
    Program::from_tree(root, ProgramKind::Adopted(Adopted::default()))
}

fn parse(root: &Command, argv: &[OsString]) -> Result<ArgMatches, clap::Error> {
    root.clone().try_get_matches_from(argv)
}

/// The route and the author's values that clap found, as text that can be compared.
fn summary(matches: &ArgMatches) -> Vec<String> {
    let mut levels = Vec::new();
    for level in tree::matched_levels(matches) {
        let mut arguments = Vec::new();
        for id in level.ids().filter(|id| !id.as_str().starts_with("agentcli-")) {
            let values: Vec<_> = level.get_raw(id.as_str()).into_iter().flatten().collect();
            arguments.push(format!("{id}={values:?}"));
        }
        arguments.sort();
        levels.push(format!("{arguments:?} {:?}", level.subcommand_name()));
    }
    levels
}

/// `command` with three of the framework's flags as ordinary arguments.
fn with_flags(command: Command) -> Command {
    let flags = [AgentFlag::Cwd, AgentFlag::Json, AgentFlag::Timeout]
        .map(|flag| flag_arg(flag, flag.main_name(), None));
    let command = command.mut_subcommands(with_flags);
    if command.is_multicall_set() { command } else { command.args(flags) }
}

/// The words of `line` and the grammar on its route, for a failure's message.
fn describe_case(line: &CommandLine<'_>) -> String {
    let describe_arg = |arg: &Arg| {
        format!(
            "{arg} hyphen={} trailing={} until={:?}",
            arg.is_allow_hyphen_values_set(),
            arg.is_trailing_var_arg_set(),
            arg.get_value_terminator()
        )
    };
    let describe_level = |level: &Command| {
        format!(
            "{:#?} precedence={} external={} conflicts={}",
            level.get_arguments().map(describe_arg).collect::<Vec<_>>(),
            level.is_subcommand_precedence_over_arg_set(),
            level.is_allow_external_subcommands_set(),
            level.is_args_conflicts_with_subcommands_set()
        )
    };
    format!("{:?} in {}", line.argv, line.levels().map(describe_level).collect::<String>())
}

/// How many lines of each kind were checked.
#[derive(Default)]
struct CheckedLines {
    without_flags: usize,
    with_flags: usize,
}

fn check_one_grammar(pick: Pick<'_>, checked: &mut CheckedLines) {
    let tool = random_grammar(pick);
    let program = adopted(tool.clone());
    let oracle = with_flags(tool.clone());
    for _ in 0..30 {
        let argv = random_line(pick);
        // clap loses its place when more letters follow those of a flag subcommand.
        let is_short = |word: &OsString| matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'z', ..]);
        if argv.iter().skip_while(|word| *word != "-Pv").skip(1).any(is_short) {
            continue;
        }
        let line = CommandLine::read(&program, &argv);

        // The framework takes a leading flag even from a tool that would accept it as a value.
        let takes_leading_value =
            line.scan.flags.iter().any(|used| used.is_leading && used.could_be_value);
        if !takes_leading_value && let Ok(matches) = parse(&tool, &argv) {
            assert_left_alone(&line, &matches);
            checked.without_flags += 1;
            continue;
        }

        let Ok(tools_words) = line.words_for_tool() else { continue };
        let Ok(expected) = parse(&oracle, &argv) else { continue };
        if is_comparable(&line, &tools_words)
            && let Ok(matches) = parse(&tool, &tools_words)
        {
            assert_eq!(summary(&matches), summary(&expected), "{}", describe_case(&line));
            checked.with_flags += 1;
        }
        assert_found_a_flag(&line, &tools_words);
    }
}

/// For a line that the tool accepts as it is, with these `matches`.
fn assert_left_alone(line: &CommandLine<'_>, matches: &ArgMatches) {
    assert!(!line.has_framework_flag(), "took a word of {}", describe_case(line));
    let route = tree::matched_levels(matches).filter_map(ArgMatches::subcommand_name);
    let scanned = &line.scan.route;
    assert!(route.eq(scanned), "found the route {scanned:?} for {}", describe_case(line));
}

/// Whether the tool should read `tools_words` as the oracle reads the whole line.
fn is_comparable(line: &CommandLine<'_>, tools_words: &[OsString]) -> bool {
    // Where a flag could be a value too, the oracle takes it and the scan does not.
    let has_flag_left = tools_words.iter().any(|word| {
        matches!(word.to_str(), Some("--cwd" | "--cwd=/" | "--json" | "--js" | "--timeout"))
    });
    // To the oracle the flags are arguments, which can rule out a subcommand or end a list.
    let flags_change_grammar = line.levels().any(|level| {
        level.is_args_conflicts_with_subcommands_set() || level.is_allow_missing_positional_set()
    });
    !has_flag_left && !flags_change_grammar
}

/// For a line that is valid only with the framework's flags.
fn assert_found_a_flag(line: &CommandLine<'_>, tools_words: &[OsString]) {
    // A positional that allows hyphens keeps a flag's word, even on a line that then fails.
    let allows_hyphens = |id| {
        let mut positionals = line.levels().flat_map(Command::get_positionals);
        positionals.any(|arg| arg.get_id() == id && arg.is_allow_hyphen_values_set())
    };
    let is_value = line.scan.values.iter().any(|typed| {
        typed.value.as_encoded_bytes().starts_with(b"--") && allows_hyphens(&typed.id)
    });

    let has_json_lines = line.levels().any(|level| tree::arg(level, "lines").is_some());
    let may_abbreviate = tools_words.contains(&"--js".into())
        || (has_json_lines && tools_words.contains(&"--json".into()));

    assert!(
        line.has_framework_flag() || is_value || may_abbreviate,
        "missed a flag in {}",
        describe_case(line)
    );
}

#[test]
fn a_line_means_to_the_worker_what_it_means_to_clap() {
    let mut rng = fastrand::Rng::with_seed(0x5ca9);
    let mut checked = CheckedLines::default();
    for _ in 0..400 {
        check_one_grammar(&mut |limit| rng.usize(..limit), &mut checked);
    }
    assert!(checked.without_flags > 1000, "{}", checked.without_flags);
    assert!(checked.with_flags > 200, "{}", checked.with_flags);
}

#[test]
fn an_external_subcommand_with_a_real_ones_name_keeps_its_words() {
    let root = Command::new("tool").arg(Arg::new("one")).subcommand(Command::new("run"));
    let root = root.allow_external_subcommands(true).args_conflicts_with_subcommands(true);
    let argv = ["tool", "a", "run", "--json"].map(OsString::from);
    assert!(root.clone().try_get_matches_from(&argv).is_ok());
    let program = adopted(root);
    assert!(!CommandLine::read(&program, &argv).has_framework_flag());
}

#[test]
fn the_tools_flag_ends_a_list_though_it_has_a_name_of_the_frameworks() {
    let root = Command::new("cp")
        .arg(Arg::new("json").long("json").action(ArgAction::SetTrue))
        .args([Arg::new("sources").num_args(1..).required(true), Arg::new("target").required(true)])
        .allow_external_subcommands(true);
    let argv = ["cp", "a", "b", "--json", "ext"].map(OsString::from);
    let program = adopted(root.clone());
    assert_eq!(root.get_matches_from(&argv).subcommand_name(), Some("ext"));
    assert_eq!(CommandLine::read(&program, &argv).scan.route, ["ext"]);
}

#[test]
fn a_word_is_a_negative_number_only_if_it_is_one_to_clap() {
    let switches = "123e.".chars().zip(["a", "b", "c", "d", "e"]);
    let root = Command::new("tool")
        .args(switches.map(|(short, id)| Arg::new(id).short(short).action(ArgAction::Count)))
        .arg(Arg::new("number").allow_negative_numbers(true));
    let program = adopted(root.clone());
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

/// Declares a command that has a preview.
fn declare(facts: &mut RouteFacts, danger: Danger, runner: RunFacts) -> bool {
    facts.declare(&AgentAttribute {
        danger: Some(danger),
        markers: &[".git"],
        timeout: None,
        limit: None,
        identity: &[],
        require_cwd: false,
        requires_person: false,
        raw: false,
    });
    facts.offer_run(RunFacts { has_preview: true, ..runner }, false);
    true
}

fn returns_value() -> RunFacts {
    RunFacts::plain(false)
}

fn returns_list() -> RunFacts {
    RunFacts { is_list: true, ..returns_value() }
}

fn prints_for_itself() -> RunFacts {
    RunFacts::plain(true)
}

/// Each describes every route as a command of one kind.
const COMMAND_KINDS: [DescribeRoute; 6] = [
    |facts, _| declare(facts, Danger::Safe, returns_value()),
    |facts, _| declare(facts, Danger::Safe, returns_list()),
    |facts, _| declare(facts, Danger::Mutating, returns_value()),
    |facts, _| declare(facts, Danger::Mutating, returns_list()),
    |facts, _| declare(facts, Danger::Destructive, returns_value()),
    |facts, _| declare(facts, Danger::Mutating, prints_for_itself()),
];

/// Puts each flag that the help of `route` lists after `words`, and says how many there were.
fn check_offered_flags(program: &Program, route: &[String], words: &[&str]) -> usize {
    let shown = with_framework_flags(program);
    let mut count = 0;
    for arg in tree::levels(&shown, route).last().unwrap().get_arguments() {
        let Some(flag) = tree::framework_flag(arg) else { continue };
        for name in tree::longs(arg) {
            let mut argv: Vec<OsString> = words.iter().map(Into::into).collect();
            argv.push(format!("--{name}").into());
            if flag.takes_value() {
                argv.push("1".into());
            }
            let line = CommandLine::read(program, &argv);
            assert!(
                line.scan.has_flag(flag),
                "--{name} is offered, but not taken from {}",
                describe_case(&line)
            );
            count += 1;
        }
    }
    count
}

#[test]
fn a_flag_that_the_help_offers_is_one_that_the_scan_takes() {
    let mut rng = fastrand::Rng::with_seed(0x0ffe);
    let mut checked = 0;
    for _ in 0..60 {
        let pick: Pick<'_> = &mut |limit| rng.usize(..limit);
        let describe = COMMAND_KINDS[pick(COMMAND_KINDS.len())];
        // `--schema` and `--envelope` could be abbreviations of these.
        let longer_names =
            ["schema-file", "envelope-from"].map(|long| Arg::new(long).long(long).global(true));
        let mut root =
            random_level("tool", 0, pick).args(longer_names).infer_long_args(pick(2) == 0);
        let kind = ProgramKind::Derived { describe, parse: |_| unreachable!() };
        let mut program = Program::from_tree(root.clone(), kind);
        program.describer = Some(|_, _| unreachable!());

        root.build();
        let mut route = Vec::new();
        let mut words = vec!["tool"];
        if root.find_subcommand("run").is_some() {
            route.push("run".to_owned());
            words.push("run");
        }
        checked += check_offered_flags(&program, &route, &words);

        // The flags work after a value too, unless that value starts a list.
        let command = tree::levels(&root, &route).last().unwrap();
        let takes_one_value =
            command.get_positionals().next().is_some_and(|first| tree::most_values(first) == 1);
        if takes_one_value && !command.is_allow_missing_positional_set() {
            words.push("a");
            checked += check_offered_flags(&program, &route, &words);
        }
    }
    assert!(checked > 800, "{checked}");
}
