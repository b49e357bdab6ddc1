//! What leads to what. Each body is read once, when it is first reached, and kept for the
//! package's other commands.

use std::{collections::HashMap, sync::Arc};

use super::{
    body::{BodyFacts, Finding, Flow, Origin, Sink, Start, Target},
    hazard::Hazard,
    package::{Function, Id, Package, Table},
    routes::Routes,
    text::{Source, Token},
};

/// How many calls a relative path is followed through.
const FLOW_DEPTH: usize = 4;

pub(crate) struct Graph {
    pub(crate) package: Package,
    pub(crate) nodes: Table<Node>,
    ids: HashMap<Target, Id<Node>>,
    routes: Option<Routes>,
}

pub(crate) struct Node {
    pub(crate) target: Target,
    /// Where its code is, if it has any.
    pub(crate) source: Option<Arc<Source>>,
    /// It is in a `#[agentcli::command]` impl.
    pub(crate) in_command: bool,
    body: Option<Arc<BodyFacts>>,
    summary: Option<Arc<Summary>>,
}

#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) edges: Vec<Edge>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) directs_a_child: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: Id<Node>,
    /// The offset in the source of the node that it leaves.
    pub(crate) at: usize,
    /// It counts only once this node is reached as well.
    pub(crate) needs: Option<Id<Node>>,
}

impl Graph {
    pub(crate) fn new(package: Package) -> Self {
        Self { package, nodes: Table::default(), ids: HashMap::new(), routes: None }
    }

    pub(crate) fn node(&mut self, target: &Target) -> Id<Node> {
        if let Some(&id) = self.ids.get(target) {
            return id;
        }
        let package = &self.package;
        let (code, owner) = match *target {
            Target::Function(id) => {
                (Some(&package.functions[id].body), package.functions[id].owner)
            }
            Target::Expansion(id, ..) => (Some(&package.macros[id].rules), None),
            _ => (None, None),
        };
        let id = self.nodes.add(Node {
            target: target.clone(),
            source: code.map(|code| Arc::clone(&code.source)),
            in_command: owner.is_some_and(|owner| package.impls[owner].is_command),
            body: None,
            summary: None,
        });
        self.ids.insert(target.clone(), id);
        id
    }

    /// Whether its code is in a path dependency.
    pub(crate) fn is_in_dependency(&self, id: Id<Node>) -> bool {
        let scope = match self.nodes[id].target {
            Target::Function(function) => self.package.functions[function].scope,
            Target::Expansion(definition, ..) => self.package.macros[definition].scope,
            _ => return false,
        };
        self.package.scopes[scope].in_dependency
    }

    pub(crate) fn summary(&mut self, id: Id<Node>) -> Arc<Summary> {
        if let Some(summary) = &self.nodes[id].summary {
            return Arc::clone(summary);
        }
        let body = self.body(id);
        let mut summary = Summary {
            edges: Vec::new(),
            findings: body.findings.clone(),
            directs_a_child: body.directs_a_child,
        };
        for reference in &body.references {
            let (to, at, needs) = (self.node(&reference.target), reference.at, None);
            summary.edges.push(Edge { to, at, needs });
        }
        for (target, needs) in self.implied_by(&self.nodes[id].target) {
            let (to, needs) = (self.node(&target), needs.map(|needs| self.node(&needs)));
            summary.edges.push(Edge { to, at: 0, needs });
        }
        for &flow in &body.flows {
            if let Some(finding) = self.relative_path(id, flow)
                && summary.findings.iter().all(|other| other.at != finding.at)
            {
                summary.findings.push(finding);
            }
        }
        Arc::clone(self.nodes[id].summary.insert(Arc::new(summary)))
    }

    /// Where a target without code leads, each with its condition.
    fn implied_by(&self, target: &Target) -> Vec<(Target, Option<Target>)> {
        let (id, targets): (_, Vec<_>) = match target {
            Target::Function(_) | Target::Expansion(..) | Target::Present(_) => return Vec::new(),
            Target::Dispatch(call) => {
                let candidates = self.package.candidates(call).into_iter();
                return candidates
                    .map(|(method, on)| (Target::Function(method), on.map(Target::Present)))
                    .collect();
            }
            &Target::Built(id) => {
                let methods = self.package.implicit_methods(id).into_iter();
                (id, methods.map(Target::Function).collect())
            }
            &Target::Derived(id) => {
                let fields = self.package.field_types(id).into_iter();
                (id, fields.map(Target::Derived).collect())
            }
        };
        let targets = targets.into_iter().chain([Target::Present(id)]);
        targets.map(|target| (target, None)).collect()
    }

    pub(crate) fn function_body(&mut self, function: Id<Function>) -> Arc<BodyFacts> {
        let id = self.node(&Target::Function(function));
        self.body(id)
    }

    /// The bodies of the functions that mention `word`, nested ones included.
    pub(crate) fn bodies_with(&mut self, word: &str) -> Vec<Arc<BodyFacts>> {
        let (mut bodies, mut known) = (Vec::new(), 0);
        while let Some(function) = self.package.functions.ids_from(known).next() {
            known += 1;
            if self.package.functions[function].body.mentions(word) {
                bodies.push(self.function_body(function));
            }
        }
        bodies
    }

    /// Whether any code of the package may name a function.
    pub(crate) fn may_be_called(&mut self, function: Id<Function>) -> bool {
        let name = self.package.functions[function].name.clone();
        let bodies = self.bodies_with(&name);
        let package = &self.package;
        // A macro's receiver is known only where it is called.
        let uses = [format!(".{name}("), format!("::{name}")];
        let mut references = bodies.iter().flat_map(|body| &body.references);
        references.any(|reference| match &reference.target {
            Target::Function(id) => *id == function,
            Target::Dispatch(call) => {
                package.candidates(call).iter().any(|&(id, _)| id == function)
            }
            _ => false,
        }) || package
            .macros
            .ids()
            .any(|id| uses.iter().any(|text| package.macros[id].rules.mentions(text)))
    }

    pub(crate) fn routes(&mut self) -> &Routes {
        let routes = self.routes.take().unwrap_or_else(|| Routes::of(self));
        self.routes.insert(routes)
    }

    fn body(&mut self, id: Id<Node>) -> Arc<BodyFacts> {
        let Self { package, nodes, .. } = self;
        let Node { target, body, .. } = &mut nodes[id];
        Arc::clone(body.get_or_insert_with(|| {
            Arc::new(match *target {
                Target::Function(function) => BodyFacts::of_function(package, function),
                Target::Expansion(id, index, scope) => {
                    let rules = &package.macros[id].rules;
                    let tokens: Vec<_> = rules.tokens().iter().flat_map(Token::inner).collect();
                    let rule = rules.covering(&tokens[index..=index]);
                    let inside = package.add_rule_scope(id, scope);
                    BodyFacts::of_rule(package, &rule, inside)
                }
                _ => BodyFacts::default(),
            })
        }))
    }

    /// The finding, if the flow takes a relative literal to the filesystem.
    fn relative_path(&mut self, id: Id<Node>, flow: Flow) -> Option<Finding> {
        let Origin::Start { start, at, always } = flow.from else {
            return None;
        };
        // Across a call, a value that is only sometimes relative is mostly a label or a fallback.
        let is_plain = always || flow.into == Sink::Disk;
        if !(is_plain
            && self.is_relative(start, FLOW_DEPTH)
            && self.reaches_disk(flow.into, FLOW_DEPTH))
        {
            return None;
        }
        let source = self.nodes[id].source.as_ref()?;
        Some(Finding {
            hazard: Hazard::RelativePath,
            at,
            culprit: source.token_at(at).to_owned(),
            escapes: false,
        })
    }

    fn is_relative(&mut self, start: Start, depth: usize) -> bool {
        let Start::Returned(function) = start else {
            return true;
        };
        match self.function_body(function).returns {
            Some(Origin::Start { start, always: true, .. }) if depth > 0 => {
                self.is_relative(start, depth - 1)
            }
            _ => false,
        }
    }

    fn reaches_disk(&mut self, sink: Sink, depth: usize) -> bool {
        let Sink::Parameter(function, index) = sink else {
            return true;
        };
        depth > 0 && {
            let body = self.function_body(function);
            let mut flows = body.flows.iter();
            flows.any(|flow| {
                flow.from == Origin::Parameter(index) && self.reaches_disk(flow.into, depth - 1)
            })
        }
    }
}
