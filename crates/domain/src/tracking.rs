//! How much is recorded of a visit.

use std::str::FromStr;

/// A link chooses one, and the installation sets the most that any link gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracking {
    /// Not even a count.
    None,
    #[default]
    Clicks,
    /// Also appends a click id, with which a script on the destination reports back.
    Engagement,
}

impl Tracking {
    /// The name in the API, the settings and the database.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Clicks => "clicks",
            Self::Engagement => "engagement",
        }
    }
}

impl FromStr for Tracking {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let all = [Self::None, Self::Clicks, Self::Engagement];
        all.into_iter().find(|tracking| tracking.as_str() == name).ok_or("must be none, clicks or engagement")
    }
}
