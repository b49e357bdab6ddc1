

#[agentcli::command]
fn run() {}

fn main() {}
