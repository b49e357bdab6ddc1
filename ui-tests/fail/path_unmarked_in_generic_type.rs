use agentcli::Rooted;
use std::path::PathBuf;

#[derive(Rooted)]
struct Config<T> {
    extra: T,
    file: PathBuf,
}

fn main() {}
