use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Parser, AgentCommand)]
struct Own {
    #[arg(long)]
    dry_run: bool,
}

#[agentcli::command]
impl Own {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }

    fn preview(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct WithoutPreview {
    #[arg(long)]
    dry_run: bool,
}

#[agentcli::command]
impl WithoutPreview {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct InGroup {
    #[command(flatten)]
    options: WithoutPreview,
}

#[agentcli::command]
impl InGroup {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }

    fn preview(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct Parent {
    #[arg(long)]
    dry_run: bool,
    #[command(subcommand)]
    child: Child,
}

#[derive(clap::Subcommand, AgentCommand)]
enum Child {
    Clean,
}

#[agentcli::command]
impl Child {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }

    fn preview(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct InOptionalGroup {
    #[command(flatten)]
    options: Option<Box<WithoutPreview>>,
}

#[agentcli::command]
impl InOptionalGroup {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }

    fn preview(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

fn main() {}
