use agentcli::Rooted;
use std::path::PathBuf;

#[derive(Rooted)]
struct Directory(PathBuf);

fn main() {}
