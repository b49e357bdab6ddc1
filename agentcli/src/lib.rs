#![doc = include_str!("../GUIDE.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]
// The lower layers have parts that only a feature calls. The build with all features finds the rest.
#![cfg_attr(not(all(feature = "mcp", feature = "check")), allow(dead_code, unused_imports))]

/// Defines an enum together with `ALL`, the list of its variants, so that the list cannot lack one.
macro_rules! with_list_of_variants {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($variant:ident,)+ }) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($variant,)+
        }

        impl $name {
            $visibility const ALL: [Self; [$($name::$variant),+].len()] = [$(Self::$variant),+];
        }
    };
}

mod app;
mod args;
mod call;
#[cfg(feature = "check")]
#[cfg_attr(docsrs, doc(cfg(feature = "check")))]
pub mod check;
mod child;
mod command;
mod config;
mod describe;
mod error;
mod hosts;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod paths;
mod run;
mod sys;
mod text;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use app::{Adoption, App, Binary, adopt};
pub use child::{Command, Transcript};
pub use command::{AgentCommand, Context, Items, Rooted, Rooter};
pub use error::{Error, Exit, Failure, Result};
pub use output::Response;
pub use paths::serialize::Verbatim;

/// Makes a clap type a command: roots its paths, and dispatches to its subcommands.
///
/// It follows the parsed arguments down, to any depth, and calls a `run` under
/// [`#[agentcli::command]`](macro@command):
///
/// | The arguments lead to | Whose `run` is called |
/// |---|---|
/// | A variant such as `Clean(Clean)`, also if boxed or flattened | That of the type inside |
/// | A struct's `#[command(subcommand)]` field | That of the field's type. If the field is `None`, the struct's own |
/// | A struct without subcommands | Its own |
/// | A unit variant, a variant with named fields, or an external subcommand | The enum's own |
/// | A variant with named fields, one of which is a `#[command(subcommand)]` | That of the field's type if it derives `AgentCommand`. Otherwise the enum's own |
/// | A type marked `#[agent(leaf)]`, or a subcommand that is `#[unrooted]` or inside a flattened group | That type's own |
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
/// | `#[agent(safe)]`, `mutating`, `destructive` | The danger; `mutating` unless declared. The strictest on the invoked path wins. A destructive command needs `preview`, and runs only with `--confirm-destructive`. With `--preview-token` too, it runs only if that preview still holds. |
/// | `#[agent(requires_person)]` | It is destructive, and runs only for a person at a terminal, who types its name. No flag confirms it, and it is no MCP tool. Subcommands inherit it. |
/// | `#[agent(project_root = [".git"])]` | Markers of the project root. Subcommands inherit them. |
/// | `#[agent(timeout = "30s")]` | The default for `--timeout`. Subcommands inherit it. |
/// | `#[agent(require_cwd)]` | Unless a person is there, a call must name its directory. Subcommands inherit it. |
/// | `#[agent(limit = 20)]` | How many [`Items`] a page has by default, in place of 100; 0 for all. Subcommands inherit it. |
/// | `#[agent(identity = ["path"])]` | The keys, at any depth, that tell the items of a list or of a preview apart, if others change from run to run. Subcommands inherit it. |
/// | `#[agent(errors = Type)]` | A type with [`derive(AgentError)`](macro@AgentError) whose codes `--schema` and the skill list. It may be repeated. Subcommands inherit it, and may add their own. |
/// | `#[agent(leaf)]` | Never dispatch: this type's `run` matches on the subcommand itself. |
/// | `#[agent(raw)]` | No envelope: `run` owns stdout and may return an `ExitCode`. On a type it covers that type's own `run`; on a variant, all beneath it. |
///
/// | On a field | Meaning |
/// |---|---|
/// | `#[rooted]`, `#[unrooted]` | As for [`derive(Rooted)`](macro@Rooted). Every path field needs one. |
/// | `#[agent(cwd)]` | This flag is another spelling of `--cwd`, and the field holds the base. |
/// | `#[agent(secret)]` | Its value is never shown, and `--NAME-from-file PATH` can supply it. |
pub use agentcli_derive::AgentCommand;

/// Gives an error type a code and an exit for each variant, or for the struct.
///
/// The type must be a [`std::error::Error`], through thiserror or by hand. That supplies
/// `error.message` and `error.cause`.
///
/// ```
/// use agentcli::{AgentCommand, AgentError, App, Context, Result};
///
/// #[derive(Debug, thiserror::Error, AgentError)]
/// enum KitError {
///     /// No task has that name.
///     #[error("no task named {name}")]
///     #[agent(exit = NotFound, suggestion = "Run `kit tasks`")]
///     NoSuchTask {
///         #[agent(context)]
///         name: String,
///     },
///     /// The task ran, and failed.
///     #[error("the task failed")]
///     #[agent(exit = 80, code = "RED")]
///     Failed,
/// }
///
/// #[derive(clap::Parser, AgentCommand)]
/// #[agent(errors = KitError)]
/// struct Kit {
///     task: String,
/// }
///
/// #[agentcli::command]
/// impl Kit {
///     fn run(&self, _: &Context) -> Result<()> {
///         Err(KitError::NoSuchTask { name: self.task.clone() })?
///     }
/// }
///
/// let response = App::new::<Kit>().call(["lint"]);
/// assert_eq!(response.exit_code(), 5);
/// assert_eq!(response.json()["error"]["code"], "NO_SUCH_TASK");
/// assert_eq!(response.json()["error"]["context"]["name"], "lint");
/// ```
///
/// | `#[agent(..)]` | Meaning |
/// |---|---|
/// | `exit = NotFound`, `exit = 80` | An [`Exit`] by its name, or your own from 79 to 125. The default is 1 |
/// | `code = "RED"` | `error.code`. The default is the variant's or struct's name in `UPPER_SNAKE_CASE` |
/// | `suggestion = ".."` | `error.suggestion`, as fixed text |
/// | `context`, `context = "key"` | On a field that is `Serialize`: it goes in `error.context` |
///
/// The error keeps its code and exit in any command, through `?`, anyhow's context and
/// `Box<dyn Error>`. Name its type in `#[agent(errors = ..)]`, and `--schema` and the skill list each
/// code with the first paragraph of its doc comment.
///
/// `?` gives exit 1, `GENERAL_ERROR`, for a generic type that `errors =` does not name. So it does for
/// an error that is wrapped by `#[error(transparent)]` in a type without this derive, since that
/// leaves it out of the chain of causes.
///
/// The derive also implements `From<KitError> for Error`. Use it to add what is known only at run
/// time: `Error::from(error).with_data(report)`.
pub use agentcli_derive::AgentError;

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
/// | `any_checkout` | It may lie in another checkout of the repository, as for a tool that manages worktrees |
/// | `base = "cwd"`, `"project_root"` | What to resolve against. The default is the base for an argument, and the file's directory in a config. It is an error if there is no project root to start from |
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
/// | `validate(&self, &Context) -> Result<()>` | First, for each type on the invoked path, outermost first. An error is exit 2, unless its own exit promises that nothing was changed. |
/// | `before(&self, &Context) -> Result<()>` | After all validation, in the same order: set-up such as logging. |
/// | `run(&self, &Context) -> Result<T>` | Last, on the innermost type. `T: Serialize` becomes `data`. |
/// | `run(&self, &Context, &mut Items<T>) -> Result<()>` | The same, for a command that returns [a list](Items). |
/// | `preview(&self, &Context) -> Result<P>` | Instead of `run`, for an unconfirmed destructive call and for `--dry-run`, which it gives the command. Also before `run`, to check a token or a person's yes. |
/// | `render(&self, &T) -> String` | In text mode, on `run`'s result or on each item of a list, instead of the built-in layout. |
/// | `render(&self, &T, &Context) -> String` | The same, and also on a preview of `run`'s type. |
///
/// A hook may return `anyhow::Result` or `Result<_, Box<dyn Error>>` too, and may be `async` under
/// feature `tokio`. Hooks remain plain methods.
///
/// # Checks
///
/// Changing directory is a compile error, in the `impl` and in what it reaches in its package and its
/// path dependencies. A plain read of the launch directory in the `impl` is a warning, since it ignores
/// `--cwd` under [`App::call`] and [`App::in_process`]. The options combine:
///
/// | `#[agentcli::command(..)]` | Meaning |
/// |---|---|
/// | `strict` | Reading the launch directory is an error, and the package's helpers that the `impl` reaches are checked for it too |
/// | `workspace` | `strict` covers the path dependencies as well, at any depth |
/// | `allow(..)` | Silences a named warning, or skips a helper, which may be a path dependency's |
///
/// A hook that would never run, or a result that would be lost, is a compile error too:
///
/// | Form | What would happen | An error when |
/// |---|---|---|
/// | `validate`, `before`, `preview` or `render` in a plain `impl` | It never runs | It has a hook's parameters, and is not a library's `pub` method |
/// | `run` returns an `ExitCode`, and is not raw | A failing code becomes `GENERAL_ERROR` | No route to it has a `raw` variant or a `#[rooted(stdout)]` field |
/// | A `preview`, beside your own `--dry-run` flag | The flag is yours, so `preview` never runs | The flag is a field of the command's struct, of a parent's, or of a group flattened into either |
/// | `run` returns data, and is raw | The data is dropped | The type is `raw`, or every route to it has a `raw` variant |
///
/// A route is a chain of subcommands from the type in an `App::new::<Tool>()` down to the command.
/// There is no error for a method that your own code may call, or where a macro, a generic parameter
/// or another crate hides the answer.
pub use agentcli_derive::command;
