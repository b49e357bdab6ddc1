//! What the functions and methods of other crates do, as far as their names tell.
//!
//! Every finding is made here. A `Command::new` is a finding from the start, and the finding is
//! withdrawn if the same body goes on to give the command a directory.

use super::Scanner;
use super::value::{ExprValue, Tracked};
use crate::guard::hazard::{self, Hazard};
use crate::guard::index::TypeSet;
use crate::guard::source::{Token, WrittenPath};

/// A path where an expression uses it, with the arguments if it is called.
pub(super) struct PathUse<'a, 's> {
    pub(super) path: &'a WrittenPath<'s>,
    /// `None` if the path is named without being called.
    pub(super) parentheses: Option<&'a Token<'s>>,
    pub(super) arguments: &'a [ExprValue],
}

impl Scanner<'_, '_> {
    /// Uses the foreign function whose full path is `function`.
    pub(super) fn use_foreign_function(&mut self, function: &str, usage: &PathUse) -> ExprValue {
        let PathUse { path, arguments, .. } = *usage;
        match Hazard::from_function(function) {
            Some(Hazard::Command) => return self.create_command(function, path),
            Some(hazard) => self.add_finding(hazard, path.name_offset(), function),
            None => {}
        }

        self.add_foreign_call_steps(function, arguments, path.name_offset());
        if function == "agentcli::App::new" {
            let root_types = self.package.types_in(&path.generics, self.scope);
            self.facts.app_roots.extend(root_types.local);
            return TypeSet { has_app: true, ..TypeSet::default() }.into();
        }

        if hazard::reads_env_var(function)
            && let Some(parentheses) = usage.parentheses
            && let [name] = parentheses.inner()[..]
            && name.string_contents() == Some("PWD")
        {
            self.add_finding(Hazard::CurrentDir, name.start, "$PWD");
        }
        for &position in hazard::path_arguments(function) {
            if let Some(argument) = arguments.get(position) {
                self.use_as_path(argument);
            }
        }
        function_result(function, arguments)
    }

    /// Applies a foreign method to a tracked value. Returns what is tracked of the result.
    pub(super) fn use_foreign_method(
        &mut self,
        receiver: &ExprValue,
        method: &str,
        arguments: &[ExprValue],
    ) -> Tracked {
        match (receiver.tracked, method, arguments) {
            (Tracked::Command { offset }, "current_dir", [directory]) => {
                self.facts.findings.retain(|finding| finding.offset != offset);
                self.use_as_path(directory);
                Tracked::Nothing
            }
            (Tracked::Command { offset }, "spawn" | "output" | "status" | "exec", []) => {
                self.start_command(offset);
                Tracked::Nothing
            }
            (_, "current_dir", [_]) => {
                self.facts.sets_command_directory = true;
                Tracked::Nothing
            }
            (Tracked::FileBuilder, "open" | "create", [path]) => {
                self.use_as_path(path);
                // For an `OpenOptions`, `create` only sets an option, and the builder lives on.
                Tracked::FileBuilder
            }
            // Any other method of a builder returns the builder.
            (Tracked::Command { .. } | Tracked::FileBuilder, ..) => receiver.tracked,
            (Tracked::Stdin, "by_ref" | "chain" | "lock" | "take", _) => Tracked::Stdin,
            (_, _, []) if hazard::is_filesystem_method(method) => {
                self.use_as_path(receiver);
                Tracked::Nothing
            }
            _ => Tracked::Nothing,
        }
    }

    fn create_command(&mut self, function: &str, path: &WrittenPath) -> ExprValue {
        // The finding points at the `Command` in `Command::new`.
        let offset = match path.offsets[..] {
            [.., type_offset, _] => type_offset,
            _ => path.name_offset(),
        };
        self.add_finding(Hazard::Command, offset, function);
        Tracked::Command { offset }.into()
    }

    /// A command that starts here can have a directory only if another function has seen it first.
    fn start_command(&mut self, offset: usize) {
        let findings = &mut self.facts.findings;
        if let Some(finding) = findings.iter_mut().find(|finding| finding.offset == offset) {
            finding.may_get_directory_elsewhere = self.commands_passed_on.contains(&offset);
        }
    }

    /// Records that the system resolves `path` against the process's directory.
    fn use_as_path(&mut self, path: &ExprValue) {
        if let Tracked::RelativeLiteral { offset } = path.tracked {
            self.add_finding(Hazard::RelativePath, offset, self.code.source.token_at(offset));
        }
    }
}

/// Guesses at the value that a foreign function returns.
fn function_result(function: &str, arguments: &[ExprValue]) -> ExprValue {
    let mut segments = function.rsplit("::");
    let name = segments.next().unwrap_or(function);
    // A name from the prelude has no parent.
    let parent = segments.next().unwrap_or("");

    match (parent, name, arguments) {
        ("", "Some" | "Ok", [inner]) | ("Cow", _, [inner]) => inner.clone(),
        (_, "new" | "from", [inner]) if is_wrapper(parent) => inner.clone(),
        ("", "None" | "Err", _) => ExprValue::default(),
        _ if hazard::returns_stdin(function) => {
            ExprValue { tracked: Tracked::Stdin, ..ExprValue::unknown() }
        }
        // This makes a `BufReader`, a decoder or the like around stdin.
        (_, "new" | "with_capacity", [.., inner]) if inner.is_stdin() => {
            ExprValue::any_of(arguments.iter().cloned())
        }
        _ if hazard::returns_file_builder(function) => Tracked::FileBuilder.into(),
        // Any other type's constructor returns only those of the package's values that it is given.
        _ if parent.starts_with(char::is_uppercase) && !may_make_any_type(parent) => {
            ExprValue::any_of(arguments.iter().cloned()).types.into()
        }
        _ => ExprValue::unknown(),
    }
}

/// Guesses at the types that a foreign method returns. Most are taken to return what their receiver
/// holds.
pub(super) fn method_result_types(
    receiver: TypeSet,
    method: &str,
    arguments: &[ExprValue],
) -> TypeSet {
    let mut types = match method {
        // These return what their arguments give.
        "map" | "map_or" | "map_or_else" | "and_then" | "filter_map" | "find_map" | "flat_map"
        | "then" | "then_some" | "fold" | "with" | "spawn" => TypeSet::default(),
        // These return what the receiver holds, or what their arguments give.
        "zip" | "chain" | "or" | "or_else" | "unwrap_or" | "unwrap_or_else" | "get_or_init"
        | "or_insert" | "or_insert_with" => receiver,
        _ => return receiver,
    };
    for argument in arguments {
        types.merge(&argument.types);
    }
    types
}

/// Whether a foreign type stands for the value that it is made from.
fn is_wrapper(type_name: &str) -> bool {
    const WRAPPERS: [&str; 10] = [
        "Path",
        "PathBuf",
        "Utf8Path",
        "Utf8PathBuf",
        "String",
        "OsStr",
        "OsString",
        "Box",
        "Rc",
        "Arc",
    ];
    WRAPPERS.contains(&type_name)
}

/// Whether the name of a foreign type or trait suggests that it can hold or make a value of any
/// type.
fn may_make_any_type(type_name: &str) -> bool {
    const ENDINGS: [&str; 14] = [
        "Vec", "Map", "Set", "Deque", "List", "Heap", "Queue", "Cell", "Lock", "Mutex", "Box",
        "Rc", "Arc", "Default",
    ];
    ENDINGS.iter().any(|ending| type_name.ends_with(ending))
}
