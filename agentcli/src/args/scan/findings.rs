//! What the scan finds on a line. Every index and range here counts words of `argv`.

use crate::args::flags::AgentFlag;
use crate::args::program::{Program, TakenName};
use crate::command::SecretField;
use clap::Id;
use std::ffi::OsStr;
use std::ops::Range;

#[derive(Default)]
pub(in crate::args) struct Scan<'a> {
    /// The subcommands, by their real names.
    pub route: Vec<String>,
    /// For the root and each subcommand that clap knows, the index of the first word after its name.
    pub level_starts: Vec<usize>,

    /// The framework's flags, in the order of the line.
    pub flags: Vec<FlagUse<'a>>,
    pub secret_files: Vec<SecretFile<'a>>,
    /// The names of the framework's flags that the author uses on this route.
    pub taken_names: Vec<TakenName>,

    /// The author's options, in the order of the line.
    pub options: Vec<OptionUse>,
    /// The values of the author's options and positionals, in the order of the line.
    pub values: Vec<TypedValue<'a>>,
    /// The shortened long options of the author's that clap will accept, without their `--`.
    pub abbreviated_options: Vec<&'a str>,
    /// For each level that has positional values, the words from the first such value to the last.
    pub positional_spans: Vec<Range<usize>>,

    /// The name of the first safeguard, such as `dry-run`, that became the value of a positional
    /// which allows hyphens. Trailing values and words after `--` do not count.
    pub swallowed_safeguard: Option<&'static str>,
    pub passed_on: Vec<PassedOn>,
}

impl<'a> Scan<'a> {
    pub(in crate::args) fn has_flag(&self, flag: AgentFlag) -> bool {
        self.flags.iter().any(|used| used.flag == flag)
    }

    /// The framework's flag that the word at `index` belongs to, as its name or its value.
    pub(in crate::args) fn flag_at(&self, index: usize) -> Option<&FlagUse<'a>> {
        self.flags.iter().find(|used| used.words.contains(&index))
    }

    /// Whether the author uses `--name` on this route.
    pub(in crate::args) fn is_taken(&self, name: &str) -> bool {
        self.taken_names.iter().any(|taken| taken.name == name)
    }

    /// The values typed for the argument `id` of the level at `depth`.
    pub(in crate::args) fn values_of(
        &self,
        depth: usize,
        id: &str,
    ) -> impl Iterator<Item = &'a OsStr> {
        self.values.iter().filter(move |typed| typed.is_for(depth, id)).map(|typed| typed.value)
    }

    pub(in crate::args) fn has_value_for(&self, depth: usize, id: &str) -> bool {
        self.values.iter().any(|typed| typed.is_for(depth, id))
    }

    /// The index of the first word after the name of the innermost level.
    pub(in crate::args) fn innermost_start(&self) -> usize {
        *self.level_starts.last().expect("the scan enters the root before it reads a word")
    }

    /// The index of the first word after the command's name, and after any word of cargo's.
    pub(in crate::args) fn after_command(&self, program: &Program) -> usize {
        self.innermost_start().max(program.first_caller_word())
    }
}

/// One use of a flag of the framework's.
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(in crate::args) struct FlagUse<'a> {
    pub flag: AgentFlag,
    /// The name that was typed, without its `--`.
    pub name: &'static str,
    pub value: Option<&'a OsStr>,
    /// The flag's word, and the next word if that is its value.
    pub words: Range<usize>,
    /// The flag ends a list of the author's values, as in `--files a b --json sub`. Without the
    /// flag, the next word would join that list.
    pub ends_values: bool,
    /// The next positional allows hyphens, so it would accept the flag as its value.
    pub could_be_value: bool,
    /// The next positional is a trailing one, which takes all the words after its first.
    pub precedes_trailing: bool,
    /// No word of the caller's comes before the flag, except other flags of the framework's.
    pub is_leading: bool,
}

/// One use of an option of the author's.
pub(in crate::args) struct OptionUse {
    /// The depth of the level at which the option was typed.
    pub depth: usize,
    pub id: Id,
}

/// A value that was typed for one of the author's arguments.
#[derive(PartialEq)]
pub(in crate::args) struct TypedValue<'a> {
    pub id: Id,
    /// The depth of the argument's level, or `None` for a global argument.
    pub depth: Option<usize>,
    /// A slice of the word that the value was typed in.
    pub value: &'a OsStr,
}

impl TypedValue<'_> {
    pub(in crate::args) fn is_for(&self, depth: usize, id: &str) -> bool {
        self.id == id && self.depth.is_none_or(|typed_depth| typed_depth == depth)
    }
}

/// A flag that is [unsafe to ignore](AgentFlag::is_unsafe_to_ignore), but that went to a positional
/// or an external subcommand as a value, like the `--cwd` in `tool run yarn --cwd x`.
pub(in crate::args) struct PassedOn {
    pub flag: AgentFlag,
    pub index: usize,
    /// The first of the values that the word is among. A `--` would have to go before it.
    pub values_start: usize,
}

/// A `--NAME-from-file`, which stands for a secret argument and its value.
pub(in crate::args) struct SecretFile<'a> {
    pub field: SecretField,
    /// How a message refers to the author's secret argument.
    pub label: String,
    pub is_positional: bool,
    /// `None` if the flag lacks its value.
    pub path: Option<&'a OsStr>,
    /// The flag's word, and the next word if that is the path.
    pub words: Range<usize>,
    /// The secret is a positional, and some other argument is due at this place.
    pub is_misplaced: bool,
}
