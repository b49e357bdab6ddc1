//! The errors with which the framework refuses a call, before the command has changed anything.
//!
//! # Adding a refusal
//!
//! 1. Word it. Say what is wrong, and how to get what was meant. [`Error::argument`] is often enough.
//! 2. If callers must tell it from `ARG_ERROR`, give it a constructor here, and a code in `code.rs`.
//!    List that code in `describe/manifest/framework_codes.rs` and in `docs/envelope.md`.
//! 3. Return it from the earliest place that knows enough:
//!
//! | It depends on | Place |
//! |---|---|
//! | The value of one of the framework's flags | `args/flags/options.rs` |
//! | Whether the base exists, and is a live checkout | `run/resolve/base.rs` |
//! | Anything else in the line, the command's attributes or the settings | `run/resolve/checks.rs` |
//! | A path argument | `paths/fault.rs`, which has its own steps |
//! | The preview of a destructive command | `run/confirm/` |
//! | The JSON of an MCP call, or the server's options | `mcp/tool_call/` |

use super::{Code, DeclaredCode, Error, Exit};
use crate::paths::{Explanation, PathFault};
use crate::text::Wording;
use std::fmt::Display;
use std::path::Path;

/// The manifest and the skill list these two with each command that requires a person.
pub(crate) static PERSON_REQUIRED: DeclaredCode = DeclaredCode {
    code: Code::PersonRequired.name(),
    exit: Exit::Precondition,
    description: "Only a person at a terminal can run this command.",
};
pub(crate) static ATTESTATION_MISMATCH: DeclaredCode = DeclaredCode {
    code: Code::AttestationMismatch.name(),
    exit: Exit::Precondition,
    description: "The person did not type the word that was asked for.",
};

/// Bad arguments.
impl Error {
    pub(crate) fn argument(message: impl Display, suggestion: impl Display) -> Self {
        Self::coded(Exit::ArgError, Code::ArgError, &message.to_string())
            .with_suggestion(suggestion)
    }

    pub(crate) fn refused(refusal: Explanation) -> Self {
        Self::argument(refusal.message, refusal.suggestion)
    }

    pub(crate) fn streaming_not_supported() -> Self {
        Self::coded(
            Exit::ArgError,
            Code::StreamingNotSupported,
            "this command does not return a list, so it cannot stream",
        )
        .with_suggestion("Ask for its one answer with --json")
    }

    pub(crate) fn list_changed(wording: Wording) -> Self {
        let message =
            "the items before this cursor have changed, so its page would miss or repeat some";
        Self::coded(Exit::Conflict, Code::ListChanged, message).with_suggestion(format!(
            "Start again without {}. If the list keeps changing, raise {} to get it in one answer",
            wording.flag_name("cursor"),
            wording.flag_name("limit"),
        ))
    }
}

/// The wrong place.
impl Error {
    /// For the path in the argument that messages call `label`.
    pub(crate) fn bad_path(fault: &PathFault, label: &str) -> Self {
        Self::refused(fault.explain(label)).with_code_of(fault)
    }

    /// Makes this the refusal that `fault` stands for, if that has a code of its own.
    pub(crate) fn with_code_of(self, fault: &PathFault) -> Self {
        match fault {
            PathFault::NoProjectRoot { .. } => self.refused_as(Code::NoProjectRoot),
            PathFault::InStaleWorktree { path, .. } => {
                self.refused_as(Code::StaleWorktree).with_context("path", path)
            }
            PathFault::InOtherCheckout(other, _) => self
                .refused_as(Code::OtherCheckout)
                .with_context("path", &other.path)
                .with_context("checkout", &other.checkout),
            _ => self,
        }
    }

    fn refused_as(mut self, code: Code) -> Self {
        self.details_mut().code = code;
        self.details_mut().exit_code = Exit::ArgError.code();
        self
    }

    pub(crate) fn cwd_required() -> Self {
        Self::coded(
            Exit::ArgError,
            Code::CwdRequired,
            "this command must be told which directory to work in",
        )
        .with_suggestion("Pass --cwd with the absolute path of that directory")
    }

    /// For an MCP call. `checkouts` lists the repository's checkouts, if it has several.
    pub(crate) fn absolute_cwd_required(checkouts: Option<&str>) -> Self {
        let message = match checkouts {
            Some(checkouts) => format!(
                "the repository has several checkouts, and this call does not say which it means: {checkouts}"
            ),
            None => "this call has no absolute `cwd`, and the server cannot know where you work"
                .to_owned(),
        };
        Self::coded(Exit::ArgError, Code::CwdRequired, &message).with_suggestion(
            "Call again with `cwd`: the absolute path of the directory that you are working in",
        )
    }

    /// `base` is the directory of a removed worktree inside `checkout`. `cwd` says how the caller
    /// would name another base, and is `None` if the command takes no `--cwd`.
    pub(crate) fn stale_worktree(base: &Path, checkout: &Path, cwd: Option<Wording>) -> Self {
        let message = format!(
            "{} is not in a worktree, or no longer is, so git would use the checkout {} from there",
            base.display(),
            checkout.display(),
        );
        let way = match cwd {
            Some(wording) => format!("pass `{}`", wording.cwd_argument(checkout)),
            None => "launch the program there".to_owned(),
        };
        let advice = format!(
            "Work in a worktree that exists, or add this one again. If you mean the checkout around it, {way}"
        );
        Self::coded(Exit::ArgError, Code::StaleWorktree, &message)
            .with_suggestion(advice)
            .with_context("checkout", checkout)
    }
}

/// A destructive command that is not confirmed.
impl Error {
    /// `needs` completes "it needs ..".
    pub(crate) fn confirmation_required(needs: &str, suggestion: &str) -> Self {
        let message =
            format!("this command makes changes that cannot be undone, so it needs {needs}");
        Self::coded(Exit::ArgError, Code::ConfirmationRequired, &message)
            .with_suggestion(suggestion)
    }

    pub(crate) fn preview_changed(suggestion: &str) -> Self {
        let message = "the token is not for what this call would do now, so nothing was run: \
            check the new preview before you confirm it";
        Self::coded(Exit::Conflict, Code::PreviewChanged, message).with_suggestion(suggestion)
    }

    pub(crate) fn preview_keeps_changing() -> Self {
        let message = "what this would do keeps changing, so nothing was run";
        Self::coded(Exit::Conflict, Code::PreviewChanged, message).with_suggestion(
            "Try again when nothing else is at work. If the preview holds a time or the like, \
             the program's author must declare `identity`",
        )
    }

    pub(crate) fn input_read_once() -> Self {
        Self::argument(
            "this call's input can be read only once, so its token cannot be checked",
            "Put the input in a file, and name that",
        )
    }

    pub(crate) fn person_required(suggestion: &str) -> Self {
        let message = "only a person at a terminal can run this command, so nothing was changed";
        Self::coded(Exit::Precondition, Code::PersonRequired, message).with_suggestion(suggestion)
    }

    pub(crate) fn attestation_mismatch(word: &str) -> Self {
        Self::coded(
            Exit::Precondition,
            Code::AttestationMismatch,
            &format!("you did not type `{word}`, so nothing was changed"),
        )
        .with_suggestion("To go ahead, run it again and type that word")
    }

    pub(crate) fn declined() -> Self {
        Self::coded(
            Exit::Precondition,
            Code::Declined,
            "you did not confirm, so nothing was changed",
        )
        .with_suggestion("To go ahead, run it again and answer y")
    }
}
