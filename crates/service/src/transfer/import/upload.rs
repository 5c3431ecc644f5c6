//! A file that arrives over HTTP. It is kept on disk, as an import reads it more than once.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use hoplet_api_types::{ImportSummary, RowOutcome};
use hoplet_domain::{Invalid, Refusal, limits};
use hoplet_formats::{PreviewColumn, ReadOptions, Source};
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::spawn_blocking;

use super::reading::joined;
use super::request::{ImportProgress, ImportRequest};
use crate::kernel::{Actor, Error, Permission, Result};
use crate::transfer::room::Transfer;

pub struct Upload {
    transfer: Arc<Transfer>,
    actor: Actor,
    file: File,
    bytes: u64,
    _slot: OwnedSemaphorePermit,
}

impl Transfer {
    pub fn begin_upload(self: &Arc<Self>, actor: &Actor) -> Result<Upload> {
        actor.may(Permission::WriteLinks)?;
        let _slot = self
            .uploads
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::Unavailable(Refusal::OtherImportsRunning))?;
        Ok(Upload {
            transfer: self.clone(),
            actor: *actor,
            file: self.scratch_file()?,
            bytes: 0,
            _slot,
        })
    }

    /// It has no name, so it goes with the process.
    fn scratch_file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.config.scratch_folder).map_err(no_room)
    }
}

impl Upload {
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len() as u64;
        if self.bytes > limits::UPLOAD_BYTES {
            return Err(Self::too_large().into());
        }
        self.file.write_all(bytes).map_err(no_room)
    }

    pub fn too_large() -> Invalid {
        Invalid::new(
            "file",
            Refusal::UploadTooLarge {
                limit: limits::UPLOAD_BYTES,
            },
        )
    }

    pub async fn preview(&self, options: ReadOptions) -> Result<Vec<PreviewColumn>> {
        let file = self.file.try_clone().map_err(no_room)?;
        Ok(spawn_blocking(move || hoplet_formats::preview(file, &options)).await?)
    }

    /// Refuses a file that has a fault as a whole, without looking at what would become of its rows.
    pub async fn check(self, options: ReadOptions) -> Result<()> {
        joined(spawn_blocking(move || {
            let Self { file, _slot, .. } = self;
            Source::open(file, &options)
        }))
        .await?;
        Ok(())
    }

    pub fn file_for_outcomes(&self) -> Result<File> {
        self.transfer.scratch_file()
    }

    /// The import gets a thread of its own, which runs on if the client goes away. `add` gets each
    /// row, and the `outcomes` so far.
    pub async fn import<Outcomes: Send + 'static>(
        self,
        request: ImportRequest,
        mut outcomes: Outcomes,
        add: fn(&mut Outcomes, &RowOutcome) -> io::Result<()>,
    ) -> Result<(Outcomes, ImportSummary)> {
        let importing = spawn_blocking(move || {
            let Self {
                transfer,
                actor,
                file,
                _slot,
                ..
            } = self;
            let tell = |progress: ImportProgress<'_>| match progress {
                ImportProgress::Rows(rows, _) => {
                    rows.iter().try_for_each(|row| add(&mut outcomes, row))
                }
                ImportProgress::Clicks(..) => Ok(()),
            };

            Handle::current()
                .block_on(transfer.import(&actor, file, request, tell))
                .map(|summary| (outcomes, summary))
        });
        importing.await?
    }
}

fn no_room(cause: io::Error) -> Error {
    tracing::warn!(%cause, "cannot keep an upload in the data folder");
    Error::Unavailable(Refusal::NoRoomForFile)
}
