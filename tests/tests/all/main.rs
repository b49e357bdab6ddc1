//! Every black-box test, in one binary, with a module for each area.

mod adoption;
mod base;
mod callers;
mod children;
mod discovery;
mod faults;
mod grammar;
mod hooks;
mod isolation;
mod layers;
mod links;
mod lists;
mod manifest;
mod mcp;
mod project;
mod raw;
mod results;
mod rooting;
mod shapes;
mod stopping;
mod terminal;
mod whole_answer;
