//! Where a call runs, and that its caller cannot tell.

mod binary;
mod lifetime;
mod main_twice;
mod modes;
mod ordinary;
mod same_answer;
mod setup;
#[cfg(unix)] // Only there is it noticed.
mod used_input;
