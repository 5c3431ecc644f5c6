//! Reading a file on a thread of its own, a little ahead of the import.

use hoplet_domain::{Invalid, Refusal, limits};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::kernel::Result;

pub(super) const ROWS_PER_MESSAGE: usize = 250;
const BYTES_PER_MESSAGE: usize = 1 << 20;
const WAITING_MESSAGES: usize = 16;

type Reading = JoinHandle<Result<(), Invalid>>;

/// Runs `read` on a thread of its own, a little ahead of whoever receives what it sends.
pub(super) fn read_ahead<T: Send + 'static>(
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

pub(super) async fn next_chunk<T>(
    messages: &mut mpsc::Receiver<Vec<T>>,
    most: usize,
    bytes_of: fn(&T) -> usize,
) -> Option<Vec<T>> {
    let mut chunk = Vec::with_capacity(most);
    let mut bytes = 0;
    while chunk.len() < most
        && bytes < limits::IMPORT_COMMIT_BYTES
        && let Some(message) = messages.recv().await
    {
        bytes += message.iter().map(bytes_of).sum::<usize>();
        chunk.extend(message);
    }
    Some(chunk).filter(|chunk| !chunk.is_empty())
}

pub(super) async fn joined<T>(work: JoinHandle<Result<T, Invalid>>) -> Result<T> {
    Ok(work
        .await
        .unwrap_or_else(|_| Err(Invalid::new("file", Refusal::FileDamaged)))?)
}
