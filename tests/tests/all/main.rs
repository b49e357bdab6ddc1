//! Every black-box test, in one binary, with a module for each area.

// Some helpers serve only tests that cannot apply there.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

mod acceptance;
mod adoption;
mod base;
mod callers;
mod checkouts;
mod children;
#[cfg(windows)]
mod console;
mod control;
mod declared_errors;
mod discovery;
mod faults;
mod grammar;
mod hooks;
mod links;
mod lists;
mod manifest;
mod mcp;
mod misleading;
mod project;
#[cfg(all(target_os = "linux", not(agentcli_other_unix)))]
mod protection;
mod raw;
mod refusals;
mod results;
mod rooting;
mod shapes;
mod source;
mod stopping;
mod tasks;
mod terminal;
mod whole_answer;
#[cfg(windows)]
mod windows;
mod workers;
