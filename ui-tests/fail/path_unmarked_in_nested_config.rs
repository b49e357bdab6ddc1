use agentcli::Rooted;
use std::path::PathBuf;

#[derive(Rooted)]
struct Config {
    logging: Logging,
}

#[derive(Rooted)]
struct Logging {
    #[rooted]
    file: PathBuf,
}

fn main() {}
