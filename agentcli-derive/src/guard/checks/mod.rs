//! The questions that the macros ask of the call graph, and the wording of the answers.
//!
//! `hazards` is the main check, and is asked by `#[agentcli::command]`. The others start from a
//! `command_type`. They find code that would be silently ignored at run time, and they report
//! nothing where the source leaves any doubt.

mod command_type;
pub(super) mod hazards;
pub(super) mod stdin;
pub(super) mod stray_hooks;
pub(super) mod unused_preview;
pub(super) mod unused_result;
