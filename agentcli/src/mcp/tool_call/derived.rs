//! The call of a derived program's tool, on its way from the server to a worker.
//!
//! The server has checked the arguments, and made words of them. The worker builds only the
//! commands on their route.

use crate::args::{CommandLine, Options, Program, tree};
use crate::call::Call;
use crate::mcp::tool_call::allowed_paths::{Fence, Stdin};
use crate::mcp::tools::long_options::StandIn;
use crate::paths::PathFault;
use crate::run::Request;
use crate::text::Wording;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::ffi::OsString;
use std::path::Path;

pub(crate) type Admit = Box<dyn Fn(&Path) -> Result<(), PathFault>>;

#[derive(Serialize, Deserialize)]
pub(crate) struct ToolCall<S> {
    pub(crate) stand_in: S,
    pub(crate) words: Vec<String>,
    pub(crate) fence: Fence,
    pub(crate) stdin: Stdin,
}

/// A tool call, in its worker.
pub(crate) struct Received {
    program: Program,
    argv: Vec<OsString>,
    admit: Admit,
}

impl Received {
    pub(crate) fn new(served: &Program, tool_call: &RawValue) -> serde_json::Result<Self> {
        let ToolCall::<StandIn> { stand_in, words, fence, stdin } =
            serde_json::from_slice(tool_call.get().as_bytes())?;
        let author = served.clone();
        let program = served.standing_in(move || {
            let mut root = author.own_command();
            tree::build_route(&mut root, &stand_in.route());
            stand_in.command(&root)
        });
        let argv = words.into_iter().map(Into::into).collect();
        Ok(Self { program, argv, admit: Box::new(move |path| fence.admit(path, stdin)) })
    }

    pub(crate) fn request(&self, call: Call) -> Request<'_> {
        // It stands in for the author's own flag for the base, as `--cwd` does.
        let dirs = Vec::from_iter(call.base().map(Path::to_owned));
        let options = Options { dirs, ..Options::default() };
        let read = || CommandLine::with_options(&self.program, &self.argv, Wording::Mcp, options);
        Request::received(read, call, Some(&*self.admit))
    }
}
