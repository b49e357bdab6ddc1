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

#[doc = include_str!("../rustdoc/derive_agent_command.md")]
pub use agentcli_derive::AgentCommand;

#[doc = include_str!("../rustdoc/derive_agent_error.md")]
pub use agentcli_derive::AgentError;

#[doc = include_str!("../rustdoc/derive_rooted.md")]
pub use agentcli_derive::Rooted;

#[doc = include_str!("../rustdoc/command.md")]
pub use agentcli_derive::command;
