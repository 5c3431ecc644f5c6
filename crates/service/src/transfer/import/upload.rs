//! A file that arrives over HTTP. It is kept on disk, as an import reads it more than once.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use hoplet_api_types::{ImportSummary, RowReport};
use hoplet_domain::{Invalid, Refusal, limits};
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::spawn_blocking;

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

    pub fn file_for_the_report(&self) -> Result<File> {
        self.transfer.scratch_file()
    }

    /// On a thread of its own, which runs on if the client goes away. `add` gets each row, and the `report` so far.
    pub async fn import<Report: Send + 'static>(
        self,
        request: ImportRequest,
        mut report: Report,
        add: fn(&mut Report, &RowReport) -> io::Result<()>,
    ) -> Result<(Report, ImportSummary)> {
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
                    rows.iter().try_for_each(|row| add(&mut report, row))
                }
                ImportProgress::Clicks(..) => Ok(()),
            };

            Handle::current()
                .block_on(transfer.import(&actor, file, request, tell))
                .map(|summary| (report, summary))
        });
        importing.await?
    }
}

fn no_room(cause: io::Error) -> Error {
    tracing::warn!(%cause, "cannot keep an upload in the data folder");
    Error::Unavailable(Refusal::NoRoomForFile)
}
