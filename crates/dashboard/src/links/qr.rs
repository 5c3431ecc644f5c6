//! A link's QR code: the preview, with `format` the file, and saving its style for the workspace.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use hoplet_domain::{CornerShape, Invalid, ModuleShape, QrFormat, QrStyle};
use hoplet_service::{QrRequest, Result};
use hoplet_web::{Field, Fields, Form, FormError, attachment};

use super::{Card, address_in, key_of, label_of};
use crate::context::{Context, FormOutcome, unknown_action};
use crate::typed;

/// The API's default is too small for print.
pub(crate) const DEFAULT_PIXELS: i64 = 1_024;
/// The form sends this with all of its fields, so that one which is emptied does not fall back on the saved style.
const EDITED: &str = "edited";

#[derive(Template)]
#[template(path = "links/qr.html")]
struct Preview<'a> {
    cx: &'a Context,
    card: Card,
    form: Form<'a>,
    names: Vec<(String, String)>,
    svg: String,
    has_saved_style: bool,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let card = Card::asked_for(cx).await?;
    let saved = cx.app().links.qr_style(cx.actor()).await?;
    let has_saved_style = saved != QrStyle::default();
    let mut values = fields_of(if cx.query.has(EDITED) {
        QrStyle::default()
    } else {
        saved
    });
    values.add("name", &card.key);
    values.pairs.extend(cx.query.pairs.iter().cloned());
    if let Ok(format) = values.get("format").parse::<QrFormat>() {
        let name = attachment(
            &format!("qr-{}", address_in(values.get("name")).code),
            format.as_str(),
        );
        let file = draw(cx, &values, format).await?;
        return Ok(([(CONTENT_TYPE, format.media_type().into()), name], file).into_response());
    }
    let (svg, refusal) = match draw(cx, &values, QrFormat::Svg).await {
        Ok(file) => (String::from_utf8_lossy(&file).into(), None),
        Err(error) => (String::new(), Some(FormError::new(error, &cx.locale))),
    };
    let policy = cx.app().policy();
    let choice = |name| {
        (
            key_of(cx, name),
            label_of(policy.domains.get(name.domain), name),
        )
    };
    let names = card.link.names().map(choice).collect();
    let form = Form {
        locale: &cx.locale,
        id: "qr",
        values,
        refusal: refusal.as_ref(),
    };
    cx.show(&Preview {
        cx,
        card,
        form,
        names,
        svg,
        has_saved_style,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let (style, message) = match cx.action() {
        "save-style" => (style_in(&cx.query)?, "style-saved"),
        "remove-style" => (QrStyle::default(), "style-removed"),
        _ => return unknown_action(),
    };
    cx.app().links.save_qr_style(cx.actor(), style).await?;
    let page = cx
        .here()
        .keeping(|name, _| ["code", "domain", "name"].contains(&name));
    Ok(FormOutcome::Go(page.with("done", message)))
}

async fn draw(cx: &Context, values: &Fields, format: QrFormat) -> Result<Vec<u8>> {
    let request = QrRequest {
        style: style_in(values)?,
        ignores_saved_style: true,
    };
    cx.app()
        .links
        .qr_file(cx.actor(), &address_in(values.get("name")), request, format)
        .await
}

fn fields_of(style: QrStyle) -> Fields {
    let is_transparent = style.background.as_deref() == Some("transparent");
    let background = style.background.filter(|_| !is_transparent);
    Fields::from_iter([
        (
            "color",
            long_colour(style.color.as_deref().unwrap_or("000")),
        ),
        (
            "background",
            long_colour(background.as_deref().unwrap_or("fff")),
        ),
        ("transparent", typed::write_flag(is_transparent)),
        ("size", style.size.unwrap_or(DEFAULT_PIXELS).to_string()),
        ("margin", style.margin.unwrap_or(4).to_string()),
        (
            "errorCorrection",
            style
                .error_correction
                .unwrap_or_default()
                .to_ascii_uppercase(),
        ),
        ("moduleShape", style.module_shape.unwrap_or_default()),
        ("cornerShape", style.corner_shape.unwrap_or_default()),
        ("caption", style.caption.unwrap_or_default()),
        ("logoUrl", style.logo_url.unwrap_or_default()),
    ])
}

/// A browser's colour field takes only six digits after a number sign.
fn long_colour(colour: &str) -> String {
    let digits = colour.trim_start_matches('#');
    let times = if digits.len() == 3 { 2 } else { 1 };
    let long: String = digits
        .chars()
        .flat_map(|digit| std::iter::repeat_n(digit, times))
        .collect();
    format!("#{long}")
}

fn style_in(values: &Fields) -> Result<QrStyle, Invalid> {
    Ok(QrStyle {
        size: typed::number(values, "size")?,
        margin: typed::number(values, "margin")?,
        color: values.filled("color"),
        background: if values.has("transparent") {
            Some("transparent".into())
        } else {
            values.filled("background")
        },
        error_correction: values
            .filled("errorCorrection")
            .filter(|level| level != "auto"),
        module_shape: values.filled("moduleShape"),
        corner_shape: values.filled("cornerShape"),
        caption: values.filled("caption"),
        logo_url: values.filled("logoUrl"),
    })
}

impl Preview<'_> {
    fn shapes(&self) -> [Field; 2] {
        [
            self.form.choice(
                "moduleShape",
                "shape",
                &Vec::from_iter(ModuleShape::ALL.iter().map(|shape| shape.as_str())),
            ),
            self.form.choice(
                "cornerShape",
                "shape",
                &Vec::from_iter(CornerShape::ALL.iter().map(|shape| shape.as_str())),
            ),
        ]
        .map(|field| field.kind("pictures"))
    }

    fn is_edited(&self) -> bool {
        self.cx.query.has(EDITED)
    }
}
