//! The first start: an administrator's key, and a request that uses it.

use std::io::{IsTerminal, Write, stdout};
use std::path::Path;

use anyhow::{Context, Result};
use hoplet_service::Service;
use tempfile::NamedTempFile;

use super::print;

const KEY_FILE: &str = "admin-key";

/// Only a terminal is shown the key. Anything else may be a log that others read.
pub(super) async fn hand_out_first_key(service: &Service, data_dir: &Path) -> Result<()> {
    let Some(key) = service.create_first_key().await? else { return Ok(()) };
    if stdout().is_terminal() {
        let request = example_request(service, &key);
        return print(format!(
            "\nYour administrator's API key, shown only this once:\n\n  {key}\n\nMake your first short link:\n\n  {request}\n"
        ));
    }
    let path = std::path::absolute(data_dir.join(KEY_FILE))?;
    write_private(&path, &key)
        .with_context(|| format!("cannot write {}; make a key with 'hoplet key create'", path.display()))?;
    tracing::info!(path = %path.display(), "the administrator's API key was written to a file");
    let quoted = path.display().to_string().replace('\'', r"'\''");
    let _ = print(format!(
        "Make your first short link:\n  {}",
        example_request(service, &format!("$(cat '{quoted}')"))
    ));
    Ok(())
}

fn example_request(service: &Service, key: &str) -> String {
    let headers = format!(r#"-H "Authorization: Bearer {key}" -H "Content-Type: application/json""#);
    format!(r#"curl {}/api/links {headers} -d '{{"url": "https://example.com/"}}'"#, service.public_url())
}

/// A temporary file is made with mode 0600, and replaces whatever was there, mode and all.
fn write_private(path: &Path, key: &str) -> Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().context("no folder")?)?;
    writeln!(file, "{key}")?;
    Ok(file.persist(path)?.sync_all()?)
}
