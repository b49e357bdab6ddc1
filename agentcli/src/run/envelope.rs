//! Making the envelope of a call, from its result and from all that the call has noted.

use crate::call::{Call, Danger, ProtectionState};
use crate::command::Reply;
use crate::error::{Code, Error, Exit};
use crate::output::{Envelope, ErrorBody, Meta, Phase, Warning, partial_data};
use crate::text::json::{self, Json, OrderedObject};
use std::mem;
use std::path::Path;

/// `meta` says what kind of answer it is, such as a dry run. The rest of it is filled in here.
pub(super) fn build(call: &Call, reply: Reply, error: Option<&Error>, meta: Meta) -> Envelope {
    // This comes first, since it can add warnings.
    let failure = error.map(|error| (error_body(error, call), error.exit_code()));

    let notes = mem::take(&mut *call.notes());
    let mut warnings = notes.warnings;
    for warning in &mut warnings {
        warning.redact(&call.secrets);
    }
    let settings = &call.settings;
    let mut text = |path: &Path| path_text(path, &mut warnings);
    let meta = Meta {
        cwd: call.base().map(&mut text),
        cwd_arg: settings.base.as_ref().and_then(|base| base.as_given.as_deref()).map(&mut text),
        duration_ms: duration_ms(call),
        command: settings.command.clone(),
        project_root: settings.project_root.as_deref().map(&mut text),
        config_sources: notes.config_sources.iter().map(|source| text(source)).collect(),
        write_protected: call.protection().map(ProtectionState::is_enforced),
        preview_token: reply.token.map(|token| token.to_string()),
        not_modified: notes.not_modified,
        ..meta
    };

    let mut envelope = Envelope::new(meta, warnings);
    envelope.data = reply.json;
    envelope.rendered = reply.text;
    envelope.cuttable = reply.cuttable;
    if let Some((body, exit_code)) = failure {
        envelope.fail(body, exit_code);
    }
    envelope
}

/// Makes a worker's answer that of the supervisor's `call`, which may have been `stopped` meanwhile.
pub(super) fn from_worker(
    mut envelope: Envelope,
    call: &Call,
    stopped: Option<&Error>,
) -> Envelope {
    envelope.meta.duration_ms = duration_ms(call);
    envelope.warnings.append(&mut call.notes().warnings);
    let Some(stopped) = stopped else { return envelope };

    let mut body = error_body(stopped, call);
    match envelope.error() {
        // The worker was stopped by SIGTERM whatever the reason, and has marked its data as partial.
        Some(error) if error.code == Code::Cancelled => body.cause.clone_from(&error.cause),
        error => {
            body.cause = error.map(|error| format!("{}: {}", error.code, error.message));
            if envelope.page.is_none() {
                envelope.data = Some(partial_data(envelope.data.take()));
            }
        }
    }
    envelope.fail(body, stopped.exit_code());
    envelope
}

fn error_body(error: &Error, call: &Call) -> ErrorBody {
    let redacted = |text: &str| {
        let mut text = text.to_owned();
        call.secrets.redact(&mut text);
        text
    };
    let has_started = call.past_validation.is_set() && !error.has_exit(Exit::ArgError);
    let wait_ms = error.retry_after().map(|wait| wait.as_nanos().div_ceil(1_000_000));
    ErrorBody {
        code: error.typed_code().clone(),
        message: redacted(&error.to_string()),
        phase: if has_started { Phase::Execution } else { Phase::Validation },
        retryable: is_retryable(error, call),
        retry_after_ms: wait_ms.map(|ms| ms.try_into().unwrap_or(u64::MAX)),
        suggestion: error.suggestion().map(redacted),
        cause: error.cause_text().map(redacted),
        context: error_context(error, call),
    }
}

fn is_retryable(error: &Error, call: &Call) -> bool {
    if error.retry_after().is_some() {
        return true;
    }
    // A command that changes things may have done part of its work in the time.
    if error.has_exit(Exit::Timeout) {
        return call.settings.danger == Danger::Safe;
    }
    error.has_exit(Exit::RateLimited) || error.has_exit(Exit::Unavailable)
}

fn error_context(error: &Error, call: &Call) -> Option<Json> {
    if error.context().is_empty() {
        return None;
    }
    let mut members = Vec::new();
    for (key, value) in error.context() {
        members.push((key.as_str(), call.encode_error_part(value)));
    }
    let mut context = json::serialize(&OrderedObject(members));
    call.secrets.redact_json(&mut context);
    Some(context)
}

fn duration_ms(call: &Call) -> u64 {
    call.clock.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}

/// A path that is not UTF-8 is shown inexactly, with one warning.
fn path_text(path: &Path, warnings: &mut Vec<Warning>) -> String {
    if let Some(text) = path.to_str() {
        return text.to_owned();
    }
    let warning = Warning::not_utf8(path);
    if !warnings.iter().any(|earlier| earlier.is_same_as(&warning)) {
        warnings.push(warning);
    }
    path.to_string_lossy().into_owned()
}
