//! The running server.

pub(crate) mod handler;
pub(crate) mod saved_files;
pub(crate) mod scheduler;
