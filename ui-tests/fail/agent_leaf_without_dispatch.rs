use agentcli::Rooted;

#[derive(Rooted)]
#[agent(leaf)]
struct Group;

fn main() {}
