//! The operator's name and logo.

use std::path::Path;

use bytes::Bytes;
use hoplet_domain::limits;

const IMAGE_TYPES: [(&str, &str); 5] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("webp", "image/webp"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
];

#[derive(Clone)]
pub struct Brand {
    pub name: String,
    /// The logo's media type and its bytes.
    pub logo: (&'static str, Bytes),
}

impl Brand {
    pub fn named(name: String) -> Self {
        Self {
            name,
            logo: (
                IMAGE_TYPES[0].1,
                Bytes::from_static(include_bytes!("pages/logo.svg")),
            ),
        }
    }

    pub fn with_logo(self, file: &Path) -> Result<Self, String> {
        let is_named = |(extension, _): &(&str, _)| {
            file.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        let (_, kind) = IMAGE_TYPES
            .into_iter()
            .find(is_named)
            .ok_or("its name must end in .svg, .png, .webp or .jpg")?;
        match file.metadata().map_err(|error| error.to_string())?.len() {
            0 => Err("it is empty".into()),
            size if size > limits::LOGO_BYTES as u64 => Err(format!(
                "it has {size} bytes; the limit is {}",
                limits::LOGO_BYTES
            )),
            _ => Ok(Self {
                logo: (
                    kind,
                    std::fs::read(file)
                        .map_err(|error| error.to_string())?
                        .into(),
                ),
                ..self
            }),
        }
    }
}
