use agentcli::{AgentCommand, Context, Items, Result};

#[derive(clap::Parser, AgentCommand)]
struct ByValue;

#[agentcli::command]
impl ByValue {
    fn run(&self, _: &Context, _: Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct Shared;

#[agentcli::command]
impl Shared {
    fn run(&self, _: &Context, _: &Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct ListFirst;

#[agentcli::command]
impl ListFirst {
    fn run(&self, _: &mut Items<u8>, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct NoContext;

#[agentcli::command]
impl NoContext {
    fn run(&self, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct OwnVec;

#[agentcli::command]
impl OwnVec {
    fn run(&self, _: &Context, _: &mut Vec<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct ReturnsValue;

#[agentcli::command]
impl ReturnsValue {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<usize> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct ReturnsList;

#[agentcli::command]
impl ReturnsList {
    fn run(&self, _: &Context) -> Result<Items<u8>> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct TwoLists;

#[agentcli::command]
impl TwoLists {
    fn run(&self, _: &Context, _: &mut Items<u8>, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct PreviewPushes;

#[agentcli::command]
impl PreviewPushes {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }

    fn preview(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct RendersAll;

#[agentcli::command]
impl RendersAll {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }

    fn render(&self, _: &Items<u8>) -> String {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct ContextFirst;

#[agentcli::command]
impl ContextFirst {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }

    fn render(&self, _: &Context, _: &u8) -> String {
        todo!()
    }
}

fn main() {}
