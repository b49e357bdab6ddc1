//! Patterns that match command lines, in no host's syntax.

/// The ways to write one word of a line, such as a subcommand's name and its aliases.
pub(super) type WordChoices = Vec<String>;

/// Matches the lines that begin with the words of `start`, and go on as `continuation` says.
pub(super) struct LinePattern {
    pub(super) start: Vec<WordChoices>,
    pub(super) continuation: Continuation,
}

pub(super) enum Continuation {
    /// Any arguments, or none.
    Anything,
    /// Any arguments that have this flag somewhere among them.
    WithFlag(&'static str),
    /// Something stands before the next subcommand, as `-v` does in `tool -v db drop`.
    Interrupted {
        by: Interruption,
        /// A subcommand that must come somewhere after the interruption, such as `drop`. `None` if
        /// each remaining subcommand can also be written as a flag.
        later_subcommand: Option<WordChoices>,
    },
}

/// What stands between a command and its subcommand.
pub(super) enum Interruption {
    /// Any option. The known options are listed, for a host that has no wildcards.
    Option(WordChoices),
    /// The value of a positional argument.
    Value,
}
