//! Black-box tests. Every one launches `factory` inside a repository that is not its target.

#![cfg(unix)]

mod agents;
mod commits;
mod findings;
mod install;
mod nested;
mod prompts;
mod records;
mod released;
mod site;
mod targets;
mod turns;
