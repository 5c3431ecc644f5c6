//! An address within the dashboard.

use std::fmt;

#[derive(Clone)]
pub(crate) struct Href {
    pub path: String,
    pub pairs: Vec<(String, String)>,
}

impl Href {
    pub(crate) fn new(path: String) -> Self {
        Self {
            path,
            pairs: Vec::new(),
        }
    }

    /// An empty value takes the parameter away.
    pub(crate) fn with(&self, name: &str, value: impl ToString) -> Self {
        let rest = self.without(&[name]);
        let value = value.to_string();
        if value.is_empty() {
            rest
        } else {
            rest.and(name, &value)
        }
    }

    /// Beside any others of that name, and even if it is empty.
    pub(crate) fn and(mut self, name: &str, value: &str) -> Self {
        self.pairs.push((name.into(), value.into()));
        self
    }

    pub(crate) fn without(&self, names: &[&str]) -> Self {
        self.keeping(|name, _| !names.contains(&name))
    }

    pub(crate) fn keeping(&self, is_kept: impl Fn(&str, &str) -> bool) -> Self {
        let pairs = self
            .pairs
            .iter()
            .filter(|(name, value)| is_kept(name, value))
            .cloned()
            .collect();
        Self {
            path: self.path.clone(),
            pairs,
        }
    }

    pub(crate) fn into_pairs(self) -> Vec<(String, String)> {
        self.pairs
    }

    /// Returns the same query on another page.
    pub(crate) fn on(&self, page: Self) -> Self {
        Self {
            pairs: self.pairs.clone(),
            ..page
        }
    }
}

impl fmt::Display for Href {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.pairs)
            .finish();
        write!(
            formatter,
            "{}{}{query}",
            self.path,
            if query.is_empty() { "" } else { "?" }
        )
    }
}
