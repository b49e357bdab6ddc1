//! The sections of `SKILL.md`.

pub(super) mod commands;
pub(super) mod errors;
pub(super) mod front_matter;
pub(super) mod guide;
