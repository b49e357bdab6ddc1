//! How to call the program, and how to read its answer. It mentions only what the program has.

use crate::args::AgentFlag;
use crate::call::Danger;
use crate::describe::catalog::Entry;
use crate::describe::skill::call_syntax::Spelling;
use crate::describe::skill::{one_line, sentence};
use std::fmt::Write as _;

/// Less than any agent's shell shows of a command that succeeds.
const CAP: usize = 20_000;

pub(crate) fn write(spelling: &Spelling, entries: &[Entry<'_>]) -> String {
    let mut text = format!("# {}\n\n", one_line(&spelling.title));
    let top = spelling.top(entries).command();
    let about = top.get_long_about().or(top.get_about()).map(ToString::to_string);
    if let Some(about) = about.map(|about| sentence(&about)).filter(|about| !about.is_empty()) {
        text.extend([&about, "\n\n"]);
    }
    let commands: Vec<_> = entries.iter().filter(|entry| entry.runs()).collect();
    let guide = Guide { spelling, commands };
    let _ = write!(text, "## How to call it\n\n```sh\n{}\n```\n\n", guide.pattern());
    push_list(&mut text, guide.calling());
    text.push_str("## How to read the answer\n\n");
    text.push_str(&guide.envelope());
    push_list(&mut text, guide.reading());
    text
}

fn push_list(text: &mut String, points: Vec<Option<String>>) {
    for point in points.into_iter().flatten() {
        let _ = writeln!(text, "- {point}");
    }
    text.push('\n');
}

struct Guide<'a> {
    spelling: &'a Spelling,
    commands: Vec<&'a Entry<'a>>,
}

impl Guide<'_> {
    fn flag(&self, flag: AgentFlag) -> Option<String> {
        self.spelling.flag(flag)
    }

    fn has(&self, test: impl Fn(&Entry<'_>) -> bool) -> bool {
        self.commands.iter().any(|entry| test(entry))
    }

    /// A command line, with the framework's `flags` where a host's permission rules expect them.
    fn line(&self, flags: &str, rest: &str) -> String {
        let command = if self.has_subcommands() { "COMMAND" } else { "" };
        self.spelling.line([command, flags, rest])
    }

    fn has_subcommands(&self) -> bool {
        self.has(|entry| !self.spelling.route(entry).is_empty())
    }

    fn place_of_flags(&self) -> Option<String> {
        if !self.has_subcommands() {
            let first = "The flags in this section go first, before any other word.";
            return self.spelling.is_adopted.then(|| first.into());
        }
        let has_exception = self.has(|entry| self.spelling.flags_first(entry).is_some());
        let exception =
            if has_exception { ", unless the command's entry says otherwise" } else { "" };
        Some(format!(
            "Write the command first, and the flags in this section directly after it{exception}."
        ))
    }

    fn pattern(&self) -> String {
        let cwd = self.flag(AgentFlag::Cwd).map(|cwd| cwd + " /absolute/path/to/project");
        let flags: Vec<_> = cwd.into_iter().chain(self.flag(AgentFlag::Json)).collect();
        self.line(&flags.join(" "), "[ARGUMENTS]")
    }

    fn calling(&self) -> Vec<Option<String>> {
        let has_danger = |danger| self.has(|entry| entry.facts.danger() == danger);
        vec![
            self.flag(AgentFlag::Cwd).map(|cwd| {
                let has_exception = self.has(|entry| self.spelling.lacked_by(entry, AgentFlag::Cwd).is_some());
                let exception = if has_exception { ", unless the command's entry says to leave it out" } else { "" };
                format!(
                    "Always pass `{cwd}`, with the absolute path of the directory to work in{exception}. \
                     Otherwise the program works wherever your shell happens to be. A relative \
                     path in an argument starts from that directory, not from your shell's."
                )
            }),
            self.flag(AgentFlag::Cwd).map(|_| {
                "Your shell expands a pattern such as `*.txt` in its own directory, and so misses \
                 files. Write `/absolute/path/to/project/*.txt`."
                    .into()
            }),
            self.place_of_flags(),
            self.flag(AgentFlag::Schema).map(|schema| {
                format!(
                    "`{}` runs nothing, and describes the command in JSON.",
                    self.line(&schema, "")
                )
            }),
            self.flag(AgentFlag::Timeout).map(|timeout| {
                format!("`{timeout} 60s` stops the call, and what it started, after that long.")
            }),
            self.flag(AgentFlag::Heartbeat).map(|heartbeat| {
                format!("`{heartbeat} 30` writes to stderr that often, if your shell ends a silent call.")
            }),
            self.flag(AgentFlag::MaxOutput).map(|cap| {
                let lists = if self.has(|entry| entry.facts.is_list()) { " A list gets a shorter page instead." } else { "" };
                format!(
                    "`{cap} {CAP}` keeps an answer within that many bytes. If it had to be cut, \
                     `meta.truncated` is true, and the file at `meta.full_output` has all of it.{lists}"
                )
            }),
            has_danger(Danger::Safe).then(|| "A **safe** command changes nothing.".into()),
            has_danger(Danger::Mutating).then(|| {
                "A **mutating** command may change things, so check the state before you repeat one."
                    .into()
            }),
            self.has(|entry| entry.facts.can_be_destructive() && !entry.facts.requires_person)
                .then(|| self.destructive().into()),
            self.has(|entry| entry.facts.requires_person).then(|| {
                "A command that is **for a person** is destructive, and no agent can run it. \
                 `--dry-run` shows what it would do. Without that flag it is refused, and \
                 `error.suggestion` has the line that the user can run in their own terminal."
                    .into()
            }),
        ]
    }

    fn destructive(&self) -> &'static str {
        if self.spelling.is_adopted {
            return "A **destructive** command makes changes that cannot be undone, and needs \
                `--confirm-destructive`. Add that only when the task clearly asks for those changes.";
        }
        "A **destructive** command makes changes that cannot be undone. Run it with `--dry-run` \
         first, and read in `data` what it would do. If that is what the task asks for, run it again \
         with `--confirm-destructive --preview-token TOKEN` in place of `--dry-run`. TOKEN is that \
         answer's `meta.preview_token`. The error `PREVIEW_CHANGED` says that nothing ran, and has \
         a new preview and token: read that preview before you confirm it."
    }

    fn envelope(&self) -> String {
        let data = if self.spelling.is_adopted {
            r#"{"exit_code":0,"stdout":"...","stderr":""}"#
        } else {
            "{...}"
        };
        format!(
            "The answer is one line of JSON on stdout, whether the call succeeds or fails.\n\n\
             ```json\n\
             {{\"ok\":true,\"data\":{data},\"error\":null,\"warnings\":[],\"meta\":{{\"cwd\":\"/absolute/path/to/project\",\"exit_code\":0}}}}\n\
             ```\n\n"
        )
    }

    fn lists(&self) -> String {
        let mut text =
            "A command that **returns a list** answers with one page of it, as the array \
            `data`. `meta.pagination.has_more` says whether there is more."
                .to_owned();
        for (flag, usage) in [
            (
                AgentFlag::Cursor,
                "TOKEN` on the same call gives the next page, with `meta.pagination.next_cursor` as the token. \
                 The command runs again for each page. So if you have changed what it lists, or get the error \
                 `LIST_CHANGED`, start again without a cursor.",
            ),
            (AgentFlag::Limit, "N` sets the size of a page, and 0 asks for everything."),
            (AgentFlag::Fields, "a,b` keeps only those keys of each item."),
        ] {
            text.extend(self.flag(flag).map(|flag| format!(" `{flag} {usage}")));
        }
        text.push_str(" `meta.pagination.total` is the length of the whole list, or null if that is not known.");
        if self.has(|entry| entry.facts.is_list() && entry.facts.danger() != Danger::Safe) {
            text.push_str(
                " Only a safe command has a cursor. Do not repeat another to get more: the rest \
                 is in the file at `meta.full_output`.",
            );
        }
        text
    }

    fn reading(&self) -> Vec<Option<String>> {
        let is_adopted = self.spelling.is_adopted;
        let raw = if self.spelling.captures_raw {
            "A command that **prints for itself** has its output in `data.stdout` and \
             `data.stderr`, and its own exit code in `data.exit_code`."
        } else {
            "A command that **prints for itself** gives no JSON. Read its output and exit code."
        };
        let (data, exits) = if is_adopted {
            (
                "`data` has what the program printed, and its own exit code, also when it failed.",
                "Exit 1 says that the program's own exit was not 0. That may be a failure, or only how \
                 it reports findings, so read both `data.stdout` and `data.stderr`. Exit 2 is a bad \
                 call, which changed nothing. Exit 10 is a timeout.",
            )
        } else {
            (
                "`data` is the result, and its paths are absolute. `ok` says that the command \
                 ran to its end; what it found is in `data`.",
                "Exit 2 is a bad call, and 4 to 9 say that something is missing or in the way; \
                 neither changed anything. After exit 1, 3 or 10 (a timeout), work may be half done.",
            )
        };
        vec![
            Some(data.into()),
            Some("Check that `meta.cwd` is the directory you meant, and read any `warnings`.".into()),
            Some(
                "If `ok` is false, `error.code` and `error.message` say why, and `error.suggestion` \
                 says what to do. Repeat a call unchanged only if `error.retryable` is true."
                    .into(),
            ),
            self.has(|entry| entry.facts.is_list()).then(|| self.lists()),
            Some(exits.into()),
            self.has(|entry| !entry.marks.normal_exits.is_empty()).then(|| {
                "After an exit that is **no failure**, `ok` is true. So check for `data.meaning`, \
                 which says what the program found."
                    .into()
            }),
            self.has(|entry| entry.marks.json_flags.is_some()).then(|| {
                "Where a command gives `data.json`, pass no option for its format. Output that is \
                 not JSON, or had to be cut, is in `data.stdout` instead."
                    .into()
            }),
            (!is_adopted && self.has(|entry| entry.facts.is_raw())).then(|| raw.into()),
        ]
    }
}
