//! Reading the threat lists, and reading them again when they change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use hoplet_domain::{ThreatFile, UrlList, limits};
use tokio::task::spawn_blocking;

use crate::CurrentPolicy;

pub struct ThreatFiles(tokio::sync::Mutex<Vec<File>>);

struct File {
    path: PathBuf,
    /// The size and time at the last look, `Some(None)` if the file was missing then.
    seen: Option<Option<(u64, SystemTime)>>,
    list: Arc<UrlList>,
}

impl ThreatFiles {
    pub fn new(paths: &[PathBuf]) -> Self {
        let files = paths.iter().map(|path| File {
            path: path.clone(),
            seen: None,
            list: Arc::default(),
        });
        Self(files.collect::<Vec<_>>().into())
    }

    /// A file that has gone or is broken is reported once, and its last good version stays in
    /// force.
    pub async fn reload_changed(&self, policy: &CurrentPolicy) -> Result<(), String> {
        let mut files = self.0.lock().await;
        let mut outcome = Ok(());
        for index in 0..files.len() {
            let path = files[index].path.clone();
            let seen = files[index].seen;
            let was_filled = !files[index].list.is_empty();
            let look = move || {
                let stamp = path
                    .metadata()
                    .ok()
                    .and_then(|file| Some((file.len(), file.modified().ok()?)));
                (
                    stamp,
                    (seen != Some(stamp)).then(|| read_threat_file(&path, was_filled)),
                )
            };
            let Ok((stamp, Some(list))) = spawn_blocking(look).await else {
                continue;
            };
            files[index].seen = Some(stamp);
            let path = files[index].path.display().to_string();
            metrics::gauge!("hoplet_threat_list_ok", "path" => path.clone())
                .set(u8::from(list.is_ok()));
            match list {
                Ok(list) => {
                    files[index].list = Arc::new(list);
                    policy.set_threats(
                        &files
                            .iter()
                            .map(|file| file.list.clone())
                            .collect::<Vec<_>>(),
                    );
                }
                Err(cause) => outcome = Err(format!("cannot use {path}: {cause}")),
            }
        }
        outcome
    }
}

pub fn read_threat_file(path: &Path, was_filled: bool) -> Result<UrlList, String> {
    if path.metadata().map_err(|error| error.to_string())?.len() > limits::THREAT_FILE_BYTES {
        return Err(format!(
            "it is larger than the limit of {} bytes",
            limits::THREAT_FILE_BYTES
        ));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&bytes);
    if text.trim().is_empty() && was_filled {
        return Err(
            "it is empty, as after a failed download; to empty a list, leave a comment in it"
                .into(),
        );
    }
    let ThreatFile {
        list,
        skipped_lines,
    } = UrlList::read_threats(&text);
    let path = path.display();
    let entries = list.len();
    let skipped = skipped_lines.len();
    match skipped_lines.first() {
        // This happens when an error page was saved in the list's place.
        Some(line) if skipped > entries => {
            return Err(format!(
                "most lines are not a host, a URL or a row of URLhaus's CSV in UTF-8; the first is line {line}"
            ));
        }
        Some(first) => {
            tracing::warn!(%path, entries, skipped, first, "some lines of a threat list are not understood")
        }
        None => tracing::info!(%path, entries, "loaded a threat list"),
    }
    Ok(list)
}
