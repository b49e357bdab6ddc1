//! A call's arguments, as the pipeline takes them.

use super::fence::Stdin;
use super::param::{Param, STDIN, Use};
use super::real_line::{self, Given};
use super::stand_in;
use super::terms::Terms;
use super::tool::{Field, Tool};
use crate::args::{AgentFlag, CommandLine, Options, Program, Usage, tree};
use crate::call::Settings;
use crate::caller::Caller;
use crate::catalog::values::Scalar;
use crate::error::Error;
use crate::paths::PathFault;
use crate::pipeline::Request;
use crate::worker::Worker;
use clap::Command;
use rmcp::model::JsonObject;
use serde_json::Value;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

type Admit = Box<dyn Fn(&Path) -> Result<(), PathFault>>;

/// It has whatever was valid, so that a refusal too says where it happened and obeys the cap.
pub(crate) struct Invocation {
    program: Program,
    /// The route, and for a derived program the author's arguments.
    argv: Vec<OsString>,
    path: String,
    admit: Admit,
    /// The call's directory does not depend on the server's.
    pub(super) is_anchored: bool,
    pub(super) options: Options,
    pub(super) stdin: Option<String>,
    /// The first fault in the arguments.
    pub(super) refusal: Option<Error>,
}

impl Invocation {
    pub(super) fn new(
        served: &Program,
        terms: &Terms,
        tool: &Tool,
        arguments: &JsonObject,
    ) -> Self {
        let mut reader = Reader { tool, arguments, refusal: tool.unknown_argument(arguments) };
        let stdin = tool.stdin.as_ref().and_then(|param| reader.read(param)).and_then(Use::text);
        let is_anchored = reader.directories().any(is_absolute);
        let mut options = reader.options(served.launch.as_deref());
        terms.hold(&mut options);
        let (command, argv) = reader.stand_in(served.adopted().is_none());
        let mut program = served.standing_in(command);
        terms.apply(&mut program);

        let has_stdin = match (&tool.stdin, &stdin) {
            (None, _) => Stdin::Impossible,
            (_, None) => Stdin::LeftOut,
            (_, Some(_)) => Stdin::Given,
        };
        let fence = terms.fence.clone();
        let admit = Box::new(move |path: &Path| fence.admit(path, has_stdin));
        let refusal = reader.refusal.or_else(|| tool.missing_secret());
        Self { program, argv, path: tool.path.clone(), admit, is_anchored, options, stdin, refusal }
    }

    pub(crate) fn request(&self, settings: Settings) -> Request<'_> {
        self.request_with(self.options.clone(), settings)
    }

    /// For a refusal that must not say where the call would have worked.
    pub(super) fn request_nowhere(&self, settings: Settings) -> Request<'_> {
        self.request_with(Options { lacks_dir: true, ..self.options.clone() }, settings)
    }

    fn request_with(&self, options: Options, settings: Settings) -> Request<'_> {
        let caller = Caller::McpClient;
        let read = || CommandLine::with_options(&self.program, &self.argv, caller, options);
        let settings = Settings { caller, command: Some(self.path.clone()), ..settings };
        Request::new(read, settings, Some(&*self.admit))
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
            if tool.requires_cwd {
                options.lacks_dir = true;
                self.refusal.get_or_insert_with(|| Error::cwd_required("`cwd`"));
            }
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

    /// The command that stands in for the route, and the words for it.
    fn stand_in(&mut self, has_fields: bool) -> (Command, Vec<OsString>) {
        let (mut commands, mut argv) = (Vec::new(), Vec::new());
        for level in &self.tool.levels {
            argv.push(level.name.into());
            let mut command =
                if has_fields { level.command.clone() } else { Command::new(level.name) };
            for Field { option, param, is_always_given, .. } in &level.fields {
                if has_fields {
                    let used = param.as_ref().and_then(|param| self.read(param));
                    command =
                        command.arg(match used.or(is_always_given.then_some(Use::Times(1))) {
                            Some(used) => stand_in::give(option.clone(), &used, &mut argv),
                            None => option.clone(),
                        });
                } else if *is_always_given {
                    // The pipeline learns from it that the call is safe.
                    command = command.arg(stand_in::give(
                        stand_in::bare(option),
                        &Use::Times(1),
                        &mut argv,
                    ));
                }
            }
            commands.push(command);
        }
        let command = commands.into_iter().rev().reduce(|below, parent| parent.subcommand(below));
        (command.unwrap_or_default(), argv)
    }
}

fn is_absolute(dir: &Value) -> bool {
    let dir = Path::new(dir.get(0).unwrap_or(dir).as_str().unwrap_or_default());
    dir.is_absolute() || dir.starts_with("~")
}

impl Tool {
    /// Models spell out defaults, and clap lets only an argument that was given conflict. So those
    /// are taken out if the call works only without them.
    pub(super) fn drop_conflicting_defaults(&self, arguments: &mut JsonObject) {
        // A variable would take the place of a value that is left out.
        let is_free = |field: &&Field| field.own.get_env().and_then(env::var_os).is_none();
        let params = self.fields().filter(is_free).filter_map(|field| field.param.as_ref());
        let defaults = params.filter(|param| param.has_default_in(arguments));
        let names: Vec<_> = defaults.map(|param| param.name).collect();
        if names.is_empty() || self.broken_rule(arguments).is_none() {
            return;
        }
        let without = |names: &[&str]| {
            let mut rest = arguments.clone();
            rest.retain(|name, _| !names.contains(&name.as_str()));
            self.broken_rule(&rest).is_none().then_some(rest)
        };
        if let Some(rest) = names.chunks(1).chain([&names[..]]).find_map(without) {
            *arguments = rest;
        }
    }

    fn unknown_argument(&self, arguments: &JsonObject) -> Option<Error> {
        let known = || self.params().flat_map(Param::names);
        let unknown = arguments.keys().find(|name| known().all(|known| known != *name))?;
        let advice = if unknown == STDIN && self.reads_stdin {
            PathFault::NoStdin { is_isolated: false }.explain(STDIN).suggestion
        } else {
            format!("Use only {}", known().collect::<Vec<_>>().join(", "))
        };
        Some(Error::argument(format!("`{}` has no argument `{unknown}`", self.name), advice))
    }

    /// The refusal of every call, if the operator has left out a secret. No client could mend that.
    fn missing_secret(&self) -> Option<Error> {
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

    /// The worker for a call of an adopted tool, whose `grammar` has to read the arguments back.
    /// `admit` is asked about each one that clap knows to be a path.
    pub(super) fn worker(
        &self,
        program: &Program,
        grammar: &Command,
        arguments: &JsonObject,
        admit: &dyn Fn(&Path) -> Result<(), PathFault>,
    ) -> Result<Worker, Error> {
        let mut levels = Vec::new();
        for level in &self.levels {
            let mut given = Vec::new();
            for Field { own: arg, param, is_always_given, .. } in &level.fields {
                let name = arg.get_id().as_str();
                given.extend(is_always_given.then_some(Given { arg, name, used: Use::Times(1) }));
                let Some(param) = param else { continue };
                param.check_against_schema(arg, arguments)?;
                let (name, used) = (param.name, param.read_from(arguments)?);
                if let (Scalar::Path, Some(Use::Values(paths))) = (param.scalar(), &used) {
                    let checked = paths.iter().try_for_each(|path| admit(path.as_ref()));
                    checked.map_err(|fault| Error::refused(fault.explain(&format!("`{name}`"))))?;
                }
                given.extend(used.map(|used| Given { arg, name, used }));
            }
            levels.push(real_line::Level { name: level.name, given });
        }
        real_line::worker(program, grammar, levels)
            .map_err(|refusal| self.broken_rule(arguments).unwrap_or(refusal))
    }

    /// What an adopted tool's rules, such as its conflicts, say against a call, in the call's names.
    fn broken_rule(&self, arguments: &JsonObject) -> Option<Error> {
        let (command, argv) = Reader { tool: self, arguments, refusal: None }.stand_in(true);
        let refusal = tree::without_parsers(command).try_get_matches_from(argv).err()?;
        Some(Usage::new(refusal, String::new()).into_error(Caller::McpClient))
    }
}
