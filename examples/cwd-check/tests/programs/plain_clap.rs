//! A clap tool that knows nothing of agentcli.

use clap::Parser;

#[derive(Parser)]
struct Cli {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
    #[arg(short = 'C')]
    directory: Option<String>,
}

fn main() -> std::io::Result<()> {
    let cli = Cli::parse();
    cli.directory.map_or(Ok(()), std::env::set_current_dir)?;
    println!("{} {}", cli.words.join(" "), std::fs::read_to_string("notes.txt")?.len());
    Ok(())
}
