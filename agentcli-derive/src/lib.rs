//! The macros of agentcli.
