//! Generics, tuple structs, recursion and `cfg` are all fine.

#![deny(warnings)]
#![allow(dead_code)]

use agentcli::{AgentCommand, Context, Result, Rooted};
use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

#[derive(Rooted)]
struct Directory(#[rooted(dir)] PathBuf, u8);

#[derive(Rooted)]
enum Never {}

#[derive(Rooted)]
struct Generic<'a, T: Clone, Unrelated, const N: usize = 2>
where
    T: Default,
{
    #[rooted]
    inner: [T; N],
    #[rooted]
    borrowed: Cow<'a, Path>,
    unrelated: Unrelated,
    marker: PhantomData<PathBuf>,
}

#[derive(serde::Deserialize, Rooted)]
struct Tree {
    #[rooted]
    children: Vec<Self>,
    #[rooted]
    source: Source,
    #[serde(flatten)]
    leftovers: HashMap<String, std::net::IpAddr>,
    #[serde(skip)]
    found_at: PathBuf,
    #[cfg(any())]
    absent: PathBuf,
}

#[derive(serde::Deserialize, Rooted)]
enum Source {
    File(#[rooted] PathBuf),
    Host(std::net::IpAddr),
    Either(Vec<Source>),
}

#[derive(clap::Args, AgentCommand)]
struct PerPlatform;

#[agentcli::command]
impl PerPlatform {
    #[cfg(any())]
    fn run(&self, _: &Context) -> Result<Missing> {}

    #[cfg(all())]
    fn run<'a>(&'a self, cx: &'a Context) -> Result<&'a Path> {
        Ok(cx.cwd())
    }

    #[cfg(any())]
    fn render(&self, _: &Missing) -> String {}
}

#[derive(clap::Parser, AgentCommand)]
struct OnlyDispatches<Commands: clap::Subcommand> {
    #[command(subcommand)]
    command: Commands,
}

fn main() {}
