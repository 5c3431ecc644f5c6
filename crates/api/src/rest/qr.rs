//! QR codes.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use hoplet_api_types::QrQuery;
use hoplet_domain::{Invalid, Refusal};
use hoplet_service::QrStyle;
use hoplet_web::{AppState, Caller, Problem};

use super::parameters::{CodePath, Query};

/// Get a link's QR code
///
/// It holds the short URL of the name that was asked for, with `?qr`, so that scans count as the source `qr`.
#[utoipa::path(get, path = "/api/links/{code}/qr", tag = "Links", params(CodePath, QrQuery), responses(
    (status = 200, description = "The image.", content(("image/svg+xml"), ("image/png"))),
    (status = 404, description = "There is no such link, or it is deleted."),
))]
pub(super) async fn get_qr_code(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<QrQuery>,
) -> Result<Response, Problem> {
    let QrQuery {
        domain,
        format,
        size,
        margin,
        color,
        background,
        error_correction,
    } = query;
    let style = QrStyle {
        size,
        margin,
        color,
        background,
        error_correction,
    };
    let qr_code = state
        .app()
        .links
        .qr_code(&actor, &code.on(domain), &style)
        .await?;
    match format.as_deref() {
        None | Some("svg") => {
            Ok(([(CONTENT_TYPE, "image/svg+xml")], qr_code.svg()).into_response())
        }
        Some("png") => Ok(([(CONTENT_TYPE, "image/png")], qr_code.png()).into_response()),
        Some(_) => Err(Invalid::new("format", Refusal::unknown_choice(&["svg", "png"])).into()),
    }
}
