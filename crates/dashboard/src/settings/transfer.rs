//! Importing a file, and exporting one.

use askama::Template;
use axum::body::Body;
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::response::{IntoResponse, Response};
use hoplet_api_types::{Fate, ImportSummary, RowOutcome};
use hoplet_domain::{Invalid, Refusal, limits};
use hoplet_service::{
    Column, ImportMode, ImportRequest, PreviewColumn, ReadOptions, Result, Upload,
};
use hoplet_web::{AppState, Form, FormError, attachment, download_links};

use super::import_columns::{self, MAPPED};
use crate::context::Context;
use crate::downloads::with_byte_order_mark;

/// This is well past the file's own limit, whose refusal says more.
pub(crate) const BODY_BYTES: usize = limits::UPLOAD_BYTES as usize + limits::BATCH_BODY_BYTES;
/// The fields in the fold.
const OPTIONS: [&str; 6] = [
    "domain",
    "timezone",
    "dateOrder",
    "encoding",
    "separator",
    "table",
];
const ADD_DOMAINS: &str = "addDomains";

#[derive(Template)]
#[template(path = "settings/import.html")]
struct Page<'a> {
    cx: &'a Context,
    form: Form<'a>,
    outcome: Option<(Rows, ImportSummary)>,
    preview: Preview,
}

#[derive(Default)]
struct Preview {
    columns: Vec<PreviewColumn>,
    mapping: Vec<String>,
}

#[derive(Default)]
struct Rows {
    /// The rows that have a problem or a note.
    notable: Vec<RowOutcome>,
    plain: Vec<RowOutcome>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    draw(cx, None, Preview::default())
}

pub(crate) async fn export(cx: &Context) -> Result<Response> {
    let format = cx.query.filled("format").unwrap_or("csv".into());
    let response = download_links(cx.state.clone(), cx.reader.clone(), Some(&format)).await?;
    let name = attachment(
        &format!("links-{}", cx.workspace_name(&cx.me.workspace)),
        &format,
    );
    let response = if format == "csv" {
        with_byte_order_mark(response)
    } else {
        response
    };
    Ok(([name], response).into_response())
}

/// The session and the form's origin are checked before any of the file is read.
pub(crate) async fn receive(
    State(state): State<AppState>,
    request: Request,
) -> Result<Response, Response> {
    let (head, body) = request.into_parts();
    let mut cx =
        Context::from_request(Request::from_parts(head.clone(), Body::empty()), &state).await?;
    let mut preview = Preview::default();
    let outcome = import(
        &mut cx,
        Request::from_parts(head, state.with_idle_timeout(body)),
        &mut preview,
    )
    .await;
    let outcome = outcome.unwrap_or_else(|error| {
        cx.refusal = Some(FormError::new(error, &cx.locale));
        None
    });
    Ok(cx.conclude(draw(&cx, outcome, preview)))
}

fn draw(
    cx: &Context,
    outcome: Option<(Rows, ImportSummary)>,
    preview: Preview,
) -> Result<Response> {
    cx.show(&Page {
        cx,
        form: Form {
            locale: &cx.locale,
            id: "import",
            values: cx.sent.clone(),
            refusal: cx.refusal.as_ref(),
        },
        outcome,
        preview,
    })
}

/// It fills `preview` even if the file is then refused, as the menus may settle that.
async fn import(
    cx: &mut Context,
    request: Request,
    preview: &mut Preview,
) -> Result<Option<(Rows, ImportSummary)>> {
    let mut upload = cx.app().transfer.begin_upload(cx.actor())?;
    read_form(cx, request, &mut upload).await?;
    let [domain, timezone, date_order, encoding, separator, table] =
        OPTIONS.map(|name| cx.sent.filled(name));
    let mapping = import_columns::mapping(&cx.sent);
    preview.mapping = mapping
        .clone()
        .unwrap_or_else(|_| cx.sent.all(MAPPED).into_iter().map(String::from).collect());
    let has_seen_columns = !cx.sent.all("column").is_empty();
    let options = ReadOptions {
        map: preview.mapping.clone(),
        timezone,
        date_order,
        encoding,
        separator,
        table,
        has_seen_columns,
    };
    preview.columns = upload.preview(options.clone()).await?;
    mapping?;
    if cx.action() == "preview" {
        return upload.check(options).await.map(|()| None);
    }

    let mode = ImportMode::parse("do", cx.action())?;
    let request = ImportRequest {
        options,
        domain,
        mode,
        may_add_domains: cx.sent.has(ADD_DOMAINS),
    };
    let keep = |rows: &mut Rows, row: &RowOutcome| {
        let kept = if row.notes.is_empty() {
            &mut rows.plain
        } else {
            &mut rows.notable
        };
        if kept.len() < limits::SHOWN_IMPORT_ROWS {
            kept.push(row.clone());
        }
        Ok(())
    };
    upload
        .import(request, Rows::default(), keep)
        .await
        .map(Some)
}

async fn read_form(cx: &mut Context, request: Request, upload: &mut Upload) -> Result<()> {
    let broken = |cause: String| {
        Invalid::new(
            "file",
            Refusal::UploadIncomplete {
                cause: cause.to_string(),
            },
        )
    };
    let mut form = Multipart::from_request(request, &())
        .await
        .map_err(|error| broken(error.body_text()))?;
    let mut room = limits::FORM_BYTES;
    let mut take_room = |bytes| {
        room.checked_sub(bytes)
            .map(|rest| room = rest)
            .ok_or_else(|| broken("the options are too long".into()))
    };
    while let Some(mut field) = form
        .next_field()
        .await
        .map_err(|error| broken(error.body_text()))?
    {
        let name = field.name().unwrap_or_default().to_owned();
        let mut value = Vec::new();
        take_room(name.len() + 1)?;
        while let Some(chunk) = field
            .chunk()
            .await
            .map_err(|error| broken(error.body_text()))?
        {
            if name == "file" {
                upload.append(&chunk)?;
            } else {
                take_room(chunk.len())?;
                value.extend(chunk);
            }
        }
        cx.sent.add(name, String::from_utf8_lossy(&value));
    }
    Ok(())
}

impl Page<'_> {
    fn is_unfolded(&self) -> bool {
        OPTIONS.iter().any(|name| {
            self.cx.sent.has(name)
                || self
                    .form
                    .refusal
                    .is_some_and(|refusal| refusal.field == *name)
        })
    }

    fn asks_about_domains(&self) -> bool {
        self.form
            .refusal
            .is_some_and(|refusal| refusal.field == ADD_DOMAINS)
    }

    /// Tells what is wrong, unless the fault is in an option.
    fn failure(&self) -> Option<String> {
        self.form.error(
            self.form
                .refusal
                .map(|refusal| refusal.field.as_str())
                .filter(|field| !OPTIONS.contains(field) && *field != ADD_DOMAINS)?,
        )
    }

    fn fate_label(&self, fate: &Fate, summary: &ImportSummary) -> String {
        let planned = self
            .cx
            .locale
            .optional(&format!("planned-{}", fate.as_str()))
            .filter(|_| summary.dry_run);
        planned.unwrap_or_else(|| self.cx.locale.name("fate", fate.as_str()))
    }

    fn preview_rows(&self) -> Vec<Vec<&str>> {
        let columns = &self.preview.columns;
        let count = columns.first().map_or(0, |column| column.cells.len());
        (0..count)
            .map(|row| {
                columns
                    .iter()
                    .map(|column| column.cells[row].as_str())
                    .collect()
            })
            .collect()
    }

    fn fates(&self, summary: &ImportSummary) -> Vec<(Fate, u64)> {
        Fate::ALL
            .iter()
            .filter_map(|fate| Some((*fate, *summary.fates.get(fate.as_str())?)))
            .collect()
    }

    fn tone(&self, fate: &Fate) -> &'static str {
        match fate {
            Fate::Imported | Fate::Verified => "good",
            _ if fate.is_problem() => "alarm",
            _ => "",
        }
    }
}
