//! Real cargo projects that depend on this checkout.

mod dependencies;
mod guard;
mod project;
#[path = "../../../tests/src/skip.rs"]
mod skip;
mod stdin;
mod tutorial;
