//! Walks the call graph outwards from one command's impl, and collects the hazards that it reaches.
//!
//! The walk is breadth first, so the chain of helpers that a message shows is the shortest.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::options::GuardOptions;
use crate::guard::body::{Finding, Reachable};
use crate::guard::graph::{CallGraph, Edge, Node};
use crate::guard::hazard::Hazard;
use crate::guard::index::{Id, Scope};
use crate::guard::source::{Excerpt, Source};

/// A hazard that is reported for a command.
pub(crate) struct Violation {
    pub(crate) hazard: Hazard,
    /// The function or the literal, as a message names it.
    pub(crate) culprit: String,
    /// The offset in the impl's text of the culprit, or of the token that leads to it.
    pub(crate) offset: usize,
    /// The helpers between the impl and the culprit, outermost first.
    pub(crate) chain: Vec<ChainLink>,
}

/// A helper, and the place in it that leads to the next helper or to the culprit.
pub(crate) struct ChainLink {
    pub(crate) helper: String,
    pub(crate) source: Arc<Source>,
    pub(crate) offset: usize,
}

/// The violations of the impl in `code`, which stands in `scope`, in the order of its text.
pub(crate) fn find_violations(
    graph: &mut CallGraph,
    code: &Excerpt,
    scope: Id<Scope>,
    options: &GuardOptions,
) -> Vec<Violation> {
    let mut search = HazardSearch {
        graph,
        options,
        impl_source: &code.source,
        arrivals: Vec::new(),
        queue: VecDeque::new(),
        blocked_edges: HashMap::new(),
        findings: Vec::new(),
        sets_command_directory: false,
    };
    search.enqueue_impl(code, scope);
    search.walk();
    search.violations()
}

struct HazardSearch<'a> {
    graph: &'a mut CallGraph,
    options: &'a GuardOptions,
    /// The text of the impl that is being checked.
    impl_source: &'a Arc<Source>,
    /// How each node was first reached, by the index of its id.
    arrivals: Vec<Arrival>,
    queue: VecDeque<Id<Node>>,
    /// The edges that wait for a node to be reached, by that node. Each is stored with the node
    /// that it leaves.
    blocked_edges: HashMap<Id<Node>, Vec<(Id<Node>, Edge)>>,
    /// The findings that count for this command, each with the node that it is in.
    findings: Vec<(Id<Node>, Finding)>,
    /// Some body that was reached gives a directory to a `Command` from elsewhere.
    sets_command_directory: bool,
}

#[derive(Clone, Copy)]
enum Arrival {
    NotReached,
    /// The search starts at this node.
    Start,
    /// The node was reached from `offset` in the code of `previous`.
    From {
        previous: Id<Node>,
        offset: usize,
    },
}

impl HazardSearch<'_> {
    /// Declares the impl in the index, and starts the search at its type and its functions.
    fn enqueue_impl(&mut self, code: &Excerpt, scope: Id<Scope>) {
        let package = &mut self.graph.package;
        let known_functions = package.functions.len();
        let known_impls = package.impls.len();
        package.declare_code(code, scope);

        // clap makes the command's value, and with it the values in its fields.
        if let Some(block) = package.impls.id_at(known_impls) {
            let self_type = &package.impls[block].self_type;
            for id in package.types_in(&self_type.code.tokens(), self_type.scope).local {
                let node = self.graph.node(&Reachable::Derived(id));
                self.arrive(node, Arrival::Start);
            }
        }

        // Every function in the impl's text counts, whether or not anything calls it. Scanning a
        // function declares those that are nested in it, so the table may grow.
        let mut index = known_functions;
        while let Some(function) = self.graph.package.functions.id_at(index) {
            if self.graph.package.functions[function].body.is_in(self.impl_source) {
                let node = self.graph.node(&Reachable::Function(function));
                self.graph.body(node);
                self.arrive(node, Arrival::Start);
            }
            index += 1;
        }
    }

    fn walk(&mut self) {
        // Scanning the helpers is slow, and for most commands it cannot change the result. So they
        // are postponed until there is a reason.
        let mut must_scan_helpers =
            self.options.strict || self.graph.package.files.may_change_directory;
        let mut postponed = Vec::new();

        while let Some(node) = self.queue.pop_front() {
            if !must_scan_helpers && !self.is_in_impl(node) {
                postponed.push(node);
                continue;
            }

            let body = self.graph.body(node);
            self.sets_command_directory |= body.sets_command_directory;
            for finding in &body.findings {
                if self.is_reported(finding.hazard, node) {
                    // Only the helpers can tell whether such a `Command` gets its directory.
                    must_scan_helpers |= finding.may_get_directory_elsewhere;
                    self.findings.push((node, finding.clone()));
                }
            }

            if must_scan_helpers {
                self.queue.extend(postponed.drain(..));
            }
            for &edge in self.graph.edges(node).iter() {
                self.follow(node, edge);
            }
        }
    }

    /// Whether `hazard` in `node` is reported under this command's options.
    fn is_reported(&self, hazard: Hazard, node: Id<Node>) -> bool {
        if hazard == Hazard::ChangeDirectory {
            return true;
        }
        if self.options.allows_hazard(hazard) {
            return false;
        }
        if self.is_in_impl(node) {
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
        if let Some(required) = edge.requires
            && !self.is_reached(required)
        {
            self.blocked_edges.entry(required).or_default().push((from, edge));
            return;
        }
        if !self.is_exempt(edge.to) {
            self.arrive(edge.to, Arrival::From { previous: from, offset: edge.offset });
        }
    }

    fn arrive(&mut self, node: Id<Node>, arrival: Arrival) {
        self.arrivals.resize(self.graph.nodes.len(), Arrival::NotReached);
        self.arrivals[node.index()] = arrival;
        self.queue.push_back(node);

        // An edge only ever waits for a value to exist, so other nodes need no lookup.
        if matches!(self.graph.nodes[node].reachable, Reachable::ValueExists(_))
            && let Some(unblocked) = self.blocked_edges.remove(&node)
        {
            for (from, edge) in unblocked {
                self.follow(from, edge);
            }
        }
    }

    fn is_reached(&self, node: Id<Node>) -> bool {
        matches!(self.arrivals.get(node.index()), Some(Arrival::Start | Arrival::From { .. }))
    }

    /// Whether the node's code is in the text of the impl that is being checked.
    fn is_in_impl(&self, node: Id<Node>) -> bool {
        let source = self.graph.nodes[node].source.as_ref();
        source.is_some_and(|source| Arc::ptr_eq(source, self.impl_source))
    }

    /// Whether the search stops in front of this node.
    fn is_exempt(&self, id: Id<Node>) -> bool {
        if self.is_in_impl(id) {
            return false;
        }
        // Another command's impl is checked by its own attribute, and one mistake gets one error.
        // The index has such an impl twice: from its file, and as that attribute's input.
        let node = &self.graph.nodes[id];
        let is_attribute_input = node.source.as_ref().is_some_and(|source| source.file.is_none());
        if node.is_in_command_impl || is_attribute_input {
            return true;
        }
        self.options.allows_helper(&self.graph.package, &node.reachable)
    }

    fn violations(&self) -> Vec<Violation> {
        let mut violations = Vec::new();
        let mut reported_places = HashSet::new();
        let mut offsets_that_change_directory = HashSet::new();
        for (node, finding) in &self.findings {
            if finding.may_get_directory_elsewhere && self.sets_command_directory {
                continue;
            }
            // A macro's rule is scanned once for each scope that calls it, but is reported once.
            let source = self.graph.nodes[*node].source.as_ref().map(Arc::as_ptr);
            if !reported_places.insert((source, finding.offset)) {
                continue;
            }
            // A helper that goes somewhere and comes back has made one mistake, and not two.
            let violation = self.trace_back(*node, finding);
            if finding.hazard == Hazard::ChangeDirectory
                && !offsets_that_change_directory.insert(violation.offset)
            {
                continue;
            }
            violations.push(violation);
        }
        violations.sort_by_key(|violation| violation.offset);
        violations
    }

    /// Retraces the way from a finding in `node` back to the impl.
    fn trace_back(&self, mut node: Id<Node>, finding: &Finding) -> Violation {
        let mut chain = Vec::new();
        let mut offset = finding.offset;
        while !self.is_in_impl(node)
            && let Arrival::From { previous, offset: previous_offset } = self.arrivals[node.index()]
        {
            // A node without code is no step that the author could see.
            if let Some(helper) = self.graph.display_name(node)
                && let Some(source) = &self.graph.nodes[node].source
            {
                chain.push(ChainLink { helper, source: Arc::clone(source), offset });
            }
            node = previous;
            offset = previous_offset;
        }
        chain.reverse();
        Violation { hazard: finding.hazard, culprit: finding.culprit.clone(), offset, chain }
    }
}
