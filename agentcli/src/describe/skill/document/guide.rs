//! The skill's guide: how to call the program, and how to read its answer.
//!
//! The guide mentions only the flags and the kinds of command that this program has.

use super::prose::{full_description, one_line};
use crate::args::{AgentFlag, Program, Workers};
use crate::call::Danger;
use crate::describe::catalog::CatalogEntry;
use crate::describe::skill::call_syntax::CallSyntax;
use crate::error::Code;
use std::fmt::Write as _;

/// The `--max-output` that the guide suggests. Every host's shell shows more than this of a
/// command that succeeds.
const SUGGESTED_CAP: usize = 20_000;

pub(super) fn render(
    program: &Program,
    syntax: &CallSyntax,
    entries: &[CatalogEntry<'_>],
) -> String {
    let mut guide = Guide {
        syntax,
        commands: entries.iter().filter(|entry| entry.is_runnable()).collect(),
        captures_raw_output: program.workers != Workers::Never,
        text: String::new(),
    };
    guide.write_title(syntax.start_entry(entries));
    guide.write_how_to_call();
    guide.write_how_to_read();
    guide.text
}

struct Guide<'a> {
    syntax: &'a CallSyntax,
    /// The entries that run, without the groups.
    commands: Vec<&'a CatalogEntry<'a>>,
    /// A worker can put the output of a raw command in an envelope.
    captures_raw_output: bool,
    /// The Markdown that has been written so far.
    text: String,
}

impl Guide<'_> {
    fn write_title(&mut self, start_entry: &CatalogEntry<'_>) {
        self.paragraph(&format!("# {}", one_line(&self.syntax.program_name)));
        let about = full_description(start_entry.command());
        if !about.is_empty() {
            self.paragraph(&about);
        }
    }

    fn write_how_to_call(&mut self) {
        self.paragraph("## How to call it");
        self.write_example_call();
        self.write_cwd_advice();
        self.write_flag_placement();
        self.write_optional_flags();
        self.write_danger_levels();
        self.text.push('\n');
    }

    fn write_example_call(&mut self) {
        let mut flags = Vec::new();
        if let Some(cwd) = self.syntax.flag(AgentFlag::Cwd) {
            flags.push(cwd + " /absolute/path/to/project");
        }
        if let Some(json) = self.syntax.flag(AgentFlag::Json) {
            flags.push(json);
        }
        let line = self.example_line(&flags.join(" "), "[ARGUMENTS]");
        self.paragraph(&format!("```sh\n{line}\n```"));
    }

    fn write_cwd_advice(&mut self) {
        let Some(cwd) = self.syntax.flag(AgentFlag::Cwd) else { return };
        let has_exception = self
            .any_command(|entry| self.syntax.flag_to_leave_out(entry, AgentFlag::Cwd).is_some());
        let exception =
            if has_exception { ", unless the command's entry says to leave it out" } else { "" };
        self.bullet(&format!(
            "Always pass `{cwd}`, with the absolute path of the directory to work in{exception}. \
             Otherwise the program works wherever your shell happens to be. A relative \
             path in an argument starts from that directory, not from your shell's."
        ));
        self.bullet(
            "Your shell expands a pattern such as `*.txt` in its own directory, and so misses \
             files. Write `/absolute/path/to/project/*.txt`.",
        );
    }

    fn write_flag_placement(&mut self) {
        if self.has_subcommands() {
            let has_exception =
                self.any_command(|entry| self.syntax.flags_to_put_first(entry).is_some());
            let exception =
                if has_exception { ", unless the command's entry says otherwise" } else { "" };
            self.bullet(&format!(
                "Write the command first, and the flags in this section directly after \
                 it{exception}."
            ));
        } else if self.syntax.is_adopted {
            self.bullet("The flags in this section go first, before any other word.");
        }
    }

    fn write_optional_flags(&mut self) {
        if let Some(schema) = self.syntax.flag(AgentFlag::Schema) {
            let line = self.example_line(&schema, "");
            self.bullet(&format!("`{line}` runs nothing, and describes the command in JSON."));
        }
        if let Some(timeout) = self.syntax.flag(AgentFlag::Timeout) {
            self.bullet(&format!(
                "`{timeout} 60s` stops the call, and what it started, after that long."
            ));
        }
        if let Some(heartbeat) = self.syntax.flag(AgentFlag::Heartbeat) {
            self.bullet(&format!(
                "`{heartbeat} 30` writes to stderr that often, if your shell ends a silent call."
            ));
        }
        if let Some(max_output) = self.syntax.flag(AgentFlag::MaxOutput) {
            let lists = if self.has_lists() { " A list gets a shorter page instead." } else { "" };
            self.bullet(&format!(
                "`{max_output} {SUGGESTED_CAP}` keeps an answer within that many bytes. If it had \
                 to be cut, `meta.truncated` is true, and the file at `meta.full_output` has all \
                 of it.{lists}"
            ));
        }
    }

    fn write_danger_levels(&mut self) {
        if self.any_command(|entry| entry.facts.danger() == Danger::Safe) {
            self.bullet("A **safe** command changes nothing.");
        }
        if self.any_command(|entry| entry.facts.danger() == Danger::Mutating) {
            self.bullet(
                "A **mutating** command may change things, so check the state before you repeat \
                 one.",
            );
        }
        if self
            .any_command(|entry| entry.facts.can_be_destructive() && !entry.facts.requires_person)
        {
            self.write_how_to_confirm();
        }
        if self.any_command(|entry| entry.facts.requires_person) {
            self.bullet(
                "A command that is **for a person** is destructive, and no agent can run it. \
                 `--dry-run` shows what it would do. Without that flag it is refused, and \
                 `error.suggestion` has the line that the user can run in their own terminal.",
            );
        }
    }

    fn write_how_to_confirm(&mut self) {
        // An adopted program has no previews.
        if self.syntax.is_adopted {
            self.bullet(
                "A **destructive** command makes changes that cannot be undone, and needs \
                 `--confirm-destructive`. Add that only when the task clearly asks for those \
                 changes.",
            );
            return;
        }
        self.bullet(&format!(
            "A **destructive** command makes changes that cannot be undone. Run it with \
             `--dry-run` first, and read in `data` what it would do. If that is what the task asks \
             for, run it again with `--confirm-destructive --preview-token TOKEN` in place of \
             `--dry-run`. TOKEN is that answer's `meta.preview_token`. The error `{}` says that \
             nothing ran, and has a new preview and token: read that preview before you confirm \
             it.",
            Code::PreviewChanged
        ));
    }

    fn write_how_to_read(&mut self) {
        self.paragraph("## How to read the answer");
        self.write_example_envelope();
        self.write_envelope_keys();
        if self.has_lists() {
            self.write_paging();
        }
        self.write_exits();
        self.write_printed_output();
        self.text.push('\n');
    }

    fn write_example_envelope(&mut self) {
        let data = if self.syntax.is_adopted {
            r#"{"exit_code":0,"stdout":"...","stderr":""}"#
        } else {
            "{...}"
        };
        let meta = r#"{"cwd":"/absolute/path/to/project","exit_code":0}"#;
        let envelope =
            format!(r#"{{"ok":true,"data":{data},"error":null,"warnings":[],"meta":{meta}}}"#);
        self.paragraph(
            "The answer is one line of JSON on stdout, whether the call succeeds or fails.",
        );
        self.paragraph(&format!("```json\n{envelope}\n```"));
    }

    fn write_envelope_keys(&mut self) {
        if self.syntax.is_adopted {
            self.bullet(
                "`data` has what the program printed, and its own exit code, also when it failed.",
            );
        } else {
            self.bullet(
                "`data` is the result, and its paths are absolute. `ok` says that the command \
                 ran to its end; what it found is in `data`.",
            );
        }
        self.bullet("Check that `meta.cwd` is the directory you meant, and read any `warnings`.");
        self.bullet(
            "If `ok` is false, `error.code` and `error.message` say why, and `error.suggestion` \
             says what to do. Repeat a call unchanged only if `error.retryable` is true.",
        );
    }

    fn write_paging(&mut self) {
        let mut advice = String::from(
            "A command that **returns a list** answers with one page of it, as the array \
             `data`. `meta.pagination.has_more` says whether there is more.",
        );
        if let Some(cursor) = self.syntax.flag(AgentFlag::Cursor) {
            let _ = write!(
                advice,
                " `{cursor} TOKEN` on the same call gives the next page, with \
                 `meta.pagination.next_cursor` as the token. The command runs again for each page. \
                 So if you have changed what it lists, or get the error `{}`, start again without \
                 a cursor.",
                Code::ListChanged
            );
        }
        if let Some(limit) = self.syntax.flag(AgentFlag::Limit) {
            let _ =
                write!(advice, " `{limit} N` sets the size of a page, and 0 asks for everything.");
        }
        if let Some(fields) = self.syntax.flag(AgentFlag::Fields) {
            let _ = write!(advice, " `{fields} a,b` keeps only those keys of each item.");
        }
        advice.push_str(
            " `meta.pagination.total` is the length of the whole list, or null if that is not \
             known.",
        );
        if self.any_command(|entry| entry.facts.is_list() && entry.facts.danger() != Danger::Safe) {
            advice.push_str(
                " Only a safe command has a cursor. Do not repeat another to get more: the rest \
                 is in the file at `meta.full_output`.",
            );
        }
        self.bullet(&advice);
    }

    fn write_exits(&mut self) {
        if self.syntax.is_adopted {
            self.bullet(
                "Exit 1 says that the program's own exit was not 0. That may be a failure, or only \
                 how it reports findings, so read both `data.stdout` and `data.stderr`. Exit 2 is \
                 a bad call, which changed nothing. Exit 10 is a timeout.",
            );
        } else {
            self.bullet(
                "Exit 2 is a bad call, and 4 to 9 say that something is missing or in the way; \
                 neither changed anything. After exit 1, 3 or 10 (a timeout), work may be half \
                 done.",
            );
        }
        if self.any_command(|entry| !entry.declarations.normal_exits.is_empty()) {
            self.bullet(
                "After an exit that is **no failure**, `ok` is true. So check for `data.meaning`, \
                 which says what the program found.",
            );
        }
    }

    /// Says where to find the output of a command that prints instead of returning a result.
    fn write_printed_output(&mut self) {
        if self.any_command(|entry| entry.declarations.json_flags.is_some()) {
            self.bullet(
                "Where a command gives `data.json`, pass no option for its format. Output that is \
                 not JSON, or had to be cut, is in `data.stdout` instead.",
            );
        }

        // For an adopted program, the advice on `data` has covered this.
        if self.syntax.is_adopted || !self.any_command(|entry| entry.facts.is_raw()) {
            return;
        }
        if self.captures_raw_output {
            self.bullet(
                "A command that **prints for itself** has its output in `data.stdout` and \
                 `data.stderr`, and its own exit code in `data.exit_code`.",
            );
        } else {
            self.bullet(
                "A command that **prints for itself** gives no JSON. Read its output and exit \
                 code.",
            );
        }
    }

    fn paragraph(&mut self, text: &str) {
        let _ = write!(self.text, "{text}\n\n");
    }

    fn bullet(&mut self, text: &str) {
        let _ = writeln!(self.text, "- {text}");
    }

    /// A command line with the framework's `flags` where the permission rules expect them.
    fn example_line(&self, flags: &str, arguments: &str) -> String {
        let command = if self.has_subcommands() { "COMMAND" } else { "" };
        self.syntax.line(&[command, flags, arguments])
    }

    fn has_subcommands(&self) -> bool {
        self.any_command(|entry| !self.syntax.typed_route(entry).is_empty())
    }

    fn has_lists(&self) -> bool {
        self.any_command(|entry| entry.facts.is_list())
    }

    fn any_command(&self, predicate: impl Fn(&CatalogEntry<'_>) -> bool) -> bool {
        self.commands.iter().any(|entry| predicate(entry))
    }
}
