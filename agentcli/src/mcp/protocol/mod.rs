//! JSON-RPC on stdin and stdout.

pub(crate) mod incoming;
pub(crate) mod numbers;
pub(crate) mod progress;
pub(crate) mod shutdown;
pub(crate) mod transport;
