//! What a run leaves behind: a row in the database, and a directory of its own.

mod database;
mod errors;
mod events;
mod record;

pub(crate) use database::Database;
pub(crate) use events::{Event, read_events};
pub(crate) use record::{Record, Status};

use crate::errors::RunError;
use crate::git::Diff;
use agentcli::Error;
use anyhow::Result;
use fs_err::{self as fs, File};
use fs4::FileExt;
use jiff::Timestamp;
use std::io::ErrorKind;

/// Keeps the record of a run in progress.
pub(crate) struct Recorder {
    pub(crate) record: Record,
    database: Database,
    events: File,
    /// Locked for as long as the run lives. The system unlocks it even after SIGKILL.
    _alive: File,
}

impl Recorder {
    /// Records the run as running, which it stays unless [`finish`](Self::finish) is reached.
    pub(crate) fn start(database: Database, record: Record) -> Result<Self> {
        fs::create_dir(&record.directory)?;
        let alive = File::create(record.lock_file())?;
        FileExt::lock(alive.file())?;
        let events = File::options().create_new(true).append(true).open(record.events_file())?;
        if let Err(cause) = database.insert(&record) {
            drop((alive, events));
            fs::remove_dir_all(&record.directory)?;
            return Err(cause);
        }
        let recorder = Self { record, database, events, _alive: alive };
        let Record { summary, engineer, .. } = &recorder.record;
        recorder.log(&Event::RunStarted { summary, engineer: engineer.as_deref() })?;
        Ok(recorder)
    }

    pub(crate) fn log(&self, event: &Event) -> Result<()> {
        event.append(&self.record.id, &self.events)
    }

    pub(crate) fn save(&self) -> Result<()> {
        self.database.update(&self.record, &[])
    }

    pub(crate) fn record_changes(&mut self, diff: &Diff) -> Result<()> {
        let changes = diff.files()?;
        fs::write(self.record.patch_file(), diff.text()?)?;
        self.record.stat = Some(diff.stat()?);
        self.record.changed_files = Some(changes.iter().map(|file| file.path.clone()).collect());
        self.database.update(&self.record, &changes)?;
        self.log(&Event::ChangesRecorded { files: changes.len() })
    }

    pub(crate) fn finish(&mut self, status: Status, error: Option<&Error>) -> Result<()> {
        self.record.status = status;
        self.record.error = error.map(Error::to_string);
        self.record.finished_at = Some(Timestamp::now());
        if !self.record.directory.exists() {
            return Err(RunError::RecordLost(self.record.directory.clone()).into());
        }
        // The log says how the run ended even if the database cannot.
        let saved = self.save();
        self.log(&Event::RunFinished { status, error: self.record.error.as_deref() })?;
        saved
    }
}

/// Whether the process that recorded `run` has ended.
fn is_abandoned(run: &Record) -> bool {
    match File::open(run.lock_file()) {
        Ok(lock) => FileExt::try_lock_shared(lock.file()).is_ok(),
        Err(error) => error.kind() == ErrorKind::NotFound,
    }
}
