use agentcli::Rooted;

#[derive(Rooted)]
#[agent(raw)]
struct Group;

fn main() {}
