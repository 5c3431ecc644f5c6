//! A link's QR code: the preview, and with `format` the file.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use hoplet_service::{QrCode, QrStyle, Result};
use hoplet_web::{Fields, Form, FormError, attachment};

use super::{Card, address_in, key_of, label_of};
use crate::context::Context;
use crate::typed;

const DEFAULTS: [(&str, &str); 5] = [
    ("color", "#000000"),
    ("background", "#ffffff"),
    ("size", "1024"),
    ("margin", "4"),
    ("errorCorrection", "M"),
];

#[derive(Template)]
#[template(path = "links/qr.html")]
struct Preview<'a> {
    cx: &'a Context,
    card: Card,
    form: Form<'a>,
    names: Vec<(String, String)>,
    svg: String,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let card = Card::asked_for(cx).await?;
    let mut values: Fields = DEFAULTS
        .into_iter()
        .chain([("name", card.key.as_str())])
        .collect();
    values.pairs.extend(cx.query.pairs.iter().cloned());
    let (svg, refusal) = match (code(cx, &values).await, values.get("format")) {
        (code, "svg") => return Ok(file(&values, "image/svg+xml", code?.svg().into())),
        (code, "png") => return Ok(file(&values, "image/png", code?.png())),
        (Ok(code), _) => (code.svg(), None),
        (Err(error), _) => (String::new(), Some(FormError::new(error, &cx.locale))),
    };
    let policy = cx.app().policy();
    let names = card
        .link
        .names()
        .map(|name| {
            (
                key_of(cx, name),
                label_of(policy.domains.get(name.domain), name),
            )
        })
        .collect();
    cx.show(&Preview {
        cx,
        card,
        form: Form {
            locale: &cx.locale,
            id: "qr",
            values,
            refusal: refusal.as_ref(),
        },
        names,
        svg,
    })
}

async fn code(cx: &Context, values: &Fields) -> Result<QrCode> {
    let style = QrStyle {
        size: typed::number(values, "size")?,
        margin: typed::number(values, "margin")?,
        color: values.filled("color"),
        background: if values.has("transparent") {
            Some("transparent".into())
        } else {
            values.filled("background")
        },
        error_correction: values.filled("errorCorrection"),
    };
    cx.app()
        .links
        .qr_code(cx.actor(), &address_in(values.get("name")), &style)
        .await
}

fn file(values: &Fields, kind: &str, bytes: Vec<u8>) -> Response {
    let code = address_in(values.get("name")).code;
    (
        [
            (CONTENT_TYPE, kind.into()),
            attachment(&format!("qr-{code}"), values.get("format")),
        ],
        bytes,
    )
        .into_response()
}
