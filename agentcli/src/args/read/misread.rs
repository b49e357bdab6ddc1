//! Refusing a line on which a flag of the framework's would be read as a value, or a value as a flag.

use crate::args::flags::AgentFlag;
use crate::args::line::{CommandLine, explain_misplaced};
use crate::args::scan::{FlagUse, PassedOn};
use crate::args::{base, suggest, tree};
use crate::error::Error;
use crate::output::Format;
use std::ops::Range;
use std::slice;

pub(super) fn check(line: &CommandLine<'_>) -> Result<(), Error> {
    if line.program.is_adopted() {
        check_no_flag_may_be_value(line)?;
    } else if let Some(name) = line.scan.swallowed_safeguard {
        // Whoever writes `--dry-run` does not want a real run with that word as its argument.
        return Err(Error::refused(explain_misplaced(line, name)));
    }
    check_no_flag_is_passed_on(line)
}

/// Refuses a line such as `tool run yarn --cwd x`, whose flag may be meant for either program.
fn check_no_flag_is_passed_on(line: &CommandLine<'_>) -> Result<(), Error> {
    let ambiguous: Vec<_> =
        line.scan.passed_on.iter().filter(|passed_on| is_ambiguous(line, passed_on)).collect();
    let Some(first) = ambiguous.first() else { return Ok(()) };

    let name = first.flag.main_name();
    let is_authors_flag = tree::find_long(line.innermost(), name).is_some();
    let place =
        if is_authors_flag { line.scan.after_command(line.program) } else { place_for_flags(line) };
    let as_flag = line_with_flags_at(line, &ambiguous, place);
    let as_value = suggest::with_escape(line, first.values_start, None);

    let message =
        format!("--{name} stands among the command's values, so it would only be passed on");
    let advice = match (as_flag, as_value) {
        (Some(as_flag), Some(as_value)) => format!(
            "If it is meant for this program, run `{as_flag}`. To pass it on, run `{as_value}`"
        ),
        _ => "If it is meant for this program, put it before the values. \
              To pass it on, put `--` before them"
            .to_owned(),
    };
    Err(Error::argument(message, advice))
}

/// Whether a word that is passed on may have been meant as a flag of this command.
fn is_ambiguous(line: &CommandLine<'_>, passed_on: &PassedOn) -> bool {
    let flag = passed_on.flag;
    // Without an envelope, a command that prints for itself reads its values as plain clap does.
    // But a preview token that is passed on would leave its confirmation unchecked.
    let has_no_envelope = line.facts.is_raw() && line.options.format != Some(Format::Json);
    if has_no_envelope && flag != AgentFlag::PreviewToken {
        return false;
    }
    if line.argv[..passed_on.index].iter().any(|word| word == "--") {
        return false;
    }

    // A caller who has also given the flag in its proper place means to pass this word on.
    if flag == AgentFlag::Cwd && base::has_typed_value(line) {
        return false;
    }
    if let Some(authors_flag) = tree::find_long(line.innermost(), flag.main_name()) {
        return !line.scan.options.iter().any(|used| used.id == *authors_flag.get_id());
    }
    if line.scan.has_flag(flag) {
        return false;
    }

    let is_accepted = flag.is_known_to(line.program) && flag.is_accepted(line.program, &line.facts);
    is_accepted && !line.scan.is_taken(flag.main_name())
}

/// The line with the `passed_on` flags and their values moved before the word at `place`. `None` if
/// a flag lacks its value, since in its new place the flag would take some other word.
fn line_with_flags_at(
    line: &CommandLine<'_>,
    passed_on: &[&PassedOn],
    place: usize,
) -> Option<String> {
    let mut moved: Vec<Range<usize>> = Vec::new();
    for &&PassedOn { flag, index, .. } in passed_on {
        let has_attached_value = line.argv[index].as_encoded_bytes().contains(&b'=');
        let word_count = if flag.takes_value() && !has_attached_value { 2 } else { 1 };
        if index + word_count > line.argv.len() {
            return None;
        }
        moved.push(index..index + word_count);
    }
    suggest::with_words_moved(line, &moved, Some(place))
}

/// Refuses a line such as `sd old --json a b`. An adopted tool gets the line without the flag, so if
/// the flag was meant as a value, the values after it would shift.
fn check_no_flag_may_be_value(line: &CommandLine<'_>) -> Result<(), Error> {
    let flags = &line.scan.flags;
    for (count, used) in flags.iter().enumerate() {
        if flags[..count].iter().any(|earlier| earlier.flag == used.flag) {
            return Err(may_be_value(line, used, "is given twice", None));
        }
        if line.scan.positional_spans.iter().any(|span| span.contains(&used.words.start)) {
            let place = place_for_flags(line);
            return Err(may_be_value(line, used, "stands between two values", Some(place)));
        }
    }
    Ok(())
}

/// The error for a flag that may be meant as a value. If it is a flag, it should move before the
/// word at `place`, or be left out if there is no `place`.
fn may_be_value(
    line: &CommandLine<'_>,
    used: &FlagUse<'_>,
    reason: &str,
    place: Option<usize>,
) -> Error {
    let later_escape = (used.words.end..line.argv.len()).find(|index| line.argv[*index] == "--");
    let as_flag = suggest::with_words_moved(line, slice::from_ref(&used.words), place);
    let as_value = suggest::with_escape(line, used.words.start, later_escape);

    let message = format!("--{} {reason}, so it may be meant as a value", used.name);
    let advice = match (as_flag, as_value) {
        (Some(as_flag), Some(as_value)) => format!(
            "If it is a flag, run `{as_flag}`. If it is a value, put `--` before it: `{as_value}`"
        ),
        _ => "If it is a flag, give it once, before the values. \
              If it is a value, put `--` before it"
            .to_owned(),
    };
    Error::argument(message, advice)
}

/// The index of the word before which a flag of the framework's is sure to be understood.
fn place_for_flags(line: &CommandLine<'_>) -> usize {
    let takes_hyphens = line.innermost().get_positionals().next().is_some_and(tree::takes_hyphens);
    let would_keep_the_flag = line.program.is_adopted() && takes_hyphens;
    if would_keep_the_flag && line.facts.is_raw() {
        return line.program.first_caller_word();
    }
    line.scan.after_command(line.program)
}
