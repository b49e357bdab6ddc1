//! Real cargo projects that depend on this checkout.

mod dependencies;
mod guard;
mod pages;
mod project;
mod reader;
#[path = "../../../tests/src/skip.rs"]
mod skip;
mod stdin;
