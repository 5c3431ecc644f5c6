//! QR codes.

use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct QrQuery {
    /// The link's domain, if it is not the default one.
    pub domain: Option<String>,
    /// `svg` (the default) or `png`.
    #[param(pattern = "^(svg|png)$")]
    pub format: Option<String>,
    /// Width and height in pixels.
    #[param(maximum = 4096, default = 512)]
    pub size: Option<i64>,
    /// In modules.
    #[param(minimum = 0, maximum = 32, default = 4)]
    pub margin: Option<i64>,
    /// Hexadecimal, such as `1a73e8`. The default is black.
    pub color: Option<String>,
    /// Hexadecimal, or `transparent`. The default is white.
    pub background: Option<String>,
    /// `L`, `M` (the default), `Q` or `H`.
    pub error_correction: Option<String>,
}
