//! The questions that the macros ask of the graph.

mod command_type;
pub(super) mod hazards;
pub(super) mod ignored;
pub(super) mod report;
pub(super) mod stdin;
