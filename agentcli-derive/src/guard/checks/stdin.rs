//! Refuses a `main` that reads stdin and also runs an `App`.
//!
//! A worker runs `main` again, after the launched process has used up the input. No macro stands on
//! `main`, so the derive of the type in `App::new::<Tool>()` reports it. Where the source leaves
//! doubt, nothing is said.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    path::PathBuf,
    sync::Arc,
};

use proc_macro2::TokenStream;
use quote::quote;

use crate::guard::{
    MAX_NESTING,
    body::{Action, BodyFacts, Step, Target, Timeline, leaves},
    checks::command_type::Subject,
    checks::report,
    graph::{Graph, Node},
    index::{Id, Type},
};

/// A place that reads stdin.
#[derive(Clone)]
pub(crate) struct Read {
    function: String,
    place: String,
}

/// An error if `command` is the root of an app whose `main` reads stdin.
pub(crate) fn stdin_in_main(command: &syn::Ident) -> TokenStream {
    let Some(subject) = Subject::find(command) else {
        return TokenStream::new();
    };
    if !subject.is_in_library() {
        let read = subject.ask_own_crate(early_read).flatten();
        return read.map(|read| error(command, &read)).unwrap_or_default();
    }
    if let Some(read) = subject.ask_binaries(early_read).iter().flatten().next() {
        return error(command, read);
    }
    // Cargo must compile the library again when a binary changes, or this verdict would go stale.
    let files = subject.ask_binaries(files_that_decide).concat();
    let files = files.iter().filter_map(|file| file.to_str());
    quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)*)
}

fn error(command: &syn::Ident, read: &Read) -> TokenStream {
    let Read { function, place } = read;
    let way = if function == "main" { String::new() } else { format!(" through `{function}`") };
    let message = format!(
        "`main` reads stdin{way} at {place}, and also runs this app\n\
         note: a command may run in a second process, which runs `main` again and finds the input used up\n\
         help: move the read into `App::setup` or into the command, or call `in_process()` on the app"
    );
    syn::Error::new(command.span(), message).into_compile_error()
}

fn files_that_decide(binary: &mut Graph, command: Id<Type>) -> Vec<PathBuf> {
    if is_root(binary, command) { binary.package.files.of_own_crate() } else { Vec::new() }
}

fn is_root(graph: &mut Graph, command: Id<Type>) -> bool {
    graph.bodies_with("App").iter().any(|body| body.app_roots.contains(&command))
}

/// The read that would leave a worker without its input, if `command` is the type to report it.
pub(crate) fn early_read(graph: &mut Graph, command: Id<Type>) -> Option<Read> {
    if !is_root(graph, command) {
        return None;
    }
    let main = Target::Function(graph.package.main()?);
    let main = graph.node(&main);
    let mut walk = Walk { graph, effects: HashMap::new(), early_read: None };
    walk.visit(main, 0);
    let read = walk.early_read?;

    let bodies = reached_from(graph, main);
    if bodies.iter().any(|body| body.sets_in_process) {
        return None;
    }
    // Of several apps only the first reports, so that one mistake is one error.
    let first_root = bodies.iter().find_map(|body| body.app_roots.first())?;
    if *first_root == command { Some(read) } else { None }
}

/// All that `start` may lead to, nearest first.
fn reached_from(graph: &mut Graph, start: Id<Node>) -> Vec<Arc<BodyFacts>> {
    let mut bodies = Vec::new();
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        bodies.push(graph.body(node));
        for edge in graph.edges(node).iter() {
            if seen.insert(edge.to) {
                queue.push_back(edge.to);
            }
        }
    }
    bodies
}

/// What a call does, as its caller sees it.
#[derive(Clone)]
enum Effect {
    Nothing,
    /// It surely reads, if stdin is a pipe, and then returns.
    Reads(Read),
    /// It may run an app.
    RunsApp,
}

/// Follows the calls from `main`.
struct Walk<'g> {
    graph: &'g mut Graph,
    effects: HashMap<Id<Node>, Effect>,
    early_read: Option<Read>,
}

impl Walk<'_> {
    fn visit(&mut self, node: Id<Node>, depth: usize) -> Effect {
        if let Some(effect) = self.effects.get(&node) {
            return effect.clone();
        }
        if depth > MAX_NESTING || self.graph.nodes[node].in_command {
            return Effect::Nothing;
        }
        // This is what a recursive call finds.
        self.effects.insert(node, Effect::Nothing);
        let effect = self.read_body(node, depth);
        self.effects.insert(node, effect.clone());
        effect
    }

    fn read_body(&mut self, node: Id<Node>, depth: usize) -> Effect {
        let body = self.graph.body(node);
        let timeline = &body.timeline;
        let mut steps = Vec::new();
        for step in &timeline.steps {
            steps.push((step, self.effect_of(step, node, depth)));
        }
        if steps.iter().any(|(_, effect)| matches!(effect, Effect::RunsApp)) {
            if self.early_read.is_none() {
                self.early_read = read_beside_app(timeline, &steps);
            }
            return Effect::RunsApp;
        }
        for (step, effect) in steps {
            if matches!(effect, Effect::Reads(_)) && timeline.always_takes(step) {
                return if self.may_exit(node) { Effect::Nothing } else { effect };
            }
        }
        Effect::Nothing
    }

    fn effect_of(&mut self, step: &Step, node: Id<Node>, depth: usize) -> Effect {
        match &step.action {
            Action::RunApp => Effect::RunsApp,
            Action::Call(target) => {
                let callee = self.graph.node(target);
                self.visit(callee, depth + 1)
            }
            Action::ReadStdin => match (self.graph.name_of(node), &self.graph.nodes[node].source) {
                (Some(function), Some(source)) => {
                    Effect::Reads(Read { function, place: report::place(source, step.at) })
                }
                _ => Effect::Nothing,
            },
        }
    }

    fn may_exit(&self, node: Id<Node>) -> bool {
        match self.graph.nodes[node].target {
            Target::Function(id) => leaves(&self.graph.package.functions[id].body),
            _ => false,
        }
    }
}

/// The first read that counts in a body that runs an app.
fn read_beside_app(timeline: &Timeline, steps: &[(&Step, Effect)]) -> Option<Read> {
    for (index, (step, effect)) in steps.iter().enumerate() {
        let Effect::Reads(read) = effect else { continue };
        let runs_app_after_it = |(later, effect): &(&Step, Effect)| {
            matches!(effect, Effect::RunsApp) && timeline.leads_on(step, later)
        };
        let counts = match step.action {
            Action::ReadStdin => !timeline.is_deferred(step),
            // A helper may be another way to run the program, which never gets to the app.
            _ => steps[index..].iter().any(runs_app_after_it),
        };
        if counts {
            return Some(read.clone());
        }
    }
    None
}
