//! The database of runs.
//!
//! It keeps the default rollback journal: under WAL, even a reader creates files.

use super::errors::{busy_during_run, is_busy, refused, too_new, unusable};
use super::{Record, Status, is_abandoned};
use crate::errors::NoSuchRun;
use crate::git::Change;
use crate::settings::Settings;
use agentcli::Error;
use anyhow::{Context as _, Result, bail};
use bstr::{ByteSlice, ByteVec};
use fs_err as fs;
use rusqlite::{Connection, OpenFlags, Params, Row, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"fcty");
const SCHEMA: &str = include_str!("schema.sql");

/// One target's view of a database, which others may share.
pub(crate) struct Database {
    connection: Connection,
    path: PathBuf,
    root: PathBuf,
    /// Marks this target's rows. It is empty in a database inside the target, which can then move.
    owner: Vec<u8>,
}

impl Database {
    /// Opens the database for writing, creating it and the data directory if need be.
    pub(crate) fn create(settings: &Settings) -> Result<Self> {
        let path = &settings.database;
        // One that must be refused is refused before anything is written.
        Self::read(settings)?;
        if !settings.data_dir.exists() {
            fs::create_dir_all(&settings.data_dir)?;
            fs::write(settings.data_dir.join(".gitignore"), "*\n")?;
        }
        fs::create_dir_all(settings.runs_dir())?;
        fs::create_dir_all(path.parent().unwrap_or(path))?;

        let mut connection = connect(settings, OpenFlags::SQLITE_OPEN_CREATE)?;
        // Of many first runs, one creates the tables while the others wait here.
        let transaction = connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(|cause| refused(path, &cause))?;
        if !has_schema(&transaction, path)? {
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
        }
        transaction.commit().map_err(|cause| refused(path, &cause))?;
        Ok(Self::new(connection, settings))
    }

    /// Opens the database for reading. One that does not exist reads as empty.
    pub(crate) fn read(settings: &Settings) -> Result<Self> {
        let path = &settings.database;
        if path.try_exists().map_err(|cause| unusable(path, cause))? {
            let connection = connect(settings, OpenFlags::empty())?;
            if has_schema(&connection, path)? {
                return Ok(Self::new(connection, settings));
            }
        }
        let empty = Connection::open_in_memory()?;
        empty.execute_batch(SCHEMA)?;
        Ok(Self::new(empty, settings))
    }

    fn new(connection: Connection, Settings { root, database, .. }: &Settings) -> Self {
        // Physically, since several targets may each hold a link to one directory.
        let is_inside = database.canonicalize().is_ok_and(|database| database.starts_with(root));
        let owner = if is_inside { Vec::new() } else { Vec::from_path_lossy(root).into_owned() };
        Self { connection, path: database.clone(), root: root.clone(), owner }
    }

    pub(super) fn insert(&self, run: &Record) -> Result<()> {
        self.connection.execute(
            "INSERT INTO runs (id, owner, status, summary, prompt_file, engineer, agent, target,
                               directory, started_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                run.id,
                self.owner,
                to_word(run.status)?,
                run.summary,
                run.prompt_file.as_deref().map(|file| self.stored(file)),
                run.engineer,
                run.agent,
                self.stored(&run.target),
                self.stored(&run.directory),
                run.started_at.to_string(),
            ],
        ).map_err(|cause| refused(&self.path, &cause))?;
        Ok(())
    }

    /// Saves what changes during a run, and adds `changes`.
    pub(super) fn update(&self, run: &Record, changes: &[Change]) -> Result<()> {
        self.write(run, changes).map_err(|cause| match cause.downcast_ref() {
            Some(cause) if is_busy(cause) => busy_during_run(&self.path).into(),
            _ => cause,
        })
    }

    fn write(&self, run: &Record, changes: &[Change]) -> Result<()> {
        let transaction = self.connection.unchecked_transaction()?;
        transaction.execute(
            "UPDATE runs SET status = ?, finished_at = ?, branch = ?, start_commit = ?,
                             end_commit = ?, exit_code = ?, error = ?, stat = ?
             WHERE id = ?",
            params![
                to_word(run.status)?,
                run.finished_at.map(|time| time.to_string()),
                run.branch,
                run.start_commit,
                run.commit,
                run.exit_code,
                run.error,
                run.stat,
                run.id,
            ],
        )?;
        for Change { path, kind, insertions, deletions } in changes {
            transaction.execute(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?)",
                params![run.id, self.stored(path), to_word(kind)?, insertions, deletions],
            )?;
        }
        Ok(transaction.commit()?)
    }

    /// This target's runs, or the one called `id`, newest first.
    pub(crate) fn runs(&self, id: Option<&str>, limit: Option<u32>) -> Result<Vec<Record>> {
        let query = "SELECT * FROM runs WHERE owner = ?1 AND (?2 IS NULL OR id = ?2)
                     ORDER BY number DESC LIMIT coalesce(?3, -1)";
        self.select(query, params![self.owner, id, limit], |row| self.record(row))
    }

    /// The run called `id`, or else the newest.
    pub(crate) fn find(&self, id: Option<&str>) -> Result<Record> {
        let missing = || {
            let which = id.map_or("runs".to_owned(), |id| format!("run {id:?}"));
            NoSuchRun { target: self.root.clone(), which }
        };
        Ok(self.runs(id, Some(1))?.pop().ok_or_else(missing)?)
    }

    pub(crate) fn changes(&self, id: &str) -> Result<Vec<Change>> {
        let change = |row: &Row| {
            Ok(Change {
                path: self.located(&row.get::<_, Vec<u8>>("path")?),
                kind: from_word(row.get("kind")?)?,
                insertions: row.get("insertions")?,
                deletions: row.get("deletions")?,
            })
        };
        self.select("SELECT * FROM changes WHERE run = ? ORDER BY rowid", [id], change)
    }

    fn select<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let rows = || -> Result<_> {
            self.connection.prepare(query)?.query_and_then(values, read)?.collect()
        };
        rows().map_err(|cause| match cause.downcast_ref() {
            Some(cause) if is_busy(cause) => refused(&self.path, cause).into(),
            _ => cause,
        })
    }

    fn record(&self, row: &Row) -> Result<Record> {
        let path = |bytes: Vec<u8>| self.located(&bytes);
        let time = |text: String| text.parse();
        let mut run = Record {
            id: row.get("id")?,
            status: from_word(row.get("status")?)?,
            summary: row.get("summary")?,
            prompt_file: row.get::<_, Option<_>>("prompt_file")?.map(path),
            engineer: row.get("engineer")?,
            agent: row.get("agent")?,
            target: path(row.get("target")?),
            branch: row.get("branch")?,
            start_commit: row.get("start_commit")?,
            commit: row.get("end_commit")?,
            started_at: time(row.get("started_at")?)?,
            finished_at: row.get::<_, Option<_>>("finished_at")?.map(time).transpose()?,
            exit_code: row.get("exit_code")?,
            error: row.get("error")?,
            changed_files: None,
            stat: row.get("stat")?,
            directory: path(row.get("directory")?),
        };
        if run.stat.is_some() {
            let changes = self.changes(&run.id)?;
            run.changed_files = Some(changes.into_iter().map(|change| change.path).collect());
        }
        // The open query holds writers back, so the run cannot have finished since `row` was read.
        if run.status == Status::Running && is_abandoned(&run) {
            run.status = Status::Interrupted;
        }
        Ok(run)
    }

    /// A path's exact bytes, relative if it lies in the target.
    fn stored(&self, path: &Path) -> Vec<u8> {
        Vec::from_path_lossy(path.strip_prefix(&self.root).unwrap_or(path)).into_owned()
    }

    fn located(&self, stored: &[u8]) -> PathBuf {
        if stored.is_empty() { self.root.clone() } else { self.root.join(stored.to_path_lossy()) }
    }
}

/// Readers too open it writable where they can: after a crash, reading needs a rollback.
fn connect(settings: &Settings, flags: OpenFlags) -> Result<Connection> {
    let path = &settings.database;
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)
        .map_err(|cause| refused(path, &cause))?;
    connection.busy_timeout(settings.database_wait)?;
    Ok(connection)
}

/// False if the database is blank, and an error unless it is ours and of a known version.
fn has_schema(connection: &Connection, path: &Path) -> Result<bool, Error> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let header = connection.query_row(query, [], |row| <(i32, u32, u32)>::try_from(row));
    match header.map_err(|cause| refused(path, &cause))? {
        (0, 0, 0) => Ok(false),
        (APPLICATION_ID, VERSION, _) => Ok(true),
        (APPLICATION_ID, newer @ VERSION.., _) => Err(too_new(path, newer, VERSION)),
        _ => Err(unusable(path, "it belongs to another program")),
    }
}

/// An enum is stored under the name that it has in JSON.
fn to_word(variant: impl Serialize) -> Result<String> {
    match serde_json::to_value(variant)? {
        serde_json::Value::String(word) => Ok(word),
        other => bail!("{other} is not a word"),
    }
}

fn from_word<T: DeserializeOwned>(word: String) -> Result<T> {
    serde_json::from_value(word.into()).context("the database holds an unknown value")
}
