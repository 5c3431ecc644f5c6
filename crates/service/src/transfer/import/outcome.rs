//! Writing an import's results as JSON.

use std::io::{self, Write};

use hoplet_api_types::{ImportSummary, RowOutcome};

/// Writes `{"rows": […], "summary": {…}}` as the rows come.
pub struct JsonOutcomes<Output> {
    output: Output,
    has_rows: bool,
}

impl<Output: Write> JsonOutcomes<Output> {
    pub fn new(output: Output) -> Self {
        Self {
            output,
            has_rows: false,
        }
    }

    pub fn add(&mut self, row: &RowOutcome) -> io::Result<()> {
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
        self.output.flush()?;
        Ok(self.output)
    }
}
