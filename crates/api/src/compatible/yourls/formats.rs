//! An answer in each of YOURLS's four formats.

use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};
use hoplet_domain::{Invalid, Refusal};
use quick_xml::escape::escape;
use serde_json::{Value, json};

use crate::compatible::input::Input;

#[derive(Clone)]
pub(super) enum Format {
    Xml,
    Json,
    /// It holds the name of the callback.
    Jsonp(String),
    Simple,
}

pub(super) struct Answer {
    status: StatusCode,
    fields: Value,
    /// The simple format shows nothing but this.
    pub simple: String,
}

impl Answer {
    pub(super) fn success(simple: &str, mut fields: Value) -> Self {
        fields["message"] = fields.get("message").cloned().unwrap_or("success".into());
        fields["statusCode"] = "200".into();
        Self {
            status: StatusCode::OK,
            fields,
            simple: simple.into(),
        }
    }

    pub(super) fn failure(
        status: StatusCode,
        code: &str,
        message: &str,
        mut fields: Value,
    ) -> Self {
        let number = status.as_str();
        for (name, text) in [
            ("status", "fail"),
            ("code", code),
            ("message", message),
            ("errorCode", number),
            ("statusCode", number),
        ] {
            fields[name] = text.into();
        }
        Self {
            status,
            fields,
            simple: message.into(),
        }
    }
}

impl Format {
    pub(super) fn of(input: &Input) -> Result<Self, Invalid> {
        let callback = input
            .text("callback")?
            .or(input.text("jsonp")?)
            .unwrap_or_default();
        let is_name = !callback.is_empty()
            && callback
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c));
        match input.text("format")?.as_deref() {
            None | Some("xml") => Ok(Self::Xml),
            Some("json") => Ok(Self::Json),
            Some("jsonp") if is_name => Ok(Self::Jsonp(callback)),
            Some("jsonp") => Err(Invalid::new("callback", Refusal::InvalidCallback)),
            Some(_) => Ok(Self::Simple),
        }
    }

    pub(super) fn write(
        self,
        Answer {
            status,
            mut fields,
            simple,
        }: Answer,
    ) -> Response {
        let (kind, body) = match self {
            Self::Xml => (
                "application/xml; charset=utf-8",
                format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>{}",
                    element("root", &fields)
                ),
            ),
            Self::Json => ("application/json", fields.to_string()),
            Self::Jsonp(callback) => {
                fields["callback"] = json!(callback);
                (
                    "application/javascript; charset=utf-8",
                    format!("{callback}({fields})"),
                )
            }
            Self::Simple => ("text/plain; charset=utf-8", simple),
        };
        (
            status,
            [(CONTENT_TYPE, kind), (X_CONTENT_TYPE_OPTIONS, "nosniff")],
            body,
        )
            .into_response()
    }
}

fn element(name: &str, value: &Value) -> String {
    // XML cannot hold these, even escaped.
    let is_forbidden =
        |c: char| (c < ' ' && !"\t\n\r".contains(c)) || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let content = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| element(name, value))
            .collect(),
        Value::String(text) => escape(text.replace(is_forbidden, " ")).into(),
        other => other.to_string(),
    };
    format!("<{name}>{content}</{name}>")
}
