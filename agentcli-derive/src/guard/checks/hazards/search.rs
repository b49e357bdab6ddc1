//! Walks the graph outwards from one command, and collects what it does wrong.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
};

use crate::guard::{
    body::{Finding, Target},
    checks::hazards::options::Options,
    graph::{Edge, Graph, Node},
    hazard::Hazard,
    index::{Id, Scope, partition},
    source::{Excerpt, Source},
};

/// One mistake.
pub(crate) struct Violation {
    pub(crate) hazard: Hazard,
    pub(crate) culprit: String,
    /// The offset in the impl of the offending token, or of the one that leads to it.
    pub(crate) at: usize,
    /// The helpers on the way, outermost first.
    pub(crate) chain: Vec<Link>,
}

/// A helper, and the place in it that leads on.
pub(crate) struct Link {
    pub(crate) helper: String,
    pub(crate) source: Arc<Source>,
    pub(crate) at: usize,
}

/// The violations of the impl in `code`, which stands in `scope`, in the order of its text.
pub(crate) fn violations(
    graph: &mut Graph,
    code: &Excerpt,
    scope: Id<Scope>,
    options: &Options,
) -> Vec<Violation> {
    let mut search = Search {
        graph,
        options,
        own: &code.source,
        arrivals: Vec::new(),
        queue: VecDeque::new(),
        waiting: HashMap::new(),
        findings: Vec::new(),
        directs_a_child: false,
    };
    search.start(code, scope);
    search.run();
    search.violations()
}

struct Search<'a> {
    graph: &'a mut Graph,
    options: &'a Options,
    /// The impl's text.
    own: &'a Arc<Source>,
    /// How each node was first reached, by its index.
    arrivals: Vec<Arrival>,
    queue: VecDeque<Id<Node>>,
    /// Edges, each with the node it leaves, by the node that they still need.
    waiting: HashMap<Id<Node>, Vec<(Id<Node>, Edge)>>,
    findings: Vec<(Id<Node>, Finding)>,
    directs_a_child: bool,
}

#[derive(Clone, Copy)]
enum Arrival {
    NotYet,
    Start,
    From(Id<Node>, usize),
}

impl Search<'_> {
    /// Every function in the impl's text is a start, whether or not anything calls it.
    fn start(&mut self, code: &Excerpt, scope: Id<Scope>) {
        let package = &mut self.graph.package;
        let (mut known, first_impl) = (package.functions.len(), package.impls.len());
        package.declare(&partition(&code.tokens(), package.tests).0, code, scope);
        if let Some(block) = package.impls.ids_from(first_impl).next() {
            for id in package.types_of(&package.impls[block].self_type).local {
                let node = self.graph.node(&Target::Derived(id));
                self.arrive(node, Arrival::Start);
            }
        }
        // Reading a function declares those that are nested in it.
        while let Some(function) = self.graph.package.functions.ids_from(known).next() {
            known += 1;
            if self.graph.package.functions[function].body.is_in(self.own) {
                self.graph.function_body(function);
                let node = self.graph.node(&Target::Function(function));
                self.arrive(node, Arrival::Start);
            }
        }
    }

    fn run(&mut self) {
        let mut helpers_matter =
            self.options.strict || self.graph.package.files.may_change_directory;
        let mut postponed = Vec::new();
        while let Some(node) = self.queue.pop_front() {
            if !self.is_own(node) && !helpers_matter {
                postponed.push(node);
                continue;
            }
            let body = self.graph.body(node);
            self.directs_a_child |= body.directs_a_child;
            for finding in &body.findings {
                if self.counts(finding.hazard, node) {
                    // Only the helpers can tell whether such a child gets its directory.
                    helpers_matter |= finding.escapes;
                    self.findings.push((node, finding.clone()));
                }
            }
            if helpers_matter {
                self.queue.extend(postponed.drain(..));
            }
            for &edge in self.graph.edges(node).iter() {
                self.follow(node, edge);
            }
        }
    }

    /// Whether the command answers for a hazard in this node.
    fn counts(&self, hazard: Hazard, node: Id<Node>) -> bool {
        if hazard == Hazard::ChangeDirectory {
            return true;
        }
        if self.options.allows(hazard) {
            return false;
        }
        if self.is_own(node) {
            return true;
        }
        if self.graph.is_in_dependency(node) {
            return self.options.strict && self.options.workspace;
        }
        self.options.strict
    }

    fn follow(&mut self, from: Id<Node>, edge: Edge) {
        if self.is_reached(edge.to) {
            return;
        }
        match edge.needs {
            Some(needed) if !self.is_reached(needed) => {
                self.waiting.entry(needed).or_default().push((from, edge));
            }
            _ if self.is_exempt(edge.to) => {}
            _ => self.arrive(edge.to, Arrival::From(from, edge.at)),
        }
    }

    fn arrive(&mut self, node: Id<Node>, arrival: Arrival) {
        self.arrivals.resize(self.graph.nodes.len(), Arrival::NotYet);
        self.arrivals[node.index()] = arrival;
        self.queue.push_back(node);
        if matches!(self.graph.nodes[node].target, Target::Present(_)) {
            for (from, edge) in self.waiting.remove(&node).unwrap_or_default() {
                self.follow(from, edge);
            }
        }
    }

    fn is_reached(&self, node: Id<Node>) -> bool {
        !matches!(self.arrivals.get(node.index()), None | Some(Arrival::NotYet))
    }

    fn is_own(&self, node: Id<Node>) -> bool {
        let source = self.graph.nodes[node].source.as_ref();
        source.is_some_and(|source| Arc::ptr_eq(source, self.own))
    }

    /// A command's impl answers for itself, so one mistake in it gives one error.
    fn is_exempt(&self, id: Id<Node>) -> bool {
        let node = &self.graph.nodes[id];
        let is_input = node.source.as_ref().is_some_and(|source| source.file.is_none());
        !self.is_own(id)
            && (node.in_command
                || is_input
                || self.options.allows_helper(&self.graph.package, &node.target))
    }

    fn violations(&self) -> Vec<Violation> {
        let mut violations = Vec::new();
        let mut places = HashSet::new();
        let mut entries = HashSet::new();
        for (node, finding) in &self.findings {
            if finding.escapes && self.directs_a_child {
                continue;
            }
            let violation = self.trace(*node, finding);
            // A macro's rule is read once for each scope that calls it.
            let source = self.graph.nodes[*node].source.as_ref().map(Arc::as_ptr);
            // Going somewhere and coming back is one mistake.
            let changes = finding.hazard == Hazard::ChangeDirectory;
            if places.insert((source, finding.at)) && (!changes || entries.insert(violation.at)) {
                violations.push(violation);
            }
        }
        violations.sort_by_key(|violation| violation.at);
        violations
    }

    /// Retraces the way from a finding back to the impl.
    fn trace(&self, mut node: Id<Node>, finding: &Finding) -> Violation {
        let mut chain = Vec::new();
        let mut at = finding.at;
        while !self.is_own(node)
            && let Arrival::From(previous, offset) = self.arrivals[node.index()]
        {
            if let Some(helper) = self.graph.name_of(node)
                && let Some(source) = self.graph.nodes[node].source.clone()
            {
                chain.push(Link { helper, source, at });
            }
            (node, at) = (previous, offset);
        }
        chain.reverse();
        Violation { hazard: finding.hazard, culprit: finding.culprit.clone(), at, chain }
    }
}
