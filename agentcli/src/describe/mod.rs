//! Describing a program's commands to agents and their hosts.
//!
//! `catalog` lists the commands, with what is known of each. `manifest` writes that list as JSON,
//! and `skill` writes it as a `SKILL.md` or as a host's permission rules.

pub(crate) mod catalog;
pub(crate) mod manifest;
pub(crate) mod skill;
