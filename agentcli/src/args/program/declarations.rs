//! What an adopted tool's author said of its commands, checked against the tree.

use crate::args::{Adopted, tree};
use crate::call::Danger;
use crate::error::Error;
use crate::text::json::JsonForm;
use clap::{Arg, Command, Id};
use std::collections::BTreeMap;
use std::ffi::OsString;

/// What is said of a name.
#[derive(Clone)]
pub(crate) enum Declaration {
    Danger(Danger),
    Hidden,
    NormalExit(i32, String),
    JsonFlags(Vec<String>, JsonForm),
}

/// All that holds for one command.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub(in crate::args) danger: Option<Danger>,
    pub(crate) is_hidden: bool,
    pub(in crate::args) safe_switches: Vec<OwnOption>,
    pub(crate) destructive_switches: Vec<OwnOption>,
    pub(crate) hidden_options: Vec<OwnOption>,
    /// With what each means.
    pub(crate) normal_exits: BTreeMap<i32, String>,
    pub(crate) json_flags: Option<JsonFlags>,
}

/// The words that make a command print JSON.
#[derive(Clone)]
pub(crate) struct JsonFlags {
    pub(in crate::args) words: Vec<String>,
    pub(in crate::args) options: Vec<OwnOption>,
    pub(crate) form: JsonForm,
}

/// An option of the tool's.
#[derive(Clone, PartialEq)]
pub(crate) struct OwnOption {
    /// The number of subcommands before it; `None` if it is global.
    pub(in crate::args) depth: Option<usize>,
    id: Id,
    /// As it is typed.
    pub(crate) label: String,
    /// The variable that stands in for it.
    pub(in crate::args) variable: Option<OsString>,
}

impl OwnOption {
    /// Whether it is `arg`, which is found `depth` subcommands down.
    pub(crate) fn is(&self, depth: usize, arg: &Arg) -> bool {
        self.has_id(depth, arg.get_id())
    }

    pub(in crate::args) fn has_id(&self, depth: usize, id: &Id) -> bool {
        self.id == *id && self.depth.is_none_or(|own| own == depth)
    }
}

/// Each command by its dotted path, with the levels that lead to it.
type Routes<'a> = BTreeMap<String, Vec<&'a Command>>;

impl Adopted {
    /// Works out what holds for each command.
    pub(crate) fn settle_marks(&mut self, tree: &Command, declared: &[(String, Declaration)]) {
        if declared.is_empty() {
            return;
        }
        let (mut root, mut routes) = (tree.clone(), Routes::new());
        root.build();
        find_routes(String::new(), vec![&root], &mut routes);
        let mut all = BTreeMap::new();
        for (name, declaration) in declared {
            if let Err(fault) = declare(&mut all, &routes, name, declaration) {
                if let Declaration::Danger(Danger::Destructive) = declaration {
                    self.fault_in_guard.get_or_insert(fault.clone());
                }
                self.fault.get_or_insert(fault);
            }
        }
        // A parent sorts before its subcommands.
        for (path, levels) in &routes {
            let [.., parent, own] = &levels[..] else { continue };
            let above = path.strip_suffix(own.get_name()).unwrap_or_default();
            let above = above.strip_suffix('.').unwrap_or(above);
            if let Some(mut marks) = all.get(above).cloned() {
                marks.is_hidden &= !above.is_empty();
                all.entry(path.clone()).or_default().inherit(marks, parent);
            }
        }
        self.marks = all.into();
    }
}

fn find_routes<'a>(path: String, levels: Vec<&'a Command>, routes: &mut Routes<'a>) {
    let level = levels[levels.len() - 1];
    for sub in level.get_subcommands().filter(|sub| !tree::is_automatic_help(level, sub.get_name()))
    {
        let dot = if path.is_empty() { "" } else { "." };
        find_routes(
            format!("{path}{dot}{}", sub.get_name()),
            [&levels[..], &[sub]].concat(),
            routes,
        );
    }
    routes.insert(path, levels);
}

/// `name` is a command's path, and perhaps then one of its options.
fn declare(
    all: &mut BTreeMap<String, Marks>,
    routes: &Routes<'_>,
    name: &str,
    declaration: &Declaration,
) -> Result<(), Error> {
    let start = if name.starts_with('-') { Some(0) } else { name.find(" -") };
    let start = start.filter(|_| !routes.contains_key(name)).unwrap_or(name.len());
    let (path, word) = (&name[..start], name[start..].trim());
    let levels = routes.get(path).ok_or_else(|| {
        let fix = format!("use one of {:?}", routes.keys().collect::<Vec<_>>());
        fault(path, "is not a command of this program", &fix)
    })?;
    let marks = all.entry(path.to_owned()).or_default();
    match (declaration, word) {
        (Declaration::Danger(danger), "") => marks.danger = marks.danger.max(Some(*danger)),
        (Declaration::Hidden, "") => marks.is_hidden = true,
        (Declaration::NormalExit(code, meaning), "") => {
            marks.normal_exits.insert(*code, meaning.clone());
        }
        (Declaration::JsonFlags(words, form), "") => {
            let flags = words.iter().filter(|word| word.starts_with('-'));
            let flags = flags.map(|word| word.split('=').next().unwrap_or(word));
            let options = flags.map(|flag| Ok(find_option(levels, flag)?.0));
            let options = options.collect::<Result<_, Error>>()?;
            marks.json_flags = Some(JsonFlags { words: words.clone(), options, form: *form });
        }
        (Declaration::Danger(danger), _) => match find_option(levels, word)? {
            (_, arg) if arg.get_num_args().is_some_and(|count| count.min_values() > 0) => {
                return Err(fault(name, "takes a value", "name a switch"));
            }
            (switch, _) => marks.add_switch(switch, *danger),
        },
        (Declaration::Hidden, _) => match find_option(levels, word)? {
            (_, arg) if arg.is_required_set() => {
                return Err(fault(name, "is required", "hide the whole command"));
            }
            (option, _) => marks.hidden_options.push(option),
        },
        _ => {
            return Err(fault(
                name,
                "has an option where only a command can stand",
                "leave it out",
            ));
        }
    }
    Ok(())
}

/// The innermost option on a route that `word` spells.
fn find_option<'a>(levels: &[&'a Command], word: &str) -> Result<(OwnOption, &'a Arg), Error> {
    let options = || {
        let levels = levels.iter().enumerate().rev();
        levels.flat_map(|(depth, level)| level.get_arguments().map(move |arg| (depth, arg)))
    };
    let is_spelt = |arg: &Arg| match word.strip_prefix("--") {
        Some(name) => tree::longs(arg).any(|long| long == name),
        None => arg.get_short().is_some_and(|short| word == format!("-{short}")),
    };
    let (depth, arg) = options().find(|(_, arg)| is_spelt(arg)).ok_or_else(|| {
        let named = options().filter(|(_, arg)| !arg.is_positional());
        let known: Vec<_> = named.map(|(_, arg)| tree::label(arg)).collect();
        let what = format!("is not an option of `{}`", levels[levels.len() - 1].get_name());
        fault(word, &what, &format!("use one of {known:?}"))
    })?;
    let depth = (!arg.is_global_set()).then_some(depth);
    let variable = arg.get_env().map(OsString::from);
    Ok((OwnOption { depth, id: arg.get_id().clone(), label: tree::label(arg), variable }, arg))
}

fn fault(name: &str, what: &str, fix: &str) -> Error {
    Error::general(format!("a declaration names {name:?}, which {what}"))
        .with_suggestion(format!("This is for the program's author: {fix}"))
}

impl Marks {
    pub(crate) fn danger(&self) -> Danger {
        self.danger.unwrap_or_default()
    }

    /// Each switch that gives it another danger, with that danger.
    pub(crate) fn switches(&self) -> impl Iterator<Item = (&OwnOption, Danger)> {
        let safe = self.safe_switches.iter().map(|switch| (switch, Danger::Safe));
        let destructive = self.destructive_switches.iter().map(|it| (it, Danger::Destructive));
        safe.chain(destructive).filter(|(_, danger)| *danger != self.danger())
    }

    /// Sentences for the command's description.
    pub(crate) fn notes(&self) -> Vec<String> {
        let switches = self
            .switches()
            .map(|(switch, danger)| format!("With `{}` it is {}.", switch.label, danger.name()));
        let exits = self.normal_exits.iter().map(|(code, meaning)| {
            format!("Its exit {code} is no failure: {}.", meaning.trim_end_matches('.'))
        });
        let json = self.json_flags.iter();
        let json = json.map(|flags| match flags.form {
            JsonForm::Document => "A JSON answer has its output in `data.json`.".to_owned(),
            JsonForm::Lines => "A JSON answer has its output as a list in `data.json`.".to_owned(),
        });
        switches.chain(exits).chain(json).collect()
    }

    fn add_switch(&mut self, switch: OwnOption, danger: Danger) {
        let switches = match danger {
            Danger::Safe => &mut self.safe_switches,
            Danger::Mutating | Danger::Destructive => &mut self.destructive_switches,
        };
        if !switches.contains(&switch) {
            switches.push(switch);
        }
    }

    fn inherit(&mut self, above: Self, parent: &Command) {
        // `git remote` only lists, though `git remote add` does more.
        let is_group = parent.is_subcommand_required_set();
        self.danger = self.danger.or(above.danger.filter(|it| is_group || *it != Danger::Safe));
        if is_group {
            for switch in above.safe_switches {
                self.add_switch(switch, Danger::Safe);
            }
            self.json_flags = self.json_flags.take().or(above.json_flags);
        }
        for switch in above.destructive_switches {
            self.add_switch(switch, Danger::Destructive);
        }
        self.is_hidden |= above.is_hidden;
        self.hidden_options.extend(above.hidden_options);
        for (code, meaning) in above.normal_exits {
            self.normal_exits.entry(code).or_insert(meaning);
        }
    }
}
