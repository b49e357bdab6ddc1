//! Working out how much the answer may hold.

use crate::args::CommandLine;
use crate::call::{Danger, Settings};
use crate::error::Error;
use crate::output::{Budget, Cap, ListForm, Meta, Overflow, PreviewToken, smallest_cap};

/// A cap that no envelope could meet is refused now, before any side effect. A default is raised
/// instead, since the caller did not choose it.
pub(super) fn resolve(line: &CommandLine<'_>, settings: &Settings) -> Result<Budget, Error> {
    let cap = match line.options.max_output {
        Some(0) => Cap::Lifted,
        Some(bytes) => Cap::Asked(bytes),
        None => settings.server_cap.unwrap_or(Cap::default_of(line.program.max_output)),
    };
    let envelope_bytes = match cap {
        Cap::Unset | Cap::Lifted => 0,
        Cap::Asked(_) | Cap::Default { .. } => envelope_bytes(line, settings),
    };
    if let Cap::Asked(bytes) = cap
        && bytes < envelope_bytes
    {
        let flag = settings.mode.wording().flag_name("max-output");
        let message = format!("{flag} {bytes} leaves no room for the envelope itself");
        return Err(Error::argument(message, format!("Give {flag} at least {envelope_bytes}")));
    }
    let overflow = if settings.danger == Danger::Safe { Overflow::Cursor } else { Overflow::File };
    Ok(Budget { cap, envelope_bytes, items: most_items(line, settings), overflow })
}

fn most_items(line: &CommandLine<'_>, settings: &Settings) -> Option<usize> {
    let limit = match (line.options.limit, settings.list.form) {
        (Some(limit), _) => limit,
        (None, ListForm::Page) => line.facts.limit(),
        // A stream has no limit but the caller's.
        (None, ListForm::Lines | ListForm::Text) => return None,
    };
    if limit == 0 { None } else { Some(limit) }
}

/// The room for the parts of this call's envelope that are never cut.
fn envelope_bytes(line: &CommandLine<'_>, settings: &Settings) -> usize {
    let mut meta = Meta {
        cwd: settings.base_path().map(|base| base.to_string_lossy().into_owned()),
        command: settings.command.clone(),
        ..Meta::default()
    };
    if settings.danger == Danger::Destructive {
        meta.preview_token = Some(PreviewToken::default().to_string());
    }
    if line.facts.is_list() {
        meta.reserve_room_for_page();
    }
    smallest_cap(meta)
}
