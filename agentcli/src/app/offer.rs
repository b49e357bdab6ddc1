//! The options of an [`App`] that offer it to agents: the manifest, the skill and the MCP server.

use super::derived::App;
use crate::describe::{manifest, skill};

impl App {
    /// Adds the command `manifest`, which describes every command in one answer: its arguments, its
    /// danger and its exit codes. The flag `--schema` then describes one command. A command or flag
    /// of your own with either name wins.
    pub fn enable_manifest(&mut self) -> &mut Self {
        self.program.builtins.push(&manifest::BUILTIN);
        self.program.describer = Some(manifest::describe);
        self
    }

    /// Adds the command `skill`, which prints a `SKILL.md`: a page that tells an agent when and how
    /// to use the program. `skill install` puts it where agents look, and `skill check` fails if
    /// such a copy is stale. `skill permissions` prints rules for the agent's host, which allow the
    /// safe commands and ask about the destructive ones. A command of your own with that name wins.
    ///
    /// The page points to `--schema`, so this adds that flag too.
    pub fn enable_skill(&mut self) -> &mut Self {
        self.program.builtins.push(&skill::BUILTIN);
        self.program.describer = Some(manifest::describe);
        self
    }

    /// Adds Markdown of your own to the [skill](Self::enable_skill), for what the commands' help
    /// does not say: the usual order of work, or an example. Each call adds a paragraph.
    pub fn skill_notes(&mut self, text: impl AsRef<str>) -> &mut Self {
        skill::add_notes(&mut self.program.skill_notes, text.as_ref());
        self
    }

    /// Adds the command `mcp`, a server on stdio that offers each command as a tool.
    /// A command of your own with that name wins.
    ///
    /// Calls run at the same time. Each has a worker of its own, which is born in the directory that
    /// its `cwd` argument names.
    #[cfg(feature = "mcp")]
    #[cfg_attr(docsrs, doc(cfg(feature = "mcp")))]
    pub fn enable_mcp(&mut self) -> &mut Self {
        self.program.builtins.push(&crate::mcp::BUILTIN);
        self
    }
}
