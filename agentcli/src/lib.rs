//! agentcli
