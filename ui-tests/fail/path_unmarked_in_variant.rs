use agentcli::Rooted;
use std::path::PathBuf;

#[derive(Rooted)]
enum Source {
    Url(String),
    File(PathBuf),
}

fn main() {}
