//! A command as a tool: its arguments, and what a client is told of it.

pub(crate) mod blocked_options;
pub(crate) mod long_options;
pub(crate) mod names;
pub(crate) mod output_schema;
pub(crate) mod param;
pub(crate) mod policy;

use crate::args::secrets::concealed;
use crate::args::{AgentFlag, Program};
use crate::call::Danger;
use crate::command::Role;
use crate::describe::catalog::Entry;
use crate::describe::catalog::values::{Scalar, with_notes};
use crate::hosts::Host;
use crate::mcp::tool_call::missing_cwd::NeedsCwd;
use crate::mcp::tools::output_schema::OutputSchema;
use crate::mcp::tools::param::{Param, STDIN};
use clap::Arg;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::json;

pub(crate) struct Tool {
    pub(crate) name: String,
    /// The dotted name of the tool's command, as `meta.command` has it.
    pub(crate) path: String,
    pub(crate) output_schema: Option<OutputSchema>,
    description: String,
    pub(crate) danger: Danger,
    /// It is `safe`, and cannot be given a file to write either.
    pub(crate) is_read_only: bool,
    /// The root first.
    pub(crate) levels: Vec<Level>,
    pub(crate) flags: Vec<(AgentFlag, Param)>,
    pub(crate) stdin: Option<Param>,
    pub(crate) needs_cwd: NeedsCwd,
}

pub(crate) struct Level {
    pub(crate) name: &'static str,
    pub(crate) fields: Vec<Field>,
}

#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(crate) struct Field {
    /// As the author wrote it.
    pub(crate) own: Arg,
    /// The name that it stands in under.
    pub(crate) name: &'static str,
    /// A global argument, which a command further down has too.
    pub(crate) is_set_below: bool,
    /// `None` if a call cannot set it here.
    pub(crate) param: Option<Param>,
    pub(crate) is_base: bool,
    /// The switch that gives the tool its danger, which every call gets.
    pub(crate) is_always_given: bool,
    /// A switch that would make it destructive, which another tool stands for.
    pub(crate) is_never_given: bool,
}

/// Claude Code cuts a longer description without a word.
const LONGEST_DESCRIPTION: usize = 2000;

impl Tool {
    /// `entry` comes from the author's built tree, without the framework's flags.
    pub(crate) fn of(
        program: &Program,
        name: &str,
        entry: &Entry<'_>,
        needs_cwd: NeedsCwd,
    ) -> Self {
        let danger = entry.facts.danger();
        let applies = |flag: &AgentFlag| {
            flag.is_known_to(program)
                && flag.is_offered(program, &entry.facts)
                && (*flag != AgentFlag::Confirm || danger == Danger::Destructive)
        };
        let flags = AgentFlag::all().filter(|flag| applies(flag) || *flag == AgentFlag::Cwd);
        let mut flags: Vec<_> =
            flags.filter_map(|flag| Some((flag, Param::of_flag(flag)?))).collect();
        // These names are never the author's.
        let is_reserved = |flag: &AgentFlag| {
            *flag == AgentFlag::Cwd || (flag.is_for_destructive() && danger == Danger::Destructive)
        };
        let reserved = flags.iter().filter(|(flag, _)| is_reserved(flag));
        let mut taken: Vec<_> = reserved.map(|(_, param)| param.name).collect();
        let is_adopted = program.adopted().is_some();
        taken.extend(is_adopted.then_some(STDIN));
        // From the command outwards, so that its own fields keep their names before a parent's.
        let mut levels: Vec<Level> = Vec::new();
        for depth in (0..entry.levels.len()).rev() {
            let level = Level::of(entry, depth, levels.first(), &mut taken);
            levels.insert(0, level);
        }
        flags.retain(|(flag, param)| is_reserved(flag) || !taken.contains(&param.name));
        for (flag, param) in &mut flags {
            match flag {
                AgentFlag::Cwd => param.required = needs_cwd == NeedsCwd::Always,
                AgentFlag::Confirm if !is_adopted => {
                    param.description += ". Without it, you get a preview";
                }
                AgentFlag::Limit => param.show_default(entry.facts.limit()),
                _ => {}
            }
            if *flag == AgentFlag::Limit && danger != Danger::Safe {
                param.description = AgentFlag::LIMIT_OF_CHANGES.into();
            }
        }
        let has_input = entry.facts.fields.iter().any(|field| field.role == Role::Input);
        let reads_stdin = is_adopted || (has_input && !taken.contains(&STDIN));
        let stdin = reads_stdin.then(Param::stdin);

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
            is_read_only: danger == Danger::Safe && entry.facts.outputs.is_empty(),
            levels,
            flags,
            stdin,
            needs_cwd,
        }
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.levels.iter().flat_map(|level| &level.fields)
    }

    /// Whether the tool stands for its command with a switch, such as `fmt --check`.
    pub(crate) fn always_passes_switch(&self) -> bool {
        self.fields().any(|field| field.is_always_given)
    }

    /// The arguments that may hold a path, though clap does not know it.
    pub(crate) fn free_text(&self) -> impl Iterator<Item = &'static str> {
        let params = self.fields().filter_map(|field| field.param.as_ref());
        let is_free = |param: &&Param| matches!(param.scalar(), Scalar::Text | Scalar::Parsed);
        params.filter(is_free).map(|param| param.name)
    }

    pub(crate) fn params(&self) -> impl Iterator<Item = &Param> {
        let own = self.fields().filter_map(|field| field.param.as_ref());
        own.chain(self.flags.iter().map(|(_, param)| param)).chain(&self.stdin)
    }

    /// The variables that its arguments read.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        self.fields().filter_map(|field| field.own.get_env()?.to_str())
    }

    pub(crate) fn listing(&self, host: Option<Host>) -> model::Tool {
        let properties = self.params().flat_map(|param| param.properties(host));
        let required = self.params().filter(|param| param.required).map(|param| param.name);
        let schema = JsonObject::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties.collect()),
            ("required".to_owned(), required.collect()),
            ("additionalProperties".to_owned(), json!(false)),
        ]);
        let mut hints = ToolAnnotations::new().read_only(self.is_read_only);
        // For a command that changes things, `false` would promise that it only ever adds.
        if self.is_read_only || self.danger == Danger::Destructive {
            hints = hints.destructive(self.danger == Danger::Destructive);
        }
        let mut tool = model::Tool::new(self.name.clone(), self.description.clone(), schema);
        tool.annotations = Some(hints);
        tool.output_schema = self.output_schema.as_ref().map(|schema| schema.listing().into());
        tool
    }
}

impl Level {
    fn of(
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
                inner.find(|field| arg.is_global_set() && field.own.get_id() == arg.get_id());
            let is_never_given = entry.is_made_destructive_by(depth, arg);
            let is_settable = entry.offers(depth, arg) && inner.is_none() && !is_never_given;
            let is_always_given =
                inner.is_none() && entry.switch.as_ref().is_some_and(|it| it.is(depth, arg));
            let name = free_name(built.get_name(), arg, is_settable, taken);
            let is_cwd = is_base && arg.get_id() == "cwd";
            let is_secret = entry.facts.secret_of(depth, arg).is_some();
            // The operator supplies such a secret, so it need never pass through a model.
            let is_operators = is_secret && arg.get_env().is_some();
            let is_param = is_settable && !is_shut_out && !is_cwd && !is_operators;
            let param = is_param.then(|| {
                let shown = if is_secret { concealed(arg.clone()) } else { arg.clone() };
                let mut param = Param::of_arg(name, &shown, role.is_some());
                param.required &= !is_base && !is_excused;
                param.is_secret = is_secret;
                param
            });
            let is_set_below = inner.is_some();
            Field {
                own: arg.clone(),
                name,
                is_set_below,
                param,
                is_base,
                is_always_given,
                is_never_given,
            }
        };
        let fields = built.get_arguments().map(field).collect();
        let name = built.get_name().to_owned().leak();
        Self { name, fields }
    }
}

/// Never empty, which Bedrock refuses.
fn description(entry: &Entry<'_>) -> String {
    let command = entry.command();
    let mut abouts =
        command.get_long_about().into_iter().chain(command.get_about()).map(ToString::to_string);
    let mut text = abouts.find(|about| !about.trim().is_empty()).unwrap_or_else(|| {
        let words: Vec<_> = entry.levels.iter().map(|level| level.get_name()).collect();
        format!("Run `{}`", words.join(" "))
    });
    if let Some(switch) = &entry.switch {
        let effect = match entry.facts.danger() {
            Danger::Safe => "Changes nothing",
            Danger::Mutating | Danger::Destructive => "Cannot be undone",
        };
        text = format!("{effect}, as it always passes `{}`. {text}", switch.label);
    }
    // No host shows a model the result's schema.
    let keys = entry.result_keys().filter(|keys| keys.len() < LONGEST_DESCRIPTION / 2);
    let longest = LONGEST_DESCRIPTION - keys.as_ref().map_or(0, |keys| keys.len() + ". ".len());
    if text.len() > longest {
        let rest = " ... (`--help` has the rest)";
        let room = longest - rest.len();
        let end = (0..=room).rfind(|at| text.is_char_boundary(*at)).unwrap_or_default();
        text.replace_range(text[..end].rfind(char::is_whitespace).unwrap_or(end).., rest);
    }
    with_notes(text, keys.as_deref())
}

/// The field's name, with the command's in front if it is `taken`.
fn free_name(
    command: &str,
    arg: &Arg,
    is_settable: bool,
    taken: &mut Vec<&'static str>,
) -> &'static str {
    let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut name = plain(arg.get_id().as_str());
    // One that no call sets must not use up a name that another could have.
    if !is_settable {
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
