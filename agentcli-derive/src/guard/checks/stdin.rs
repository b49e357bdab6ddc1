//! Refuses a `main` that reads stdin and also runs an `App`.
//!
//! A worker runs `main` again, after the launched process has used up the input. No macro stands on
//! `main`, so the derive of the type in `App::new::<Tool>()` reports the mistake.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident};

use super::command_type::CommandType;
use crate::guard::MAX_NESTING;
use crate::guard::body::{
    BodyFacts, Reachable, StepAction, Timeline, TimelineStep, returns_or_exits,
};
use crate::guard::graph::{CallGraph, Node};
use crate::guard::index::{Id, TypeDef};

/// A place that reads stdin.
#[derive(Clone)]
pub(crate) struct StdinRead {
    function_name: String,
    file_and_line: String,
}

/// An error if `command` is the root of an app whose `main` reads stdin.
pub(crate) fn stdin_in_main(command: &Ident) -> TokenStream {
    let Some(command_type) = CommandType::find(command) else {
        return TokenStream::new();
    };
    if !command_type.is_in_library() {
        return match command_type.ask_own_crate(find_read_in_main).flatten() {
            Some(read) => error(command, &read),
            None => TokenStream::new(),
        };
    }
    match command_type.ask_binaries(find_read_in_main).into_iter().flatten().next() {
        Some(read) => error(command, &read),
        None => depend_on_binaries(&command_type),
    }
}

fn error(command: &Ident, read: &StdinRead) -> TokenStream {
    let StdinRead { function_name, file_and_line } = read;
    let through =
        if function_name == "main" { String::new() } else { format!(" through `{function_name}`") };
    let message = format!(
        "`main` reads stdin{through} at {file_and_line}, and also runs this app\n\
         note: a command may run in a second process, which runs `main` again and finds the input used up\n\
         help: move the read into `App::setup` or into the command, or call `in_process()` on the app"
    );
    Error::new(command.span(), message).into_compile_error()
}

/// Items that make cargo compile the library again when a binary that runs `command_type` changes.
/// Without them, a read that is added to that binary's `main` would go unreported.
fn depend_on_binaries(command_type: &CommandType) -> TokenStream {
    let files = command_type.ask_binaries(files_if_app_root).concat();
    let paths = files.iter().filter_map(|file| file.to_str());
    quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*)
}

fn files_if_app_root(binary: &mut CallGraph, command: Id<TypeDef>) -> Vec<PathBuf> {
    if binary.app_roots().contains(&command) {
        binary.package.files.own_crate_paths()
    } else {
        Vec::new()
    }
}

/// The read that would leave a worker without its input, if `command` is the type to report it.
pub(crate) fn find_read_in_main(graph: &mut CallGraph, command: Id<TypeDef>) -> Option<StdinRead> {
    if !graph.app_roots().contains(&command) {
        return None;
    }
    let main_function = graph.package.main_function()?;
    let main = graph.node(&Reachable::Function(main_function));
    let mut search = StdinSearch { graph, effects: HashMap::new(), read_beside_app: None };
    search.effect_of_call(main, 0);
    let read = search.read_beside_app?;

    let bodies = bodies_reached_from(graph, main);
    if bodies.iter().any(|body| body.sets_in_process) {
        return None;
    }
    // Of several apps only the first reports, so that one mistake gets one error.
    let first_root = bodies.iter().find_map(|body| body.app_roots.first())?;
    if *first_root == command { Some(read) } else { None }
}

/// The facts of all that `start` may lead to, nearest first.
fn bodies_reached_from(graph: &mut CallGraph, start: Id<Node>) -> Vec<Arc<BodyFacts>> {
    let mut bodies = Vec::new();
    let mut visited = HashSet::from([start]);
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        bodies.push(graph.body(node));
        for edge in graph.edges(node).iter() {
            if visited.insert(edge.to) {
                queue.push_back(edge.to);
            }
        }
    }
    bodies
}

/// What a step or a whole call does, as the body around it sees it.
#[derive(Clone)]
enum CallEffect {
    Nothing,
    /// The code surely reads stdin, if that is a pipe, and then returns.
    Reads(StdinRead),
    /// The code may run an app.
    RunsApp,
}

/// Follows the calls from `main`, depth first.
struct StdinSearch<'g> {
    graph: &'g mut CallGraph,
    effects: HashMap<Id<Node>, CallEffect>,
    /// The first read that was found in a body which also runs an app.
    read_beside_app: Option<StdinRead>,
}

impl StdinSearch<'_> {
    fn effect_of_call(&mut self, callee: Id<Node>, depth: usize) -> CallEffect {
        if let Some(effect) = self.effects.get(&callee) {
            return effect.clone();
        }
        // A command's hooks may read stdin.
        if depth > MAX_NESTING || self.graph.nodes[callee].is_in_command_impl {
            return CallEffect::Nothing;
        }
        // A recursive call finds this placeholder, and so ends.
        self.effects.insert(callee, CallEffect::Nothing);
        let effect = self.effect_of_body(callee, depth);
        self.effects.insert(callee, effect.clone());
        effect
    }

    fn effect_of_body(&mut self, node: Id<Node>, depth: usize) -> CallEffect {
        let body = self.graph.body(node);
        let timeline = &body.timeline;
        let mut steps = Vec::new();
        for step in &timeline.steps {
            steps.push((step, self.effect_of_step(step, node, depth)));
        }

        if steps.iter().any(|(_, effect)| matches!(effect, CallEffect::RunsApp)) {
            if self.read_beside_app.is_none() {
                self.read_beside_app = first_harmful_read(timeline, &steps);
            }
            return CallEffect::RunsApp;
        }
        for (step, effect) in steps {
            if matches!(effect, CallEffect::Reads(_)) && timeline.always_takes(step) {
                return if self.may_not_return(node) { CallEffect::Nothing } else { effect };
            }
        }
        CallEffect::Nothing
    }

    fn effect_of_step(&mut self, step: &TimelineStep, node: Id<Node>, depth: usize) -> CallEffect {
        match &step.action {
            StepAction::RunApp => CallEffect::RunsApp,
            StepAction::Call(callee) => {
                let callee = self.graph.node(callee);
                self.effect_of_call(callee, depth + 1)
            }
            StepAction::ReadStdin => match self.describe_read(node, step.offset) {
                Some(read) => CallEffect::Reads(read),
                None => CallEffect::Nothing,
            },
        }
    }

    /// Returns `None` for a node without code.
    fn describe_read(&self, node: Id<Node>, offset: usize) -> Option<StdinRead> {
        let function_name = self.graph.display_name(node)?;
        let source = self.graph.nodes[node].source.as_ref()?;
        Some(StdinRead { function_name, file_and_line: source.file_and_line(offset) })
    }

    /// Whether the function may end the process after its read, so that no app follows.
    fn may_not_return(&self, node: Id<Node>) -> bool {
        let Reachable::Function(function) = self.graph.nodes[node].reachable else { return false };
        returns_or_exits(&self.graph.package.functions[function].body)
    }
}

/// In a body that runs an app, the first read that a worker would repeat.
fn first_harmful_read(
    timeline: &Timeline,
    steps: &[(&TimelineStep, CallEffect)],
) -> Option<StdinRead> {
    for (index, (step, effect)) in steps.iter().enumerate() {
        let CallEffect::Reads(read) = effect else { continue };
        let is_harmful = match step.action {
            StepAction::ReadStdin => !timeline.is_deferred(step),
            // A helper may be another way to run the program, which never gets to the app.
            _ => steps[index..].iter().any(|(later, later_effect)| {
                matches!(later_effect, CallEffect::RunsApp) && timeline.leads_on(step, later)
            }),
        };
        if is_harmful {
            return Some(read.clone());
        }
    }
    None
}
