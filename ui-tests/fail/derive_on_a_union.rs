use agentcli::Rooted;

#[derive(Rooted)]
union Bits {
    byte: u8,
}

fn main() {}
