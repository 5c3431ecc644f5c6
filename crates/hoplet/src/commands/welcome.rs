//! The first start: a link that makes the first administrator, and an API key with a request that
//! uses it.
//!
//! Only a terminal is shown these secrets. Anything else may be a log that others read.

use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hoplet_service::set_up_url;
use hoplet_service::{App, unfinished_file_in};

use super::output::print;

const KEY_FILE: &str = "admin-key";
const SET_UP_FILE: &str = "set-up-link";

pub(super) async fn welcome(app: &App, data_dir: &Path) -> Result<()> {
    // A node that has run without it so far must still start, even on a full disk.
    if let Err(error) = hand_out_set_up_link(app, data_dir).await {
        tracing::warn!("{error:#}; make an administrator with 'hoplet user create --admin'");
    }
    hand_out_first_key(app, data_dir).await
}

async fn hand_out_set_up_link(app: &App, data_dir: &Path) -> Result<()> {
    let Some(token) = app.accounts.create_set_up_token().await? else {
        let _ = print(format!("The dashboard is at {}/app", app.public_url()));
        return Ok(());
    };
    let url = set_up_url(app.public_url(), &token);
    if stdout().is_terminal() {
        return print(format!(
            "\nOpen this link within a day to make your account for the dashboard:\n\n  {url}"
        ));
    }
    let path = write_private(data_dir, SET_UP_FILE, &url)?;
    let _ = print(format!(
        "The link that makes your account for the dashboard is in {}",
        path.display()
    ));
    Ok(())
}

async fn hand_out_first_key(app: &App, data_dir: &Path) -> Result<()> {
    let Some(key) = app.accounts.create_first_key().await? else {
        return Ok(());
    };
    if stdout().is_terminal() {
        let request = example_request(app, &key);
        return print(format!(
            "\nYour administrator's API key, shown only this once:\n\n  {key}\n\nMake your first short link:\n\n  {request}\n"
        ));
    }
    let path =
        write_private(data_dir, KEY_FILE, &key).context("make a key with 'hoplet key create'")?;
    tracing::info!(path = %path.display(), "the administrator's API key was written to a file");
    let quoted = path.display().to_string().replace('\'', r"'\''");
    let _ = print(format!(
        "Make your first short link:\n  {}",
        example_request(app, &format!("$(cat '{quoted}')"))
    ));
    Ok(())
}

fn example_request(app: &App, key: &str) -> String {
    let headers =
        format!(r#"-H "Authorization: Bearer {key}" -H "Content-Type: application/json""#);
    format!(
        r#"curl {}/api/links {headers} -d '{{"url": "https://example.com/"}}'"#,
        app.public_url()
    )
}

/// A temporary file is made with mode 0600, and replaces whatever was there, mode and all.
fn write_private(folder: &Path, name: &str, secret: &str) -> Result<PathBuf> {
    let path = std::path::absolute(folder.join(name))?;
    let write = || {
        let mut file = unfinished_file_in(folder)?;
        writeln!(file, "{secret}")?;
        file.persist(&path)?.sync_all()
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
