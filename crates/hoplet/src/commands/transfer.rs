//! `import` and `export`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write, stdin, stdout};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use hoplet_api_types::{Fate, ImportSummary, RowOutcome};
use hoplet_service::{
    Export, ExportFormat, ImportMode, ImportProgress, ImportRequest, JsonOutcomes, ReadOptions,
};

use super::context::Context;
use super::output::{printable, show_passing};
use crate::cli::ImportArgs;

const SHOWN_CHARS: usize = 400;

impl Context<'_> {
    pub(super) async fn import(&self, args: ImportArgs) -> Result<()> {
        let ImportArgs {
            file,
            dry_run,
            verify,
            domain,
            map,
            timezone,
            date_order,
            encoding,
            separator,
            table,
        } = args;
        let mode = ImportMode::of(dry_run, verify);
        let file =
            open_or_copy(&file).with_context(|| format!("cannot read {}", file.display()))?;

        let request = ImportRequest {
            options: ReadOptions {
                map,
                timezone,
                date_order,
                encoding,
                separator,
                table,
                has_seen_columns: false,
            },
            domain,
            mode,
            may_add_domains: true,
        };

        let mut json = JsonOutcomes::new(BufWriter::new(stdout()));
        let mut text = BufWriter::new(stdout());
        let mut done = 0;
        let tell = |progress: ImportProgress<'_>| {
            let (rows, all) = match progress {
                ImportProgress::Rows(rows, all) => (rows, all),
                ImportProgress::Clicks(done, all) => {
                    show_passing(format!("{done} of {all} logged clicks"));
                    return Ok(());
                }
            };
            let written = rows.iter().try_for_each(|row| {
                if self.json {
                    json.add(row)
                } else {
                    write_row(&mut text, row)
                }
            });
            done += rows.len();
            let written = written.and_then(|()| text.flush());
            show_passing(format!("{done} of {all} rows"));
            // With `| head`, the import must not stop half way and look as if it had finished.
            written.or_else(|error| {
                if error.kind() == io::ErrorKind::BrokenPipe {
                    Ok(())
                } else {
                    Err(error)
                }
            })
        };
        let summary = self
            .app
            .transfer
            .import(self.actor, file, request, tell)
            .await?;
        // A closed pipe counts as success, so it must not hide what follows.
        let finished = if self.json {
            json.finish(&summary).map(drop)
        } else {
            Ok(())
        };
        eprintln!("{}", describe(&summary));
        let problems = summary.count(Fate::is_problem);
        ensure!(
            !verify || problems == 0,
            "{problems} of the rows do not lead where they should"
        );
        let here = summary.count(|fate| {
            matches!(
                fate,
                Fate::Imported | Fate::Partly | Fate::Present | Fate::Verified
            )
        });
        ensure!(here > 0, "no row of the file gives a link");
        Ok(finished?)
    }

    pub(super) async fn export(&self, format: ExportFormat) -> Result<()> {
        let mut export = Export::new(format);
        while let Some(bytes) = self.app.transfer.export(self.actor, &mut export).await? {
            stdout().write_all(&bytes)?;
        }
        Ok(())
    }
}

/// An import reads its file more than once, so what comes through a pipe is copied.
fn open_or_copy(path: &Path) -> io::Result<File> {
    let mut input: Box<dyn Read> = match path {
        _ if path == "-" => Box::new(stdin()),
        _ if path.metadata()?.is_file() => return File::open(path),
        _ => Box::new(File::open(path)?),
    };
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut input, &mut copy).map(|_| copy)
}

fn write_row(output: &mut impl Write, row: &RowOutcome) -> io::Result<()> {
    let RowOutcome {
        line,
        source,
        fate,
        short_url,
        ..
    } = row;
    let reason = row.reason();
    let mut parts = vec![short_url.as_deref().unwrap_or(source)];
    // For a plain list, the line shows which URL got which code.
    parts.extend(
        short_url
            .as_ref()
            .filter(|url| source.contains('.') && !url.ends_with(source.trim_end_matches('/')))
            .map(|_| source.as_str()),
    );
    parts.extend(reason.as_deref());
    writeln!(
        output,
        "line {line:<5} {:<9} {}",
        fate.as_str(),
        printable(&parts.join("  "), SHOWN_CHARS)
    )
}

fn describe(summary: &ImportSummary) -> String {
    let words = |fate: &Fate| match fate {
        Fate::Imported if summary.dry_run => "to be imported",
        _ => fate.as_str(),
    };
    let count = |fate: &Fate| {
        Some(format!(
            "{} {}",
            summary.fates.get(fate.as_str())?,
            words(fate)
        ))
    };
    let fates = Vec::from_iter(Fate::ALL.iter().filter_map(count)).join(", ");
    let is_dry = summary.dry_run;
    let lines = [
        Some(format!("Read as {}: {fates}.", summary.layout)),
        (summary.logged_clicks > 0).then(|| format!("Its log has {} clicks, of which {} were added now.", summary.logged_clicks, summary.new_clicks)),
        (!summary.new_domains.is_empty()).then(|| {
            format!(
                "{} as a domain: {}. Point its DNS at this server or, if it is not yours, import with --domain.",
                if is_dry { "To be added" } else { "Added" },
                summary.new_domains.join(", ")
            )
        }),
        is_dry.then(|| "This was a dry run, and nothing has changed.".into()),
    ];
    Vec::from_iter(
        lines.into_iter().flatten().chain(
            summary
                .notes
                .iter()
                .map(|note| printable(&note.to_string(), SHOWN_CHARS)),
        ),
    )
    .join("\n")
}
