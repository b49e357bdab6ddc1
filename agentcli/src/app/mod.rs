//! The ways to build and start a program: [`App`] for a derived one, [`Adoption`] for any clap tool,
//! and [`Binary`] for a test.
//!
//! `derived` defines `App`, and `offer` and `write_protection` add options to it. `launch` runs an
//! `App`, and `intercept` an `Adoption`.

mod adopt;
mod binary;
mod derived;
mod intercept;
mod launch;
mod offer;
#[cfg(feature = "write-protection")]
mod write_protection;

pub use adopt::{Adoption, adopt};
pub use binary::Binary;
pub use derived::App;
