//! Describing a program's commands to agents and their hosts.
//!
//! `catalog` reads the command tree into plain data. `manifest` writes that as JSON, and `skill` as
//! a `SKILL.md` or as a host's permission rules.

pub(crate) mod catalog;
pub(crate) mod manifest;
pub(crate) mod skill;
