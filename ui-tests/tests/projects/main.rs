//! Real cargo projects that depend on this checkout.

mod guard;
mod project;
mod tutorial;
