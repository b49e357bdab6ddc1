//! Working out how much the answer may hold.

use crate::args::CommandLine;
use crate::call::{Danger, Settings};
use crate::error::Error;
use crate::output::list::ListForm;
use crate::output::{Budget, Overflow, smallest_cap};

const CEILING: usize = 256 << 20;

/// A cap that no envelope could meet is refused now, before any side effect. A default is raised
/// instead, since the caller did not choose it.
pub(super) fn of(line: &CommandLine<'_>, settings: &Settings) -> Result<Budget, Error> {
    let (asked, program) = (line.options.max_output, line.program);
    let cap = Some(asked.unwrap_or(program.max_output)).filter(|cap| *cap > 0);
    let least = cap.map_or(0, |_| smallest_cap(settings, line.facts.is_list()));
    if let Some(cap) = asked.filter(|cap| *cap < least) {
        let flag = settings.mode.wording().name("max-output");
        let message = format!("{flag} {cap} leaves no room for the envelope itself");
        return Err(Error::argument(message, format!("Give {flag} at least {least}")));
    }
    let cap = cap.map(|cap| cap.max(least));
    // A stream has no limit but those that the caller gives.
    let (items, room) = match (settings.list.form, asked) {
        (ListForm::Page, Some(_)) => (line.facts.limit(), cap),
        (ListForm::Page, None) => (line.facts.limit(), program.page_bytes.or(cap)),
        (ListForm::Lines, _) => (0, asked.and(cap).map(|cap| cap - least)),
        (ListForm::Text, _) => (0, asked.and(cap)),
    };
    let items = Some(line.options.limit.unwrap_or(items)).filter(|items| *items > 0);
    let overflow = if settings.danger == Danger::Safe { Overflow::Cursor } else { Overflow::File };
    let failing = program.failure_bytes.filter(|_| asked.is_none()).map(|cap| cap.max(least));
    let ceiling = (asked != Some(0)).then(|| cap.unwrap_or(0).max(CEILING));
    Ok(Budget { cap, items, room, failing, ceiling, overflow })
}
