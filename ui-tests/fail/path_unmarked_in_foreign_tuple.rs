use agentcli::Rooted;
use std::path::PathBuf;

struct Mode;

#[derive(Rooted)]
struct Config {
    mounts: Vec<(Mode, PathBuf)>,
}

fn main() {}
