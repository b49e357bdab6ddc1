//! Corners of clap's grammar, where guessing wrong would run the wrong thing or in the wrong place.

use super::{Dangerous, ran};
use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Answer, Sandbox, call};
use clap::{Parser, Subcommand};
use std::path::PathBuf;

#[derive(Debug, Parser, AgentCommand)]
#[command(infer_subcommands = true, infer_long_args = true, subcommand_negates_reqs = true)]
struct Loose {
    #[arg(required = true)]
    sources: Vec<String>,
    #[arg(required = true)]
    target: Option<String>,
    #[command(subcommand)]
    command: Option<Flagged>,
}

#[derive(Debug, Subcommand, AgentCommand)]
enum Flagged {
    #[command(subcommand, long_flag = "danger")]
    Risky(Dangerous),
}

#[derive(Debug, Parser, AgentCommand)]
enum OwnBase {
    Copy {
        #[arg(required = true)]
        sources: Vec<String>,
        #[agent(cwd)]
        target: PathBuf,
    },
    Bare {
        #[agent(cwd)]
        #[arg(long, num_args = 0..=1, default_missing_value = "/", default_value_if("top", "true", "/"))]
        dir: Option<PathBuf>,
        #[arg(long)]
        top: bool,
    },
}

#[derive(Debug, Parser, AgentCommand)]
#[command(infer_long_args = true)]
struct Outline {
    #[arg(long)]
    outline: bool,
    name: String,
}

shows_itself!(Loose, OwnBase, Outline);

#[test]
fn an_abbreviation_that_also_starts_a_framework_flag_is_not_blamed_for_another_mistake() {
    let w = Sandbox::new(&[]);
    assert!(ran::<Outline>(&w, "--out x").contains("outline: true"));
    call::<Outline>(&w, "--out").refused("required arguments were not provided", "--help");
}

#[test]
fn a_destructive_command_needs_confirmation_however_it_is_reached() {
    let w = Sandbox::new(&[]);
    for line in ["--danger wipe", "--dang wipe", "a b risky wipe", "a b c ris wi"] {
        call::<Loose>(&w, line).error(2, "CONFIRMATION_REQUIRED");
        assert_eq!(ran::<Loose>(&w, &format!("{line} --confirm-destructive")), "wiped");
    }
}

#[test]
fn an_abbreviated_framework_flag_is_refused_rather_than_ignored() {
    for flag in ["--dry", "--validate", "--cw /"] {
        let line = format!("risky wipe --confirm-destructive {flag}");
        call::<Loose>(&Sandbox::new(&[]), &line).refused("write it in full", "--help");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it has paths that only Unix takes")]
fn the_base_is_what_clap_makes_of_the_authors_flag() {
    for args in [&["copy", "a", "b", "/"][..], &["bare", "--dir"], &["bare", "--top"]] {
        assert_eq!(
            Answer::of_call(&App::new::<OwnBase>().call(args)).meta()["cwd"],
            "/",
            "{args:?}"
        );
    }
}
