//! The checks on an adopted program's path arguments, which the program gets as they were typed.

use super::location::LocationChecker;
use crate::call::Call;
use crate::paths::{self, LookAlikeFinder, PathFault, WrongSyntax};
use std::path::Path;

/// Checks the paths of one call for the mistakes that the adopted program could not notice.
pub(crate) struct AdoptedPathChecker<'a> {
    call: &'a Call,
    base: &'a Path,
    locations: LocationChecker<'a>,
    look_alikes: LookAlikeFinder,
}

impl<'a> AdoptedPathChecker<'a> {
    pub(crate) fn new(call: &'a Call, base: &'a Path) -> Self {
        Self {
            call,
            base,
            locations: LocationChecker::new(call, base),
            look_alikes: LookAlikeFinder::default(),
        }
    }

    /// Refuses `given` if it has the wrong syntax, imitates an existing name, or is in the wrong
    /// checkout.
    pub(crate) fn check(&self, given: &Path) -> Result<(), PathFault> {
        let wording = self.call.settings.mode.wording();
        if let Some(wrong) = WrongSyntax::detect_including_tilde(self.base, given) {
            return Err(PathFault::WrongSyntax(Box::new(wrong), wording));
        }
        if let Some(look_alike) =
            self.look_alikes.find(&paths::join_lexically(self.base, given), given)
        {
            return Err(PathFault::LookAlike(Box::new(look_alike), wording));
        }

        if !given.is_absolute() {
            return Ok(());
        }
        // Anything else that is wrong with the path is for the adopted program to report.
        let Ok(path) = paths::make_absolute(self.base, given, &[]) else { return Ok(()) };
        if let Some(checkout) = self.locations.check_checkout(&path, Some(self.base))? {
            self.locations.warn_of_other_checkout(&path, &checkout);
        }
        Ok(())
    }
}
