//! The panic hook and the exit hook, which answer for a command that ends the process.

use super::answerer::Answerer;
use crate::error::panics;
use crate::output::write_to_stderr;
use crate::run::Outcome;
use crate::sys;
use crate::sys::sync::lock;
use std::panic::{self, PanicHookInfo};
use std::process::{self, ExitCode};
use std::sync::{Arc, Mutex};

/// The answerer and the id of its process. It is a static because the hooks take no argument.
static INSTALLED: Mutex<Option<(Arc<Answerer>, u32)>> = Mutex::new(None);

/// Has the hooks answer through `answerer`.
pub(super) fn install(answerer: &Arc<Answerer>) {
    *lock(&INSTALLED) = Some((Arc::clone(answerer), process::id()));
    sys::on_exit(answer_for_exit);
}

/// A forked copy of the process has no answerer.
fn installed_answerer() -> Option<Arc<Answerer>> {
    let (answerer, process_id) = lock(&INSTALLED).clone()?;
    if process_id == process::id() { Some(answerer) } else { None }
}

/// Call this as soon as it is known that the framework will answer. For a derived program, that is
/// before clap's tree is built.
pub(crate) fn hook_panics() {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        panics::remember(info);
        let is_broken_pipe =
            panics::is_failed_print(info.payload()) && sys::stdout_reader_has_closed();
        if !is_broken_pipe {
            match redacted_report(info) {
                Some(report) => write_to_stderr(&report),
                None => earlier_hook(info),
            }
        }
        // Nothing will be caught, so this is the last chance to answer.
        if cfg!(panic = "abort") {
            answer_for_panic(info);
        }
    }));
}

/// What to print in place of the usual report, if that would show a secret.
fn redacted_report(info: &PanicHookInfo<'_>) -> Option<String> {
    let report = format!("{info}\n");
    let mut redacted = report.clone();
    installed_answerer()?.call().secrets.redact(&mut redacted);
    if redacted == report { None } else { Some(redacted) }
}

fn answer_for_panic(info: &PanicHookInfo<'_>) {
    let Some(answerer) = installed_answerer() else { return };
    if let Some(code) = answerer.answer_once(Outcome::Failed(panics::to_error(info.payload()))) {
        sys::exit_now(exit_number(code));
    }
}

/// Answers for a command that called `process::exit`. Not every system tells the `status`.
fn answer_for_exit(status: Option<i32>) {
    let Some(answerer) = installed_answerer() else { return };
    if answerer.has_answered() {
        return;
    }
    // A raw command may end the process as it likes.
    if answerer.call().command_owns_stdout() {
        let code = status.and_then(|status| u8::try_from(status).ok());
        answerer.drop_setup_guards_or_exit(code.unwrap_or(1));
        return;
    }
    if answerer.answer_once(Outcome::from_process_exit(status)).is_some() {
        answerer.drop_setup_guards_or_exit(1);
        sys::exit_now(1);
    }
    answerer.drop_setup_guards_or_exit(0);
}

/// std has no way to read the number.
pub(crate) fn exit_number(code: ExitCode) -> u8 {
    (0..=u8::MAX).find(|number| ExitCode::from(*number) == code).unwrap_or(1)
}
