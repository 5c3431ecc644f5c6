//! What an import tells of each row, and of the whole.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hoplet_domain::named_enum;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

named_enum! {
    /// In a dry run, what it would be.
    pub enum Fate {
        Imported = "imported",
        /// Under some of its addresses, but not all.
        Partly = "partly",
        /// It was here already.
        Present = "present",
        Taken = "taken",
        Refused = "refused",
        /// It is no link.
        Skipped = "skipped",
        Verified = "verified",
        /// Verifying found that it does not lead where it should.
        Wrong = "wrong",
    }
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ImportedRow)]
pub struct RowReport {
    pub line: u64,
    /// What the file calls it: its short address, or else its destination.
    pub source: String,
    /// `imported`, `partly`, `present`, `taken`, `refused` or `skipped`; when verifying, `verified` or `wrong`.
    #[schema(value_type = String)]
    pub fate: Fate,
    /// Null unless the link is, or would be, here.
    pub short_url: Option<String>,
    /// Why, or what else there is to know.
    pub reason: Option<String>,
}

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportSummary {
    /// Whose file it was taken for.
    pub layout: &'static str,
    pub dry_run: bool,
    /// How many rows had each fate.
    pub fates: BTreeMap<&'static str, u64>,
    /// The rows of the file's click log.
    pub logged_clicks: u64,
    /// Those of them that this run stored.
    pub new_clicks: u64,
    pub new_domains: Vec<String>,
    pub notes: Vec<String>,
}

/// Writes `{"rows": […], "summary": {…}}` as the rows come.
pub struct JsonReport<Output> {
    output: Output,
    has_rows: bool,
}

impl Fate {
    pub fn is_problem(self) -> bool {
        matches!(
            self,
            Self::Partly | Self::Taken | Self::Refused | Self::Wrong
        )
    }
}

impl Serialize for Fate {
    fn serialize<Output: Serializer>(&self, output: Output) -> Result<Output::Ok, Output::Error> {
        output.serialize_str(self.as_str())
    }
}

impl ImportSummary {
    pub fn count(&self, is_counted: impl Fn(Fate) -> bool) -> u64 {
        Fate::ALL
            .iter()
            .filter(|fate| is_counted(**fate))
            .filter_map(|fate| self.fates.get(fate.as_str()))
            .sum()
    }
}

impl<Output: Write> JsonReport<Output> {
    pub fn new(output: Output) -> Self {
        Self {
            output,
            has_rows: false,
        }
    }

    pub fn add(&mut self, row: &RowReport) -> io::Result<()> {
        self.output
            .write_all(if std::mem::replace(&mut self.has_rows, true) {
                b",\n"
            } else {
                b"{\"rows\": [\n"
            })?;
        Ok(serde_json::to_writer(&mut self.output, row)?)
    }

    pub fn finish(mut self, summary: &ImportSummary) -> io::Result<Output> {
        let start = if self.has_rows { "" } else { "{\"rows\": [" };
        writeln!(
            self.output,
            "{start}\n], \"summary\": {}}}",
            serde_json::to_string(summary)?
        )?;
        self.output.flush().map(|()| self.output)
    }
}
