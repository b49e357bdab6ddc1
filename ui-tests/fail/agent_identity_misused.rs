use agentcli::Rooted;

#[derive(Rooted)]
#[agent(identity = [])]
struct WithoutKeys {}

#[derive(Rooted)]
struct OnAField {
    #[agent(identity = ["path"])]
    name: String,
}

fn main() {}
