//! What clicks are broken down and filtered by.

use serde::{Deserialize, Serialize};

/// The order is stored format: new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Dimension {
    Country,
    Region,
    City,
    Isp,
    Network,
    Device,
    Os,
    Browser,
    Screen,
    Language,
    Referrer,
    Source,
    /// A click holds none for its link's own code, which only the link table knows.
    Alias,
    Variant,
}

impl Dimension {
    pub const ALL: [Self; 14] = [
        Self::Country,
        Self::Region,
        Self::City,
        Self::Isp,
        Self::Network,
        Self::Device,
        Self::Os,
        Self::Browser,
        Self::Screen,
        Self::Language,
        Self::Referrer,
        Self::Source,
        Self::Alias,
        Self::Variant,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Country => "country",
            Self::Region => "region",
            Self::City => "city",
            Self::Isp => "isp",
            Self::Network => "network",
            Self::Device => "device",
            Self::Os => "os",
            Self::Browser => "browser",
            Self::Screen => "screen",
            Self::Language => "language",
            Self::Referrer => "referrer",
            Self::Source => "source",
            Self::Alias => "alias",
            Self::Variant => "variant",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|dimension| dimension.name() == name)
    }
}
