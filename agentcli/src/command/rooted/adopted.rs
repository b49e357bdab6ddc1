//! The checks on a path that an adopted tool gets as it was typed.

use super::location::Lookout;
use crate::call::Call;
use crate::paths::{self, Misspelling, PathFault};
use std::path::Path;

pub(crate) struct AsTyped<'a> {
    call: &'a Call,
    base: &'a Path,
    lookout: Lookout<'a>,
}

impl<'a> AsTyped<'a> {
    pub(crate) fn new(call: &'a Call, base: &'a Path) -> Self {
        Self { call, base, lookout: Lookout::new(call, base) }
    }

    pub(crate) fn check(&self, typed: &Path) -> Result<(), PathFault> {
        if let Some(misspelling) = Misspelling::of_unexpanded(self.base, typed) {
            let wording = self.call.settings.mode.wording();
            return Err(PathFault::Misspelt(Box::new(misspelling), wording));
        }
        self.lookout.check_no_look_alike(&paths::attach(self.base, typed), typed, None)?;
        if !typed.is_absolute() {
            return Ok(());
        }
        // Whatever else is wrong with it is for the tool to say.
        let Ok(path) = paths::locate(self.base, typed, &[]) else { return Ok(()) };
        if let Some(checkout) = self.lookout.other_checkout(&path, Some(self.base))? {
            self.lookout.warn_of_checkout(&path, &checkout);
        }
        Ok(())
    }
}
