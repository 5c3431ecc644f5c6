//! Keeping expired clicks in compressed files.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use hoplet_api_types::ClickResponse;
use hoplet_service::{Archiver, unfinished_file_in};

pub(crate) fn into_folder(folder: PathBuf) -> Archiver {
    Arc::new(move |name, clicks| write(&folder, name, clicks))
}

/// The clicks are deleted once this returns, so the file and its name must both be on disk.
fn write(folder: &Path, name: &str, clicks: Vec<ClickResponse>) -> io::Result<()> {
    let mut output = BufWriter::new(GzEncoder::new(
        unfinished_file_in(folder)?,
        Compression::default(),
    ));
    hoplet_web::write_json_lines(clicks, &mut output)?;
    let file = output.into_inner()?.finish()?;
    file.as_file().sync_all()?;
    file.persist(folder.join(format!("{name}.jsonl.gz")))?;
    File::open(folder)?.sync_all()
}
