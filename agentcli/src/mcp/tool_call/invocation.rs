//! A call's arguments, as the pipeline takes them.

use crate::args::{AgentFlag, CommandLine, FailedExit, Options, Program, Usage};
use crate::call::{Call, Mode, Settings};
use crate::describe::catalog::values::Scalar;
use crate::error::Error;
use crate::mcp::tool_call::adopted_line::{self as real_line, Given};
use crate::mcp::tool_call::allowed_paths::Stdin;
use crate::mcp::tool_call::derived::{Admit, ToolCall};
use crate::mcp::tool_call::limits::Terms;
use crate::mcp::tools::long_options::{self as stand_in, Recast, StandIn};
use crate::mcp::tools::param::{Param, Use};
use crate::mcp::tools::{Field, Tool};
use crate::output::Cap;
use crate::paths::{self, PathFault};
use crate::run::Request;
use crate::run::worker::Worker;
use crate::text::{Wording, json};
use clap::Command;
use rmcp::model::JsonObject;
use serde_json::Value;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

/// It has whatever was valid, so that a refusal too says where it happened and obeys the cap.
pub(crate) struct Invocation {
    program: Program,
    /// The route, and for a derived program the author's arguments.
    argv: Vec<OsString>,
    /// What reads those, for a derived program.
    stand_in: Option<Arc<StandIn>>,
    path: String,
    admit: Admit,
    has_stdin: Stdin,
    default_cap: Cap,
    /// The call's directory does not depend on the server's.
    pub(crate) is_anchored: bool,
    pub(crate) options: Options,
    pub(crate) stdin: Option<String>,
    /// The first fault in the arguments.
    pub(crate) refusal: Option<Error>,
}

impl Invocation {
    /// `grammar` is the served program's tree, without its value parsers.
    pub(crate) fn new(
        served: &Program,
        grammar: &Arc<Command>,
        terms: &Terms,
        tool: &Tool,
        arguments: &JsonObject,
    ) -> Self {
        let mut reader = Reader { tool, arguments, refusal: tool.unknown_argument(arguments) };
        let stdin = tool.stdin.as_ref().and_then(|param| reader.read(param)).and_then(Use::text);
        let is_anchored = reader.directories().any(is_absolute);
        let mut options = reader.options(served.launch.as_deref());
        terms.hold(&mut options);

        let mut argv = Vec::new();
        let stand_in = served.adopted().is_none().then(|| Arc::new(reader.stand_in(&mut argv)));
        let mut program = if let Some(stand_in) = stand_in.clone() {
            let grammar = Arc::clone(grammar);
            served.standing_in(move || stand_in.command(&grammar))
        } else {
            let outline = tool.outline(&mut argv);
            served.standing_in(move || outline.clone())
        };
        program.cwd_everywhere = true;

        let has_stdin = match (&tool.stdin, &stdin) {
            (None, _) => Stdin::NotOffered,
            (_, None) => Stdin::LeftOut,
            (_, Some(_)) => Stdin::Given,
        };
        let fence = terms.fence.clone();
        Self {
            program,
            argv,
            stand_in,
            path: tool.path.clone(),
            admit: Box::new(move |path| fence.admit(path, has_stdin)),
            has_stdin,
            is_anchored,
            default_cap: terms.default_cap(served),
            options,
            stdin,
            refusal: reader.refusal,
        }
    }

    pub(crate) fn request(&self) -> Request<'_> {
        self.request_with(self.options.clone())
    }

    /// For a refusal that must not say where the call would have worked.
    pub(crate) fn request_nowhere(&self) -> Request<'_> {
        self.request_with(Options { lacks_dir: true, ..self.options.clone() })
    }

    fn request_with(&self, options: Options) -> Request<'_> {
        let read = || CommandLine::with_options(&self.program, &self.argv, Wording::Mcp, options);
        let command = Some(self.path.clone());
        let server_cap = Some(self.default_cap);
        let settings =
            Settings { mode: Mode::ToolCall, command, server_cap, ..Settings::default() };
        Request::new(read, settings, Some(&*self.admit))
    }

    /// The worker for the resolved `call`. `None` for an adopted tool, which needs a real line.
    pub(crate) fn derived_worker(
        &self,
        line: &CommandLine<'_>,
        call: &Call,
        terms: &Terms,
    ) -> Option<Worker> {
        let stand_in = self.stand_in.as_deref()?;
        let words = line.words_for_worker(call.base());
        let tool_call = ToolCall {
            stand_in,
            words: words.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            fence: terms.fence.clone(),
            stdin: self.has_stdin,
        };
        // The server's own line, in case `main` looks at it.
        Some(Worker::derived(line, call, env::args_os().collect(), Some(json::of(&tool_call))))
    }
}

struct Reader<'a> {
    tool: &'a Tool,
    arguments: &'a JsonObject,
    refusal: Option<Error>,
}

impl Reader<'_> {
    fn note<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|refusal| _ = self.refusal.get_or_insert(refusal)).ok()
    }

    fn read(&mut self, param: &Param) -> Option<Use> {
        self.note(param.read_from(self.arguments))?
    }

    /// What the call gives for `cwd`, and for the author's own spellings of it.
    fn directories(&self) -> impl Iterator<Item = &Value> {
        let own = self.tool.fields().filter(|field| field.is_base);
        let names = own.filter_map(|field| Some(field.param.as_ref()?.name)).chain(["cwd"]);
        names.filter_map(|name| self.arguments.get(name)).filter(|value| !value.is_null())
    }

    /// A call that names no directory is given the server's.
    fn options(&mut self, servers_base: Option<&Path>) -> Options {
        let (tool, mut options) = (self.tool, Options::default());
        if self.directories().next().is_none() {
            options.dirs.extend(servers_base.map(Path::to_owned));
        }
        for (flag, param) in &tool.flags {
            let value = match self.read(param) {
                None | Some(Use::Times(0)) => {
                    let is_given = self.arguments.get(param.name).is_some_and(|dir| !dir.is_null());
                    options.lacks_dir |= *flag == AgentFlag::Cwd && is_given;
                    continue;
                }
                Some(used) => used.text(),
            };
            self.note(options.set(*flag, param.name, value.as_deref().map(OsStr::new)));
        }
        options
    }

    /// What stands in for the route. The words for it go in `argv`.
    fn stand_in(&mut self, argv: &mut Vec<OsString>) -> StandIn {
        let mut levels = Vec::new();
        for level in &self.tool.levels {
            argv.push(level.name.into());
            let options = level.fields.iter().map(|field| self.recast(field, argv)).collect();
            levels.push(stand_in::Level { name: level.name.into(), options });
        }
        StandIn(levels)
    }

    fn recast(&mut self, field: &Field, argv: &mut Vec<OsString>) -> Recast {
        let given = field.param.as_ref().and_then(|param| self.read(param));
        let used = given.or(field.is_always_given.then_some(Use::Times(1)));
        let recast = Recast {
            id: field.own.get_id().to_string(),
            name: field.name.into(),
            // What the call says stands, even `false` or an empty list.
            ignores_variable: used.is_some() || field.is_set_below,
            has_values: matches!(used, Some(Use::Values(_))),
        };
        if let Some(used) = used {
            stand_in::write(&recast.of(&field.own), &used, argv);
        }
        recast
    }
}

fn is_absolute(dir: &Value) -> bool {
    dir.get(0).unwrap_or(dir).as_str().is_some_and(|dir| paths::is_in_full(dir.as_ref()))
}

impl Tool {
    /// Models spell out defaults, and clap lets only an argument that was given conflict. So those
    /// are taken out if the call works only without them.
    pub(crate) fn drop_conflicting_defaults(&self, grammar: &Command, arguments: &mut JsonObject) {
        // A variable would take the place of a value that is left out.
        let is_free = |field: &&Field| field.own.get_env().and_then(env::var_os).is_none();
        let params = self.fields().filter(is_free).filter_map(|field| field.param.as_ref());
        let defaults = params.filter(|param| param.has_default_in(arguments));
        let names: Vec<_> = defaults.map(|param| param.name).collect();
        if names.is_empty() || self.broken_rule(grammar, arguments).is_none() {
            return;
        }
        let without = |names: &[&str]| {
            let mut rest = arguments.clone();
            rest.retain(|name, _| !names.contains(&name.as_str()));
            self.broken_rule(grammar, &rest).is_none().then_some(rest)
        };
        if let Some(rest) = names.chunks(1).chain([&names[..]]).find_map(without) {
            *arguments = rest;
        }
    }

    fn unknown_argument(&self, arguments: &JsonObject) -> Option<Error> {
        let known = || self.params().flat_map(Param::names);
        let unknown = arguments.keys().find(|name| known().all(|known| known != *name))?;
        let advice = format!("Use only {}", known().collect::<Vec<_>>().join(", "));
        Some(Error::argument(format!("`{}` has no argument `{unknown}`", self.name), advice))
    }

    /// An adopted tool's route, with no argument but the switch that gives the call its danger. The words
    /// for it go in `argv`.
    fn outline(&self, argv: &mut Vec<OsString>) -> Command {
        let mut commands = Vec::new();
        for level in &self.levels {
            argv.push(level.name.into());
            let mut command = Command::new(level.name);
            for field in level.fields.iter().filter(|field| field.is_always_given) {
                let switch = stand_in::bare(&field.own);
                stand_in::write(&switch, &Use::Times(1), argv);
                command = command.arg(switch);
            }
            commands.push(command);
        }
        stand_in::nest(commands)
    }

    /// The worker for a call of an adopted tool, whose `grammar` has to read the arguments back.
    /// `admit` is asked about each one that clap knows to be a path.
    pub(crate) fn adopted_worker(
        &self,
        program: &Program,
        grammar: &Command,
        arguments: &JsonObject,
        admit: &dyn Fn(&Path) -> Result<(), PathFault>,
    ) -> Result<Worker, Error> {
        let mut levels = Vec::new();
        for level in &self.levels {
            let mut given = Vec::new();
            for Field { own: arg, param, is_always_given, is_never_given, .. } in &level.fields {
                let name = arg.get_id().as_str();
                given.extend(is_always_given.then_some(Given { arg, name, used: Use::Times(1) }));
                // This keeps its variable from the worker.
                given.extend(is_never_given.then_some(Given { arg, name, used: Use::Times(0) }));
                let Some(param) = param else { continue };
                param.check_against_schema(arg, arguments)?;
                let (name, used) = (param.name, param.read_from(arguments)?);
                if let (Scalar::Path, Some(Use::Values(paths))) = (param.scalar(), &used) {
                    let checked = paths.iter().try_for_each(|path| admit(path.as_ref()));
                    checked.map_err(|fault| Error::bad_path(&fault, &format!("`{name}`")))?;
                }
                given.extend(used.map(|used| Given { arg, name, used }));
            }
            levels.push(real_line::Level { name: level.name, given });
        }
        real_line::worker(program, grammar, levels)
            .map_err(|refusal| self.broken_rule(grammar, arguments).unwrap_or(refusal))
    }

    /// What an adopted tool's value parser said against a call, if that is why it came to its `exit`.
    pub(crate) fn rejected_value(
        &self,
        arguments: &JsonObject,
        exit: &FailedExit<'_>,
    ) -> Option<Error> {
        let rejection = |field: &Field| {
            let param = field.param.as_ref()?;
            let values = match param.read_from(arguments).ok()? {
                Some(Use::Values(values)) => values.into_iter().map(OsString::from).collect(),
                _ => Vec::from_iter(field.own.get_env().and_then(env::var_os)),
            };
            exit.rejection_of(&field.own, param.name, &values)
        };
        let refusal = self.fields().find_map(rejection)?;
        Some(Usage::new(refusal, String::new()).into_error(Wording::Mcp))
    }

    /// What an adopted tool's rules, such as its conflicts, say against a call, in the call's names.
    fn broken_rule(&self, grammar: &Command, arguments: &JsonObject) -> Option<Error> {
        let mut argv = Vec::new();
        let stand_in = Reader { tool: self, arguments, refusal: None }.stand_in(&mut argv);
        let refusal = stand_in.command(grammar).try_get_matches_from(argv).err()?;
        Some(Usage::new(refusal, String::new()).into_error(Wording::Mcp))
    }
}
