#![doc = include_str!("../GUIDE.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]

mod adopt;
mod app;
mod args;
mod call;
mod catalog;
#[cfg(feature = "check")]
#[cfg_attr(docsrs, doc(cfg(feature = "check")))]
pub mod check;
mod command;
mod error;
mod isolation;
mod json;
mod manifest;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod paths;
mod pipeline;
mod process;
mod skill;
mod sync;
mod sys;
mod text;
mod worker;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use adopt::{Adoption, adopt};
pub use app::App;
pub use command::{AgentCommand, Command, Context, Items, Rooted, Rooter};
pub use error::{Error, Exit, Failure, Result};
pub use json::Verbatim;
pub use output::Response;

/// Makes a clap type a command: roots its paths, and dispatches to its subcommands.
///
/// Newtype variants and a `#[command(subcommand)]` field dispatch, to any depth. Whatever does not
/// (a plain struct; unit, inline and external variants; an absent optional subcommand) goes to the
/// type's own `run`, under [`#[agentcli::command]`](macro@command).
///
/// ```
/// # use agentcli::{AgentCommand, Context, Result};
/// # use std::path::PathBuf;
/// #[derive(clap::Parser, AgentCommand)]
/// #[agent(mutating, project_root = [".git"], timeout = "30s")]
/// struct Link {
///     /// Stored in the link as typed.
///     #[unrooted]
///     target: PathBuf,
///     #[rooted(confined)]
///     name: PathBuf,
///     #[arg(short = 'C')]
///     #[agent(cwd)]
///     directory: Option<PathBuf>,
/// }
/// # #[agentcli::command]
/// # impl Link { fn run(&self, _: &Context) -> Result<()> { Ok(()) } }
/// ```
///
/// | On a type or variant | Meaning |
/// |---|---|
/// | `#[agent(safe)]`, `mutating`, `destructive` | The danger; `mutating` unless declared. The strictest on the invoked path wins. A destructive command needs `preview`, and runs only with `--confirm-destructive`. |
/// | `#[agent(project_root = [".git"])]` | Markers of the project root. Subcommands inherit them. |
/// | `#[agent(timeout = "30s")]` | The default for `--timeout`. Subcommands inherit it. |
/// | `#[agent(require_cwd)]` | Unless a person is there, a call must name its directory. Subcommands inherit it. |
/// | `#[agent(limit = 20)]` | How many [`Items`] a page has by default, in place of 100; 0 for all. Subcommands inherit it. |
/// | `#[agent(leaf)]` | Never dispatch: this type's `run` matches on the subcommand itself. |
/// | `#[agent(raw)]` | No envelope: `run` owns stdout and may return an `ExitCode`. On a type it covers that type's own `run`; on a variant, all beneath it. |
///
/// | On a field | Meaning |
/// |---|---|
/// | `#[rooted]`, `#[unrooted]` | As for [`derive(Rooted)`](macro@Rooted). Every path field needs one. |
/// | `#[agent(cwd)]` | This flag is another spelling of `--cwd`, and the field holds the base. |
/// | `#[agent(secret)]` | Its value is never shown, and `--NAME-from-file PATH` can supply it. |
pub use agentcli_derive::AgentCommand;

/// Roots the marked fields of a flattened group, a leaf's subcommand enum or a config struct.
///
/// ```
/// # use std::path::PathBuf;
/// #[derive(serde::Deserialize, agentcli::Rooted)]
/// struct Settings {
///     #[rooted(dir)]
///     sources: Vec<PathBuf>,
///     #[rooted(base = "project_root")]
///     cache: Option<PathBuf>,
/// }
/// ```
///
/// `#[rooted]` makes a field absolute before any hook sees it; `#[unrooted]` leaves it as typed.
/// Flattened and subcommand fields are descended into without a mark. The options combine:
///
/// | `#[rooted(..)]` | Meaning |
/// |---|---|
/// | `exists` | Something is there, if only a dangling link |
/// | `file`, `dir` | It exists, and is not or is a directory |
/// | `stdin`, `stdout` | `-` is kept as `-`; for `stdout`, the call then has no envelope |
/// | `confined` | It physically lies under its base. This catches mistakes; it is no sandbox |
/// | `base = "cwd"`, `"project_root"` | What to resolve against. The default is the base for an argument, and the file's directory in a config |
pub use agentcli_derive::Rooted;

/// Checks a command's `impl` at compile time, and connects its hooks.
///
/// ```
/// # use agentcli::{AgentCommand, Context, Result};
/// # use std::path::PathBuf;
/// #[derive(clap::Parser, AgentCommand)]
/// #[agent(destructive)]
/// struct Remove {
///     #[rooted(file)]
///     path: PathBuf,
/// }
///
/// #[agentcli::command(strict)]
/// impl Remove {
///     fn preview(&self, _cx: &Context) -> Result<[&PathBuf; 1]> {
///         Ok([&self.path])
///     }
///
///     fn run(&self, cx: &Context) -> Result<[&PathBuf; 1]> {
///         std::fs::remove_file(&self.path)?;
///         self.preview(cx)
///     }
/// }
/// ```
///
/// | Hook | When it runs |
/// |---|---|
/// | `validate(&self, &Context) -> Result<()>` | First, for each type on the invoked path, outermost first. An error is exit 2. |
/// | `before(&self, &Context) -> Result<()>` | After all validation, in the same order: set-up such as logging. |
/// | `run(&self, &Context) -> Result<T>` | Last, on the innermost type. `T: Serialize` becomes `data`. |
/// | `run(&self, &Context, &mut Items<T>) -> Result<()>` | The same, for a command that returns [a list](Items). |
/// | `preview(&self, &Context) -> Result<P>` | Instead of `run`, for an unconfirmed destructive call and for `--dry-run`, which it gives the command. |
/// | `render(&self, &T) -> String` | In text mode, on `run`'s result or on each item of a list, instead of the built-in layout. |
/// | `render(&self, &T, &Context) -> String` | The same, and also on a preview of `run`'s type. |
///
/// A hook may return `anyhow::Result` or `Result<_, Box<dyn Error>>` too, and may be `async` under
/// feature `tokio`. Hooks remain plain methods.
///
/// Changing directory, in the `impl` or in what it reaches in its own package, is a compile error.
/// Reading the launch directory is a warning. `strict` makes that an error and checks the reached
/// helpers for it too; `allow(..)` silences a named warning or helper.
pub use agentcli_derive::command;
