//! `tool release`: a command that no agent should approve.

use crate::checkout;
use agentcli::{AgentCommand, Context, Error, Exit, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

/// Publish the current commit under a tag, by pushing that tag.
#[derive(Args, AgentCommand)]
#[agent(requires_person)]
pub(crate) struct Release {
    /// The tag, such as v1.2.0.
    tag: String,
    /// The git remote to push it to.
    #[arg(long, default_value = "origin")]
    remote: String,
}

#[derive(Serialize, JsonSchema)]
struct Published {
    tag: String,
    commit: String,
    remote: String,
}

#[agentcli::command]
impl Release {
    fn validate(&self, cx: &Context) -> Result<()> {
        if cx.command("git").args(["check-ref-format", &self.tag_ref()]).status()?.success() {
            return Ok(());
        }
        let message = format!("git does not accept {:?} as a tag", self.tag);
        let error = Error::new(Exit::ArgError, "INVALID_TAG", message);
        Err(error.with_suggestion("Use a name such as v1.2.0").into())
    }

    fn preview(&self, cx: &Context) -> Result<Published> {
        ensure_git_checkout(cx)?;
        git(cx, &["remote", "get-url", "--", &self.remote], Exit::Precondition)?;
        let commit = git(cx, &["rev-parse", "--verify", "HEAD"], Exit::Precondition)?;
        Ok(Published { tag: self.tag.clone(), commit, remote: self.remote.clone() })
    }

    fn run(&self, cx: &Context) -> Result<Published> {
        let release = self.preview(cx)?;
        let refspec = format!("{}:{}", release.commit, self.tag_ref());
        git(cx, &["push", "--", &self.remote, &refspec], Exit::GeneralError)?;
        Ok(release)
    }

    fn render(&self, release: &Published, cx: &Context) -> String {
        let verb = if cx.is_preview() { "would push" } else { "pushed" };
        format!("{verb} {} to {:?} as {:?}", release.commit, release.remote, release.tag)
    }
}

impl Release {
    fn tag_ref(&self) -> String {
        format!("refs/tags/{}", self.tag)
    }
}

/// From a checkout of jj or the like, git would go on upwards, and publish some other repository.
fn ensure_git_checkout(cx: &Context) -> Result<(), Error> {
    let Some(top) = checkout::top_of(cx.cwd()) else { return Ok(()) };
    if checkout::has(top, ".git") {
        return Ok(());
    }
    let message = format!("{} is a checkout of another system than git", top.display());
    let error = Error::new(Exit::Precondition, "NOT_A_GIT_CHECKOUT", message);
    Err(error.with_suggestion("Name a git checkout with --cwd"))
}

/// What git prints. If it fails, the error has the exit `on_failure`.
fn git(cx: &Context, args: &[&str], on_failure: Exit) -> Result<String> {
    let output = cx.command("git").args(args).output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        let message = format!("git {} failed: {}", args[0], cause.trim());
        return Err(Error::new(on_failure, "GIT_FAILED", message).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
