//! The call graph of a package.
//!
//! The graph is lazy. A body is scanned when a check first reaches it, and `cache` keeps the result
//! for the package's other commands.

pub(super) mod cache;
mod routes;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use self::routes::OutputMode;
use self::routes::Routes;
use super::body::{self, BodyFacts, Reachable};
use super::index::{Function, Id, PackageIndex, Table, TypeDef};
use super::source::Source;

pub(crate) struct CallGraph {
    pub(crate) package: PackageIndex,
    pub(crate) nodes: Table<Node>,
    node_ids: HashMap<Reachable, Id<Node>>,
    routes: Option<Routes>,
    /// The results of [`Self::bodies_mentioning`], by word. Many commands ask about the same few.
    word_searches: HashMap<String, WordSearch>,
}

pub(crate) struct Node {
    pub(crate) reachable: Reachable,
    /// The source that holds the node's code, if it has any code.
    pub(crate) source: Option<Arc<Source>>,
    /// The node is a function in an impl under `#[agentcli::command]`.
    pub(crate) is_in_command_impl: bool,
    /// `None` until it is first asked for.
    body: Option<Arc<BodyFacts>>,
    /// `None` until they are first asked for.
    edges: Option<Arc<[Edge]>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: Id<Node>,
    /// Where the edge leaves its node's code. It is 0 for a node without code.
    pub(crate) offset: usize,
    /// If this is set, the edge counts only once that node has been reached as well.
    pub(crate) requires: Option<Id<Node>>,
}

/// A search that can go on when more functions have been declared.
#[derive(Default)]
struct WordSearch {
    functions_searched: usize,
    bodies: Vec<Arc<BodyFacts>>,
}

impl CallGraph {
    pub(crate) fn new(package: PackageIndex) -> Self {
        Self {
            package,
            nodes: Table::default(),
            node_ids: HashMap::new(),
            routes: None,
            word_searches: HashMap::new(),
        }
    }

    /// The node for `reachable`, which is added if it is new.
    pub(crate) fn node(&mut self, reachable: &Reachable) -> Id<Node> {
        if let Some(&id) = self.node_ids.get(reachable) {
            return id;
        }
        let package = &self.package;
        let code = match *reachable {
            Reachable::Function(function) => Some(&package.functions[function].body),
            Reachable::MacroRule(rule) => Some(&package.macros[rule.definition].rules),
            _ => None,
        };
        let is_in_command_impl =
            matches!(*reachable, Reachable::Function(id) if package.is_in_command_impl(id));

        let id = self.nodes.add(Node {
            reachable: reachable.clone(),
            source: code.map(|code| Arc::clone(&code.source)),
            is_in_command_impl,
            body: None,
            edges: None,
        });
        self.node_ids.insert(reachable.clone(), id);
        id
    }

    /// What a message calls the node, if it has code.
    pub(crate) fn display_name(&self, id: Id<Node>) -> Option<String> {
        let package = &self.package;
        match self.nodes[id].reachable {
            Reachable::Function(function) => {
                let name = &package.functions[function].name;
                match package.owner_name(function) {
                    Some(owner) => Some(format!("{owner}::{name}")),
                    None => Some(name.clone()),
                }
            }
            Reachable::MacroRule(rule) => {
                Some(format!("{}!", package.macros[rule.definition].name))
            }
            _ => None,
        }
    }

    /// Whether the node's code is in a path dependency.
    pub(crate) fn is_in_dependency(&self, id: Id<Node>) -> bool {
        let scope = match self.nodes[id].reachable {
            Reachable::Function(function) => self.package.functions[function].scope,
            Reachable::MacroRule(rule) => self.package.macros[rule.definition].scope,
            _ => return false,
        };
        self.package.scopes[scope].is_in_dependency
    }

    /// The facts of the node's code, which is scanned on the first call. A node without code has
    /// empty facts.
    pub(crate) fn body(&mut self, id: Id<Node>) -> Arc<BodyFacts> {
        if let Some(facts) = &self.nodes[id].body {
            return Arc::clone(facts);
        }
        let facts = Arc::new(match self.nodes[id].reachable {
            Reachable::Function(function) => body::scan_function(&mut self.package, function),
            Reachable::MacroRule(rule) => body::scan_macro_rule(&mut self.package, rule),
            _ => BodyFacts::default(),
        });
        self.nodes[id].body = Some(Arc::clone(&facts));
        facts
    }

    pub(crate) fn function_body(&mut self, function: Id<Function>) -> Arc<BodyFacts> {
        let id = self.node(&Reachable::Function(function));
        self.body(id)
    }

    pub(crate) fn edges(&mut self, id: Id<Node>) -> Arc<[Edge]> {
        if let Some(edges) = &self.nodes[id].edges {
            return Arc::clone(edges);
        }
        let edges: Arc<[Edge]> = self.find_edges(id).into();
        self.nodes[id].edges = Some(Arc::clone(&edges));
        edges
    }

    fn find_edges(&mut self, id: Id<Node>) -> Vec<Edge> {
        let mut edges = Vec::new();
        match &self.nodes[id].reachable {
            Reachable::Function(_) | Reachable::MacroRule(_) => {
                for reference in &self.body(id).references {
                    let to = self.node(&reference.target);
                    edges.push(Edge { to, offset: reference.offset, requires: None });
                }
            }
            Reachable::UnresolvedCall(call) => {
                for candidate in self.package.candidates(call) {
                    let mut edge = self.implied_edge(&Reachable::Function(candidate.function));
                    // A method cannot run unless a value of its type exists.
                    if let Some(receiver) = candidate.receiver {
                        edge.requires = Some(self.node(&Reachable::ValueExists(receiver)));
                    }
                    edges.push(edge);
                }
            }
            &Reachable::Constructed(ty) => {
                for method in self.package.implicit_methods(ty) {
                    edges.push(self.implied_edge(&Reachable::Function(method)));
                }
                edges.push(self.implied_edge(&Reachable::ValueExists(ty)));
            }
            &Reachable::Derived(ty) => {
                for field_type in self.package.all_field_types(ty) {
                    edges.push(self.implied_edge(&Reachable::Derived(field_type)));
                }
                edges.push(self.implied_edge(&Reachable::ValueExists(ty)));
            }
            Reachable::ValueExists(_) => {}
        }
        edges
    }

    /// An edge from a node without code.
    fn implied_edge(&mut self, to: &Reachable) -> Edge {
        Edge { to: self.node(to), offset: 0, requires: None }
    }

    /// The facts of each function whose text contains `word`, nested functions included.
    fn bodies_mentioning(&mut self, word: &str) -> Vec<Arc<BodyFacts>> {
        let mut search = self.word_searches.remove(word).unwrap_or_default();
        // Scanning a function declares those that are nested in it, so the table may grow.
        while let Some(function) = self.package.functions.id_at(search.functions_searched) {
            search.functions_searched += 1;
            if self.package.functions[function].body.mentions(word) {
                search.bodies.push(self.function_body(function));
            }
        }
        let bodies = search.bodies.clone();
        self.word_searches.insert(word.to_owned(), search);
        bodies
    }

    /// Whether any code of the package may name `function`.
    pub(crate) fn may_be_called(&mut self, function: Id<Function>) -> bool {
        let name = self.package.functions[function].name.clone();
        for body in self.bodies_mentioning(&name) {
            if body.references.iter().any(|reference| self.may_call(&reference.target, function)) {
                return true;
            }
        }

        // A rule of a macro has no scope until it is called, so only its text can be searched.
        let spellings = [format!(".{name}("), format!("::{name}")];
        let macros = &self.package.macros;
        macros.ids().any(|id| spellings.iter().any(|spelling| macros[id].rules.mentions(spelling)))
    }

    fn may_call(&self, target: &Reachable, function: Id<Function>) -> bool {
        match target {
            Reachable::Function(id) => *id == function,
            // The receiver's type is only a guess, so it rules nothing out.
            Reachable::UnresolvedCall(call) => {
                call.name == self.package.functions[function].name
                    && self.package.fits_argument_count(call, function)
            }
            _ => false,
        }
    }

    /// Each `T` for which any function calls `App::new::<T>()`.
    pub(crate) fn app_roots(&mut self) -> Vec<Id<TypeDef>> {
        let bodies = self.bodies_mentioning("App");
        bodies.iter().flat_map(|body| &body.app_roots).copied().collect()
    }

    pub(crate) fn routes(&mut self) -> &Routes {
        if self.routes.is_none() {
            let app_roots = self.app_roots();
            self.routes = Some(Routes::new(&self.package, &app_roots));
        }
        self.routes.as_ref().expect("the routes were set above")
    }
}
