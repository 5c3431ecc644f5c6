//! What a query or a form holds.

use axum::http::Uri;
use hoplet_domain::Password;

/// As an extractor, it holds the query and, on a POST, the form.
#[derive(Clone, Default)]
pub struct Fields {
    pub pairs: Vec<(String, String)>,
    pub is_posted: bool,
}

impl Fields {
    pub fn of_query(uri: &Uri) -> Self {
        form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).collect()
    }

    /// The last of that name, and empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.pairs
            .iter()
            .rfind(|(known, _)| known == name)
            .map_or("", |(_, value)| value)
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.pairs
            .iter()
            .filter(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    /// Returns the trimmed value, unless nothing is left of it.
    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.get(name).trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).trim().is_empty()
    }

    pub fn add(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.pairs.push((name.into(), value.into()));
    }

    pub fn password(&self) -> Password {
        Password::new(self.get("password"))
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Fields {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        Self {
            pairs: pairs
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            is_posted: false,
        }
    }
}

/// `address` with a query of those pairs that have a value.
pub fn with_query(address: impl std::fmt::Display, pairs: &[(&str, &str)]) -> String {
    let filled = pairs.iter().filter(|(_, value)| !value.is_empty());
    match form_urlencoded::Serializer::new(String::new())
        .extend_pairs(filled)
        .finish()
    {
        query if query.is_empty() => address.to_string(),
        query => format!("{address}?{query}"),
    }
}
