//! A command as a tool: what a client is told of it, and the command line that a call stands for.

use super::fence::Stdin;
use super::output_schema::OutputSchema;
use super::param::{Param, STDIN, Use};
use super::real_line::{self, Given};
use super::{names, stand_in};
use crate::args::{AgentFlag, Program, Usage, concealed, parse_duration, tree};
use crate::call::{Asker, Danger};
use crate::catalog::{Entry, is_offered};
use crate::command::Role;
use crate::error::Error;
use crate::paths::PathFault;
use crate::worker::Worker;
use clap::builder::Resettable::Reset;
use clap::{Arg, Command};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};
use std::env;
use std::ffi::OsString;

pub(super) struct Tool {
    pub(super) name: String,
    /// The dotted name, which was once the tool's too, and still works in a call.
    pub(super) path: String,
    pub(super) output_schema: Option<OutputSchema>,
    description: String,
    danger: Danger,
    /// The root first.
    levels: Vec<Level>,
    flags: Vec<(AgentFlag, Param)>,
    /// Only a call that has a worker can be given one.
    stdin: Option<Param>,
    reads_stdin: bool,
    is_adopted: bool,
    requires_cwd: bool,
}

struct Level {
    name: &'static str,
    command: Command,
    fields: Vec<Field>,
}

struct Field {
    /// As the author wrote it, and as it stands in.
    own: Arg,
    option: Arg,
    /// `None` if a call cannot set it here.
    param: Option<Param>,
    is_base: bool,
    /// A required secret, which only the server's environment can supply.
    needs_variable: bool,
}

/// A call, as the pipeline takes it.
pub(super) struct Invocation {
    pub(super) command: Command,
    pub(super) argv: Vec<OsString>,
}

const SERVERS_BASE: &str = "--cwd=.";
/// Claude Code cuts a longer description without a word.
const LONGEST_DESCRIPTION: usize = 2000;

impl Tool {
    /// `entry` comes from the author's built tree, without the framework's flags.
    pub(super) fn of(program: &Program, name: &str, entry: &Entry<'_>, requires_cwd: bool) -> Self {
        let danger = entry.facts.danger();
        let applies = |flag: &AgentFlag| {
            flag.suits(&entry.facts) && (program.knows(*flag) || *flag == AgentFlag::Confirm)
        };
        let flags = AgentFlag::all().filter(applies);
        let mut flags: Vec<_> = flags
            .filter_map(|flag| Some((flag, Param::of_flag(flag, program.adopted().is_none())?)))
            .collect();
        // These names are never the author's.
        let is_reserved = |flag: &AgentFlag| match flag {
            AgentFlag::DryRun | AgentFlag::Confirm => danger == Danger::Destructive,
            flag => *flag == AgentFlag::Cwd,
        };
        let reserved = flags.iter().filter(|(flag, _)| is_reserved(flag));
        let mut taken: Vec<_> = reserved.map(|(_, param)| param.name).collect();
        let is_adopted = program.adopted().is_some();
        taken.extend(is_adopted.then_some(STDIN));
        // From the command outwards, so that its own fields keep their names before a parent's.
        let mut levels: Vec<Level> = Vec::new();
        for depth in (0..entry.levels.len()).rev() {
            let level = Level::of(program, entry, depth, levels.first(), &mut taken);
            levels.insert(0, level);
        }
        flags.retain(|(flag, param)| is_reserved(flag) || !taken.contains(&param.name));
        for (flag, param) in &mut flags {
            param.required = *flag == AgentFlag::Cwd && requires_cwd;
            if *flag == AgentFlag::Limit {
                param.show_default(entry.facts.limit());
                if danger != Danger::Safe {
                    param.description = AgentFlag::LIMIT_OF_CHANGES.into();
                }
            }
        }
        let has_input = entry.facts.fields.iter().any(|field| field.role == Role::Input);
        let reads_stdin = is_adopted || (has_input && !taken.contains(&STDIN));
        let stdin = (reads_stdin && program.has_workers).then(Param::stdin);

        // Last, so that they take no name from a field.
        let fields = levels.iter_mut().flat_map(|level| &mut level.fields);
        for param in fields.filter_map(|field| field.param.as_mut()) {
            param.offer_alone(|name| unique(name, "flag", &mut taken));
        }

        Self {
            name: name.to_owned(),
            path: entry.name.clone(),
            output_schema: entry.data_schema().as_ref().map(OutputSchema::around),
            description: description(entry),
            danger,
            levels,
            flags,
            stdin,
            reads_stdin,
            is_adopted,
            requires_cwd,
        }
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.levels.iter().flat_map(|level| &level.fields)
    }

    fn params(&self) -> impl Iterator<Item = &Param> {
        let own = self.fields().filter_map(|field| field.param.as_ref());
        own.chain(self.flags.iter().map(|(_, param)| param)).chain(&self.stdin)
    }

    pub(super) fn listing(&self) -> model::Tool {
        let properties = self.params().flat_map(Param::properties);
        let required = self.params().filter(|param| param.required).map(|param| param.name);
        let schema = JsonObject::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties.collect()),
            ("required".to_owned(), required.collect()),
            ("additionalProperties".to_owned(), json!(false)),
        ]);
        let mut hints = ToolAnnotations::new().read_only(self.danger == Danger::Safe);
        // For a command that changes things, `false` would promise that it only ever adds.
        if self.danger != Danger::Mutating {
            hints = hints.destructive(self.danger == Danger::Destructive);
        }
        let mut tool = model::Tool::new(self.name.clone(), self.description.clone(), schema);
        tool.annotations = Some(hints);
        tool.output_schema = self.output_schema.as_ref().map(|schema| schema.listing().into());
        tool
    }

    /// The refusal of every call, if the operator has left out a secret. No client could mend that.
    pub(super) fn missing_secret(&self) -> Option<Error> {
        let needed = self.fields().filter(|field| field.needs_variable);
        let unset = needed
            .filter_map(|field| field.own.get_env())
            .find(|name| env::var_os(name).is_none())?;
        Some(Error::argument(
            format!(
                "`{}` needs a secret from the variable {}, which is not set",
                self.name,
                unset.display()
            ),
            "No argument can supply it. Ask the user to set it in the server's environment",
        ))
    }

    /// For an adopted tool it has only the route and the framework's flags.
    pub(super) fn invocation(&self, arguments: &JsonObject) -> Result<Invocation, Error> {
        self.stand_in(arguments, self.is_adopted)
    }

    fn stand_in(&self, arguments: &JsonObject, skips_fields: bool) -> Result<Invocation, Error> {
        let is_known =
            |name: &&String| self.params().flat_map(Param::names).any(|known| known == *name);
        if let Some(unknown) = arguments.keys().find(|name| !is_known(name)) {
            let known: Vec<_> = self.params().flat_map(Param::names).collect();
            let message = format!("`{}` has no argument `{unknown}`", self.name);
            let advice = if unknown == STDIN && self.reads_stdin {
                PathFault::NoStdin { is_isolated: false }.explain(STDIN).suggestion
            } else {
                format!("Use only {}", known.join(", "))
            };
            return Err(Error::argument(message, advice));
        }
        self.stdin_text(arguments)?;
        let given = |param: &Param| arguments.get(param.name).filter(|value| !value.is_null());
        let read = |param: &Param| param.read_from(arguments);

        let mut argv = vec![self.levels[0].name.into()];
        // Naming the server's base satisfies a required flag of the author's, as `--cwd` does.
        let mut own_base = self.fields().filter(|field| field.is_base);
        if own_base.all(|field| field.param.as_ref().and_then(given).is_none())
            && arguments.get("cwd").is_none_or(Value::is_null)
        {
            if self.requires_cwd {
                return Err(Error::cwd_required("`cwd`"));
            }
            argv.push(SERVERS_BASE.into());
        }
        let is_adopted = self.is_adopted;
        for (flag, param) in
            self.flags.iter().filter(|(flag, _)| !is_adopted || *flag != AgentFlag::Confirm)
        {
            let long = flag.names()[0];
            match read(param)? {
                None | Some(Use::Times(0)) => {}
                Some(Use::Times(_)) => argv.push(format!("--{long}").into()),
                Some(Use::Values(value)) => {
                    argv.push(format!("--{long}={}", value.join(",")).into())
                }
            }
        }
        let mut commands = Vec::new();
        for (depth, level) in self.levels.iter().enumerate() {
            argv.extend((depth > 0).then(|| level.name.into()));
            let mut command =
                if skips_fields { Command::new(level.name) } else { level.command.clone() };
            for Field { option, param, .. } in level.fields.iter().filter(|_| !skips_fields) {
                command = command.arg(match param.as_ref().map(read).transpose()?.flatten() {
                    Some(used) => stand_in::give(option.clone(), &used, &mut argv),
                    None => option.clone(),
                });
            }
            commands.push(command);
        }
        let command = commands.into_iter().rev().reduce(|below, parent| parent.subcommand(below));
        Ok(Invocation { command: command.unwrap_or_default(), argv })
    }

    /// The worker for a call of an adopted tool, whose `grammar` has to read the arguments back.
    pub(super) fn worker(
        &self,
        program: &Program,
        grammar: &Command,
        arguments: &JsonObject,
    ) -> Result<Worker, Error> {
        let mut levels = Vec::new();
        for level in &self.levels {
            let mut given = Vec::new();
            for (arg, param) in
                level.fields.iter().filter_map(|field| Some((&field.own, field.param.as_ref()?)))
            {
                param.check_against_schema(arg, arguments)?;
                given.extend(param.read_from(arguments)?.map(|used| Given {
                    arg,
                    name: param.name,
                    used,
                }));
            }
            levels.push(real_line::Level { name: level.name, given });
        }
        let mut worker = real_line::worker(program, grammar, levels)
            .map_err(|refusal| self.broken_rule(arguments).unwrap_or(refusal))?;
        worker.stdin = self.stdin_text(arguments)?;
        for (_, confirm) in self.flags.iter().filter(|(flag, _)| *flag == AgentFlag::Confirm) {
            if !matches!(confirm.read_from(arguments)?, Some(Use::Times(1))) {
                return Err(Error::unconfirmed(
                    "confirming",
                    r#"Call again with "confirm_destructive": true"#,
                ));
            }
        }
        Ok(worker)
    }

    pub(super) fn stdin_text(&self, arguments: &JsonObject) -> Result<Option<String>, Error> {
        let given = self.stdin.as_ref().map(|param| param.read_from(arguments)).transpose()?;
        Ok(if let Some(Some(Use::Values(text))) = given { Some(text.concat()) } else { None })
    }

    pub(super) fn stdin_of(&self, arguments: &JsonObject) -> Stdin {
        match (&self.stdin, arguments.get(STDIN)) {
            (None, _) => Stdin::Impossible,
            (Some(_), None | Some(Value::Null)) => Stdin::LeftOut,
            (Some(_), Some(_)) => Stdin::Given,
        }
    }

    /// What an adopted tool's rules, such as its conflicts, say against a call, in the call's names.
    fn broken_rule(&self, arguments: &JsonObject) -> Option<Error> {
        let is_field = |name: &str| {
            let params = self.fields().filter_map(|field| field.param.as_ref());
            params.flat_map(Param::names).any(|known| known == name)
        };
        let mut fields = arguments.clone();
        fields.retain(|name, _| is_field(name));
        fields.insert("cwd".into(), ".".into());
        let Invocation { command, mut argv } = self.stand_in(&fields, false).ok()?;
        argv.remove(argv.iter().position(|word| word == SERVERS_BASE)?);
        let refusal = tree::without_parsers(command).try_get_matches_from(argv).err()?;
        Some(Usage::new(refusal, String::new()).into_error(Asker::McpClient))
    }

    /// The call less everything but its directory and its cap, for answering with a refusal.
    pub(super) fn with_cwd_alone(&self, arguments: &JsonObject) -> Option<Invocation> {
        let only = |names: &[&str]| {
            let kept = arguments.iter().filter(|(name, _)| names.contains(&name.as_str()));
            self.invocation(&kept.map(|(name, value)| (name.clone(), value.clone())).collect()).ok()
        };
        only(&["cwd", "max_output"]).or_else(|| only(&["cwd"]))
    }

    /// Takes a zero for `flag` out of `arguments`. Models send one as a placeholder.
    pub(super) fn drop_zero(&self, flag: AgentFlag, arguments: &mut JsonObject) {
        for (_, param) in self.flags.iter().filter(|(known, _)| *known == flag) {
            if let Ok(Some(Use::Values(value))) = param.read_from(arguments)
                && parse_duration(&value.concat()).is_some_and(|amount| amount.is_zero())
            {
                arguments.remove(param.name);
            }
        }
    }
}

impl Level {
    fn of(
        program: &Program,
        entry: &Entry<'_>,
        depth: usize,
        below: Option<&Self>,
        taken: &mut Vec<&'static str>,
    ) -> Self {
        let built = entry.levels[depth];
        let is_parent = below.is_some();
        let is_shut_out = is_parent && built.is_args_conflicts_with_subcommands_set();
        let is_excused = is_parent && built.is_subcommand_negates_reqs_set();
        let field = |arg: &Arg| {
            let role = entry.role(depth, arg);
            let is_base = role == Some(Role::Base);
            // A global argument is set once, on the innermost command.
            let mut inner = below.iter().flat_map(|below| &below.fields);
            let inner =
                inner.find(|field| arg.is_global_set() && field.option.get_id() == arg.get_id());
            let name = free_name(built.get_name(), arg, inner.is_some(), taken);
            let is_cwd = is_base && arg.get_id() == "cwd";
            let is_secret = entry.facts.secret_of(depth, arg).is_some();
            // The operator supplies such a secret, so it need never pass through a model.
            let is_operators = is_secret && arg.get_env().is_some();
            let is_param =
                is_offered(arg) && inner.is_none() && !is_shut_out && !is_cwd && !is_operators;
            let param = is_param.then(|| {
                let shown = if is_secret { concealed(arg.clone()) } else { arg.clone() };
                let mut param = Param::of_arg(name, &shown, role.is_some());
                if role == Some(Role::Input) && !program.has_workers {
                    param.drop_stdin_default();
                }
                param.required &= !is_base && !is_excused;
                param.is_secret = is_secret;
                param
            });
            let option = stand_in::option(name, arg);
            let option = if inner.is_some() { option.env(Reset) } else { option };
            let needs_variable =
                is_operators && arg.is_required_set() && !is_excused && !is_shut_out;
            Field { own: arg.clone(), option, param, is_base, needs_variable }
        };
        let fields = built.get_arguments().map(field).collect();
        let name = built.get_name().to_owned().leak();
        Self { name, command: stand_in::level(name, built), fields }
    }
}

/// Never empty, which Bedrock refuses.
fn description(entry: &Entry<'_>) -> String {
    let command = entry.command();
    let mut abouts =
        command.get_long_about().into_iter().chain(command.get_about()).map(ToString::to_string);
    let Some(mut text) = abouts.find(|about| !about.trim().is_empty()) else {
        let words: Vec<_> = entry.levels.iter().map(|level| level.get_name()).collect();
        return format!("Run `{}`", words.join(" "));
    };
    if text.len() > LONGEST_DESCRIPTION {
        let rest = " ... (`--help` has the rest)";
        let room = LONGEST_DESCRIPTION - rest.len();
        let end = (0..=room).rfind(|at| text.is_char_boundary(*at)).unwrap_or_default();
        text.replace_range(text[..end].rfind(char::is_whitespace).unwrap_or(end).., rest);
    }
    text
}

/// The field's name, with the command's in front if it is `taken`.
fn free_name(
    command: &str,
    arg: &Arg,
    is_repeat: bool,
    taken: &mut Vec<&'static str>,
) -> &'static str {
    let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut name = plain(arg.get_id().as_str());
    // One that no call sets must not use up a name that another could have.
    if is_repeat || !is_offered(arg) {
        name.insert_str(0, "unused-");
    }
    unique(name, &plain(command), taken)
}

/// clap wants names that live for ever, and a server makes its tools once.
fn unique(mut name: String, prefix: &str, taken: &mut Vec<&'static str>) -> &'static str {
    while taken.contains(&&*names::of_argument(&name)) {
        name = format!("{prefix}_{name}");
    }
    let name = names::of_argument(&name).into_owned().leak();
    taken.push(name);
    name
}
