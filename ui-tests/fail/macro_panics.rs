// Under a feature that only these tests turn on, this name makes a macro panic.

mod command {
    #[derive(agentcli::AgentCommand)]
    struct ProvokePanic;
}

mod rooted {
    #[derive(agentcli::Rooted)]
    struct ProvokePanic;
}

struct ProvokePanic;

#[agentcli::command]
impl ProvokePanic {
    fn helper() {}
}

fn main() {
    ProvokePanic::helper();
}
