//! The stages of a call.

use super::{Outcome, confirm, list, locate};
use crate::args::{AgentFlag, CommandLine, Options, Parsed, Program};
use crate::call::list::Listing;
use crate::call::{Asker, Call, Danger, Format, Settings};
use crate::command::rooted::{Admit, Origin, Problem};
use crate::command::{Cli, Context, Reply, Rooter, Step};
use crate::error::{Error, panics};
use crate::{output, sys};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// A call whose settings are known, and in which no hook has run yet.
pub(crate) struct Request<'a> {
    pub(crate) call: Arc<Call>,
    job: Result<Job<'a>, Error>,
}

struct Job<'a> {
    line: CommandLine<'a>,
    options: Options,
    admit: Option<Admit<'a>>,
    /// Why there is no base, which does not matter to `--help` unless the caller named one.
    no_base: Option<Error>,
    /// An argument names stdin or a pipe, which a second run would find empty.
    reads_stream: bool,
}

impl<'a> Request<'a> {
    /// `argv` starts with the program's name. `settings` holds what the caller knows, and what it
    /// wants unless a flag says otherwise.
    pub(crate) fn read(
        program: &'a Program,
        argv: &'a [OsString],
        mut settings: Settings,
        admit: Option<Admit<'a>>,
    ) -> Self {
        let started = Instant::now();
        // clap panics on a faulty definition.
        let job =
            panics::catch(|| Job::new(CommandLine::read(program, argv), &mut settings, admit));
        Self::new(settings, started, job)
    }

    /// For a line that has been read already.
    pub(crate) fn of_line(line: CommandLine<'a>, mut settings: Settings) -> Self {
        let (started, job) = (Instant::now(), Job::new(line, &mut settings, None));
        Self::new(settings, started, job)
    }

    fn new(settings: Settings, started: Instant, mut job: Result<Job<'a>, Error>) -> Self {
        job = job.map_err(|refusal| worded_for(settings.asker, refusal));
        let call = Arc::new(Call::new(settings, started));
        if let Ok(job) = &mut job {
            call.notes().warnings.append(&mut job.options.warnings);
        }
        Self { call, job }
    }

    /// The command line, unless the call has been refused already.
    pub(crate) fn line(&self) -> Result<&CommandLine<'a>, Error> {
        self.job.as_ref().map(|job| &job.line).map_err(Error::clone)
    }

    /// `go_raw` gives the command the real stdout.
    pub(crate) fn run(&mut self, go_raw: &dyn Fn()) -> Outcome {
        let job = self.job.as_mut().map_err(|error| error.clone());
        job.and_then(|job| panics::catch(|| job.run(&self.call, go_raw)))
            .unwrap_or_else(Outcome::Failed)
    }
}

impl<'a> Job<'a> {
    /// Fills in `settings` as far as it can even when it fails, so that the error is answered in
    /// the right format and says where it happened.
    fn new(
        mut line: CommandLine<'a>,
        settings: &mut Settings,
        admit: Option<Admit<'a>>,
    ) -> Result<Self, Error> {
        let (program, (options, fault)) = (line.program, line.options());
        if settings.asker == Asker::Shell {
            if options.format != Some(Format::Json) {
                line.facts.print_document();
            }
            settings.serves = line.facts.serves() && !options.validate_only;
            let is_raw = line.facts.is_raw() && reaches_run(&options, line.facts.danger());
            let usual = if program.text_by_default { Format::Text } else { settings.format };
            let for_people = settings.format == Format::Text;
            settings.format = options.format.unwrap_or(if is_raw { Format::Plain } else { usual });
            // A bar would garble what a raw command prints, and the items that a pager shows.
            let streams =
                line.facts.is_list() && (options.stream || settings.format != Format::Json);
            settings.has_bar &= !line.facts.is_raw() && (for_people || !streams);
        }
        (settings.danger, settings.is_list) = (line.facts.danger(), line.facts.is_list());
        settings.markers = line.facts.markers;
        settings.heartbeat =
            options.heartbeat.filter(|every| !every.is_zero() && !settings.is_captured);
        let timeout = options.timeout.or(settings.timeout).or(line.facts.timeout);
        settings.timeout = timeout
            .filter(|limit| !limit.is_zero() && !line.facts.serves() && !settings.is_captured);

        settings.interactive &= settings.format != Format::Json;

        let no_base = locate::settle(&line, settings, admit);
        let cap = output::checked_cap(options.max_output, program.max_output, settings);
        settings.max_output = cap.as_ref().ok().copied().flatten();
        let no_base = no_base?;
        fault.map_or(cap, Err)?;
        Ok(Self { line, options, admit, no_base, reads_stream: false })
    }

    fn run(&mut self, call: &Arc<Call>, go_raw: &dyn Fn()) -> Result<Outcome, Error> {
        let standing = sys::DirId::current();
        let base = call.base();
        self.line.load_secrets(base, &call.secrets)?;
        let Parsed { mut cli, query } = match self.line.parse(base) {
            Ok(parsed) => parsed,
            Err(unparsed) => return Ok(Outcome::Unparsed(unparsed)),
        };
        let Some(base) = base else {
            return Err(self
                .no_base
                .take()
                .unwrap_or_else(|| Error::general("there is no directory to work in")));
        };
        self.line.check_cwd_applies()?;
        if self.line.facts.requires_cwd && !call.settings.interactive && !self.line.names_base() {
            return Err(Error::cwd_required("--cwd"));
        }
        let listing = self.listing(call, query)?;

        let (wants_stdout, rooted) = self.root(&mut *cli, call, base);
        let is_raw = self.line.facts.is_raw();
        let owns_stdout =
            (wants_stdout || is_raw) && reaches_run(&self.options, call.settings.danger);
        // Under a supervisor that captures it, a raw command is still refused with an envelope.
        let is_captured = is_raw && call.settings.is_captured;
        let hand_over_stdout = || {
            go_raw();
            call.raw.set();
        };
        if owns_stdout && !is_captured {
            check_has_stdout(call.settings.asker)?;
            if is_raw && call.settings.format == Format::Json && !self.line.facts.is_builtin {
                output::warn_at_once(
                    "this command prints its own output, so it has no JSON answer",
                );
            }
            hand_over_stdout();
        }
        rooted?;

        let cli: Arc<dyn Cli> = cli.into();
        let cx = Context::for_call(base.to_owned(), Arc::clone(call), Some(Arc::clone(&cli)));
        let steps = cli.steps();
        let validated = steps.iter().try_for_each(|step| step.hooks().validate(&cx));
        check_unmoved(standing.as_ref())?;
        validated.map_err(Error::during_validation)?;
        if self.options.validate_only {
            return Ok(Outcome::Validated);
        }
        if owns_stdout && is_captured {
            hand_over_stdout();
        }
        let once_confirmed = || {
            if wants_stdout || is_raw {
                hand_over_stdout();
            }
        };
        let outcome = self.execute(&steps, &cx, listing, &once_confirmed);
        check_unmoved(standing.as_ref())?;
        outcome.map_err(Error::during_execution)
    }

    fn listing(&self, call: &Call, query: u64) -> Result<Option<Listing>, Error> {
        if self.options.stream && call.settings.asker != Asker::Shell {
            let message = "a stream goes to stdout, so it cannot be had in-process";
            return Err(Error::argument(message, "Follow the cursors, or pass --limit 0"));
        }
        let open = || list::open(&self.line, &self.options, &call.settings, query);
        call.settings.is_list.then(open).transpose()
    }

    /// Also says whether a `stdout` field was given `-`, which decides where a failure is reported.
    fn root(&mut self, cli: &mut dyn Cli, call: &Call, base: &Path) -> (bool, Result<(), Error>) {
        let typed = |value: &Path| self.line.was_typed(value);
        let origin = Origin::Arguments {
            launch: self.line.program.launch.as_deref(),
            typed: &typed,
            is_output: &|id| self.line.is_output(id),
            admit: self.admit,
            variable: &|depth, id| self.line.variable(depth, id),
        };
        let mut rooter = Rooter::new(call, base, origin);
        cli.root_paths(&mut rooter);
        self.reads_stream = rooter.reads_stream;
        if rooter.problems.is_empty() {
            return (rooter.wants_stdout, Ok(()));
        }
        let is_client = cfg!(feature = "mcp") && call.settings.asker == Asker::McpClient;
        let label = |problem: &Problem| {
            let label =
                self.line.label(problem.depth, problem.fields.first().unwrap_or(&"argument"));
            if is_client { label.trim_start_matches('-').to_owned() } else { label }
        };
        let refusal = Error::refused(Problem::summarize(&rooter.problems, label));
        (rooter.wants_stdout, Err(worded_for(call.settings.asker, refusal)))
    }

    /// `once_confirmed` is called when a person has said yes.
    fn execute(
        &self,
        steps: &[Step<'_>],
        cx: &Context,
        listing: Option<Listing>,
        once_confirmed: &dyn Fn(),
    ) -> Result<Outcome, Error> {
        let (call, command) = (&cx.call, steps.last().map_or(&() as _, Step::hooks));
        // Once the caller has given up, nothing more should be changed.
        let check_wanted = || call.stop().map_or(Ok(()), |stop| Err(stop.error()));
        call.executing.set();
        steps.iter().try_for_each(|step| step.hooks().before(cx))?;
        check_wanted()?;
        if !reaches_run(&self.options, call.settings.danger) {
            call.is_previewing.store(true, Relaxed);
            let preview = command.preview(cx)?;
            call.is_previewing.store(false, Relaxed);
            if self.options.dry_run {
                return Ok(Outcome::Previewed(preview));
            }
            let can_ask = call.settings.interactive && !self.reads_stream;
            let Some(prompt) = self.line.program.prompt.filter(|_| can_ask) else {
                let refusal = confirm::refusal(&self.line, cx, self.reads_stream);
                return Ok(Outcome::FailedWith(preview, refusal));
            };
            check_wanted().and_then(|()| prompt(call, &preview)).and_then(|()| check_wanted())?;
            once_confirmed();
        }
        if let Some(listing) = listing {
            call.list.get_or_init(|| listing);
        }
        match command.run(cx) {
            Err(error) if error.is_enough() => Ok(Outcome::Ran(Reply::default())),
            returned => returned.map(Outcome::Ran),
        }
    }
}

/// One of the framework's own refusals, in the names that the caller wrote.
fn worded_for(asker: Asker, refusal: Error) -> Error {
    if cfg!(feature = "mcp") && asker == Asker::McpClient {
        return refusal.reworded(AgentFlag::as_arguments);
    }
    refusal
}

fn check_has_stdout(asker: Asker) -> Result<(), Error> {
    let (message, advice) = match asker {
        Asker::Shell => return Ok(()),
        Asker::InProcess => (
            "this call writes straight to stdout, so it cannot be made in-process",
            "Run the program itself, or name a file instead of `-`",
        ),
        Asker::McpClient => {
            ("a tool call has no stdout for `-` to stand for", "Name a file instead")
        }
    };
    Err(Error::argument(message, advice))
}

fn reaches_run(options: &Options, danger: Danger) -> bool {
    let is_unconfirmed = danger == Danger::Destructive && !options.confirmed;
    !options.validate_only && !options.dry_run && !is_unconfirmed
}

/// The backstop for what the compiler cannot see. The directory is not put back: other threads
/// would feel that too.
fn check_unmoved(before: Option<&sys::DirId>) -> Result<(), Error> {
    if sys::DirId::current().as_ref() == before {
        return Ok(());
    }
    Err(Error::cwd_changed(&std::env::current_dir().unwrap_or_default()))
}
