//! The options of an [`App`] that offer it to agents: the manifest, the skill and the MCP server.

use super::derived::App;
use crate::describe::{manifest, skill};

impl App {
    /// Adds the command `manifest`, which describes every command in one answer: its arguments, its
    /// danger and its exit codes. The flag `--schema` then describes one command. A command or flag
    /// of your own with either name wins.
    ///
    /// The built-in commands do not need the required arguments of your top-level command. In a
    /// program without subcommands they are recognised only as the first word. There, write
    /// `tool -- manifest` to pass that word as a value.
    ///
    /// # The manifest
    ///
    /// Its `data` follows `ManifestResponse` 3.x of the
    /// [CLI Agent Spec](https://github.com/cli-agent-spec/cli-agent-spec).
    ///
    /// | Key | Holds |
    /// |---|---|
    /// | `schema_version` | The version of that format |
    /// | `framework_version` | Your program's version, or agentcli's if it has none |
    /// | `etag` | A hash to pass back as `--etag`. If nothing has changed, `data` is null and `meta.not_modified` is true |
    /// | `flags`, `exit_codes` | Those that all commands share |
    /// | `commands` | Each command and group, under a key such as `remote.add`. The top-level command has the program's name, if it runs by itself or has arguments |
    ///
    /// A command has `description`, `danger_level`, `flags`, `positionals`, `exit_codes` and an empty
    /// `required_scopes`. It may also have `aliases`, `subcommands` and `builtin`. A group's
    /// `danger_level` is that of its most dangerous command. What is hidden is left out. An adopted
    /// tool's exit codes are those of its envelope, and not its own.
    ///
    /// | A command that has | Shows |
    /// |---|---|
    /// | A path flag | `pattern_type: "filepath"`. A positional says so in its description |
    /// | Trailing arguments | `option_placement: "strict"`, since options must come first |
    /// | A list as its result | The flags `limit`, `fields` and `stream`, and the format `jsonl`. A `safe` command also has `cursor` |
    /// | A secret `--token` | The flag `token-from-file` in its place, and its variable in `secret_env_vars` |
    /// | `#[agent(require_cwd)]` | `required: true` on the flag `cwd` |
    /// | `#[agent(requires_person)]` | `requires_person: true`, `interactive: true` and `mcp: false` |
    /// | Declared errors | Each exit's `error_codes`. They lack a code that is given to `Error::new`, or that a hook moves to another exit |
    /// | A result that implements `JsonSchema`, under feature `schemars` | `output_schema`, which describes `data` |
    ///
    /// # `--schema`
    ///
    /// It answers with the command's entry, the shared flags and exit codes, and the declared
    /// `errors`. For a group it lists the `subcommands`. The answer is JSON even on a terminal. No hook
    /// or value parser runs, and no argument is required. A hidden or external command is exit 5,
    /// `NO_SCHEMA`.
    ///
    /// After `--`, or after the first trailing argument, `--schema` is an ordinary value.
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
    ///
    /// # The page
    ///
    /// It has each command's usage, arguments, danger and declared errors. The format asks for fewer
    /// than 500 lines, so a large program gets one line for each command. Beyond about 450 commands it
    /// gets only their names.
    ///
    /// Your help stays text. Uploads refuse angle brackets in the description, so there they become `‹`
    /// and `›`. Claude Code runs what follows an exclamation mark beside a backtick, so a space is put
    /// between those, except in your notes. `$1` and `$ARGUMENTS` are left, though Claude Code replaces
    /// them when a skill is given arguments.
    ///
    /// With `--json`, the page is in `data.text`.
    ///
    /// # Installing
    ///
    /// `skill install` writes `.agents/skills/NAME/SKILL.md` and `.claude/skills/NAME/SKILL.md`, where
    /// `NAME` is the program's name in lowercase. They go in the project root if the top-level command
    /// has one, and otherwise in the base. `--to DIR` writes `DIR/NAME/SKILL.md` instead, and may be
    /// repeated. If any copy differs, nothing is written without `--force`.
    ///
    /// `data.files` gives each copy's `path` and `state`: `created`, `replaced`, `current`, `stale` or
    /// `missing`. A byte order mark or CRLF line endings do not make a copy stale. A new version of
    /// your program does, and so does a new name for its file.
    ///
    /// `skill check` fails if a copy is stale, or if there is none. With `--to`, each place needs one.
    ///
    /// # Permission rules
    ///
    /// Without a host, `skill permissions` prints the rules for all of them. With `--json`, each of
    /// `data.files` has `host`, `file` and `text`.
    ///
    /// - A `safe` command is allowed, in any directory. For Codex it is not, since Codex would then run
    ///   it outside the sandbox. Inside the sandbox Codex does not ask, unless an option comes before
    ///   the command's name.
    /// - Every call of a destructive command is asked about, even `--dry-run`. That covers its aliases
    ///   and abbreviations, options before its name, and hidden commands. It holds even where the
    ///   person has allowed all shell commands.
    /// - Any other command is left to the host's own settings. So is a `safe` one that is hidden, or
    ///   that has a `#[rooted(stdout)]` field, a subcommand that is not safe, an option that an adopted
    ///   tool hides, or a name that needs quotes.
    ///
    /// A rule that a person writes by hand, such as `tool fix *`, misses a line with a parent's option
    /// before `fix`. The printed rules cover such lines.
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
    ///
    /// The server speaks the 2026-07-28 revision of MCP, and the earlier ones. It refuses JSON-RPC
    /// batches. It ignores the client's *roots*, since those are per connection, while each call may
    /// work in another worktree.
    ///
    /// # Tools
    ///
    /// A tool's description is its command's doc comment, cut to 2,000 bytes. Hidden, external and
    /// built-in commands are not offered, and nor are those that require a person. A name gets a hash
    /// at its end if it is over 64 characters, has a character that clients refuse, or is another
    /// tool's too.
    ///
    /// | The command is | `readOnlyHint` | `destructiveHint` |
    /// |---|---|---|
    /// | `safe` | true | false |
    /// | `safe`, with a `#[rooted(stdout)]` field | false, except under `--read-only` | Left out, with the same exception |
    /// | `mutating` | false | Left out, since false would promise that it only adds things |
    /// | `destructive` | false | true |
    ///
    /// The tools are described once, in the server's own directory. So a default that your program
    /// computes from files is listed as it is there. A call that leaves it out gets that of its own
    /// directory.
    ///
    /// # Arguments
    ///
    /// They are the fields of the command and of its parents. If two have the same name, the outer one
    /// gets its command's name as a prefix, as in `remote_name`. Your field also gets that prefix if it
    /// is called `cwd`, or has the name of an argument that previews or confirms a destructive command.
    /// If it has any other name of agentcli's, the argument is yours.
    ///
    /// | Field | In JSON |
    /// |---|---|
    /// | Text, a path, or a type with its own parser | A string. It is always one value, so `"--cwd=x"` is no flag, and `"a,b"` is not split |
    /// | An integer or a float | A number. The schema gives the type's bounds, but not a `range` that you gave clap |
    /// | `ValueEnum` | One of its names |
    /// | `bool` | The field's value. If `--no-colour` clears the field `colour`, send `"colour": false` |
    /// | A count, such as `-vvv` | An integer |
    /// | A `Vec` | An array. If the field has a default, `[]` is refused, since clap would use the default |
    /// | An option such as `--color[=WHEN]` | The value. For a bare `--color`, send `"color_alone": true` or `"color": true` |
    ///
    /// An argument that is absent or `null` gets its `env` variable or its default. clap's parsers,
    /// conflicts and groups apply as on the command line. A default that is spelt out is dropped if the
    /// call works only without it. `"true"` and `"3"` work too, since models sometimes quote a value.
    ///
    /// Gemini CLI refuses a string for an integer. So for that host a `u64`, an `i64` or a longer type
    /// is listed as a string. That host also refuses `null`, and a call without `cwd`, by itself.
    ///
    /// JSON cannot name a file whose name is not UTF-8.
    ///
    /// A command that takes no `--cwd` on the command line needs no `cwd`. Under `--require-cwd`, that
    /// holds only if it is `safe`.
    ///
    /// # Result schemas
    ///
    /// With feature `schemars`, a tool whose result implements `JsonSchema` declares an `outputSchema`,
    /// and its description names the result's keys. The schema gives types, keys and enum values.
    /// Patterns, ranges and the members of tuples are only in the manifest.
    ///
    /// Clients discard a result that does not fit its schema. So the schema applies to `data` only when
    /// `ok` is true, there are no warnings, and `meta` has none of `truncated`, `dry_run`,
    /// `validate_only` and `narrowed`.
    ///
    /// A type's schema can be wrong, as with `serialize_with`. The result then has the warning
    /// `RESULT_OFF_SCHEMA`, which makes the client accept it. A result that is nested more than 128
    /// levels deep gets that warning too, and its `data` is only in the text.
    #[cfg(feature = "mcp")]
    #[cfg_attr(docsrs, doc(cfg(feature = "mcp")))]
    pub fn enable_mcp(&mut self) -> &mut Self {
        self.program.builtins.push(&crate::mcp::BUILTIN);
        self
    }
}
