//! Importing a file: the hosts first, then the links in commits of their own, then any click log.
//!
//! Nothing records how far it got. A row whose address leads to its destination already is left alone, so
//! the same file, or a newer one, can be given again.

mod check;
mod hosts;
mod log;
mod names;
mod place;
mod report;
mod upload;
mod verify;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use hoplet_api_types::{ImportSummary, RowReport};
use hoplet_domain::{Invalid, Refusal, WorkspaceId, limits, named_enum};
use hoplet_formats::{Layout, ReadOptions, Source};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking};

use self::check::{Checked, Checker};
pub use self::report::JsonReport;
pub use self::upload::Upload;
use crate::access::Permission;
use crate::{Actor, Error, Result, Service};

const ROWS_PER_MESSAGE: usize = 250;
const BYTES_PER_MESSAGE: usize = 1 << 20;
const WAITING_MESSAGES: usize = 16;

named_enum! {
    pub enum ImportMode {
        Import = "import",
        DryRun = "dry-run",
        Verify = "verify",
    }
}

impl ImportMode {
    pub fn of(is_dry_run: bool, verifies: bool) -> Self {
        match (is_dry_run, verifies) {
            (_, true) => Self::Verify,
            (true, _) => Self::DryRun,
            _ => Self::Import,
        }
    }
}

pub struct ImportRequest {
    pub options: ReadOptions,
    /// For all links, in place of the hosts that the file names.
    pub domain: Option<String>,
    pub mode: ImportMode,
    /// Without this, an import that would add a domain is refused, so that the user can be asked.
    pub may_add_domains: bool,
}

pub enum ImportProgress<'a> {
    /// With how many rows the file has.
    Rows(&'a [RowReport], u64),
    /// How many of the log's rows have been read, of how many.
    Clicks(u64, u64),
}

struct Import<'a> {
    service: &'a Service,
    actor: &'a Actor,
    workspace: WorkspaceId,
    mode: ImportMode,
    layout: Layout,
    checker: Arc<Checker>,
    /// In a dry run, which has no database to remember for it: hashes of names, and of where they lead.
    rehearsed: HashMap<u64, u64>,
    /// Hashes of the codes whose clicks must not go to the link that has the name here.
    disowned: HashSet<u64>,
}

impl Service {
    /// It keeps its thread busy. An error from `tell` ends it.
    pub async fn import(
        &self,
        actor: &Actor,
        (file, geoip_files): (File, Vec<PathBuf>),
        request: ImportRequest,
        mut tell: impl FnMut(ImportProgress<'_>) -> std::io::Result<()>,
    ) -> Result<ImportSummary> {
        let mode = request.mode;
        let options = request.options.clone();
        actor.may(Permission::ReadLinks)?;
        let workspace = actor.may(if mode == ImportMode::Verify {
            Permission::ReadLinks
        } else {
            Permission::WriteLinks
        })?;
        let source = Arc::new(joined(spawn_blocking(move || Source::open(file, &options))).await?);
        let mut tell = |progress: ImportProgress<'_>| {
            tell(progress).map_err(|cause| {
                Error::from(Invalid::new(
                    "file",
                    Refusal::ImportReportUnwritable {
                        cause: cause.to_string(),
                    },
                ))
            })
        };
        let mut summary = ImportSummary {
            layout: source.layout.as_str(),
            dry_run: mode == ImportMode::DryRun,
            logged_clicks: source.logged_clicks,
            notes: source.notes.clone(),
            ..ImportSummary::default()
        };
        let hosts = self
            .prepare_hosts(actor, &source, &request, &mut summary)
            .await?;
        let checker = Arc::new(Checker::new(self, actor, workspace, hosts));
        let (rehearsed, disowned) = Default::default();
        let mut import = Import {
            service: self,
            actor,
            workspace,
            mode,
            layout: source.layout,
            checker,
            rehearsed,
            disowned,
        };

        let (reading, checker) = (source.clone(), import.checker.clone());
        let (mut rows, reader) = read_ahead(Checked::bytes, move |send| {
            reading.read_links(|row| send(checker.check(row)))
        });
        let mut most_rows = ROWS_PER_MESSAGE;
        while let Some(chunk) = next_chunk(&mut rows, most_rows, Checked::bytes).await {
            let started = Instant::now();
            let reports = if mode == ImportMode::Verify {
                import.verify(chunk).await?
            } else {
                import.place(chunk).await?
            };
            most_rows = match started.elapsed() {
                time if time < limits::IMPORT_COMMIT_TIME / 2 => {
                    (2 * most_rows).min(limits::IMPORT_COMMIT_ROWS)
                }
                time if time > limits::IMPORT_COMMIT_TIME => (most_rows / 2).max(ROWS_PER_MESSAGE),
                _ => most_rows,
            };
            for report in &reports {
                *summary.fates.entry(report.fate.as_str()).or_default() += 1;
                if source.logged_clicks > 0 && report.fate.is_problem() {
                    import.disowned.insert(hash(&report.source));
                }
            }
            tell(ImportProgress::Rows(&reports, source.rows))?;
        }
        joined(reader).await?;
        if mode == ImportMode::Import && source.logged_clicks > 0 {
            summary.new_clicks = import.add_log(source, geoip_files, tell).await?;
        }
        Ok(summary)
    }
}

type Reading = JoinHandle<Result<(), Invalid>>;

/// Runs `read` on a thread of its own, a little ahead of whoever receives what it sends.
fn read_ahead<T: Send + 'static>(
    bytes_of: fn(&T) -> usize,
    read: impl FnOnce(&mut dyn FnMut(T) -> Result<(), Invalid>) -> Result<(), Invalid> + Send + 'static,
) -> (mpsc::Receiver<Vec<T>>, Reading) {
    let (sender, receiver) = mpsc::channel(WAITING_MESSAGES);
    let reading = spawn_blocking(move || {
        let send = |message| {
            sender
                .blocking_send(message)
                .map_err(|_| Invalid::new("file", Refusal::ReadingStopped))
        };
        let mut message = Vec::new();
        let mut bytes = 0;
        read(&mut |entry| {
            bytes += bytes_of(&entry);
            message.push(entry);
            if message.len() == ROWS_PER_MESSAGE || bytes >= BYTES_PER_MESSAGE {
                bytes = 0;
                send(std::mem::take(&mut message))?;
            }
            Ok(())
        })?;
        send(message)
    });
    (receiver, reading)
}

async fn next_chunk<T>(
    messages: &mut mpsc::Receiver<Vec<T>>,
    most: usize,
    bytes_of: fn(&T) -> usize,
) -> Option<Vec<T>> {
    let (mut chunk, mut bytes) = (Vec::with_capacity(most), 0);
    while chunk.len() < most
        && bytes < limits::IMPORT_COMMIT_BYTES
        && let Some(message) = messages.recv().await
    {
        bytes += message.iter().map(bytes_of).sum::<usize>();
        chunk.extend(message);
    }
    Some(chunk).filter(|chunk| !chunk.is_empty())
}

async fn joined<T>(work: JoinHandle<Result<T, Invalid>>) -> Result<T> {
    Ok(work
        .await
        .unwrap_or_else(|_| Err(Invalid::new("file", Refusal::FileDamaged)))?)
}

/// For what is only remembered while one import runs.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
