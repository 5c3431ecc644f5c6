//! What an import is asked to do, and what it tells meanwhile.

use hoplet_api_types::RowOutcome;
use hoplet_domain::named_enum;
use hoplet_formats::ReadOptions;

named_enum! {
    pub enum ImportMode {
        Import = "import",
        DryRun = "dry-run",
        Verify = "verify",
    }
}

impl ImportMode {
    pub fn of(is_dry_run: bool, verifies: bool) -> Self {
        match (is_dry_run, verifies) {
            (_, true) => Self::Verify,
            (true, _) => Self::DryRun,
            _ => Self::Import,
        }
    }
}

pub struct ImportRequest {
    pub options: ReadOptions,
    /// All links go on this domain, in place of the hosts that the file names.
    pub domain: Option<String>,
    pub mode: ImportMode,
    /// Without this, an import that would add a domain is refused, so that the user can be asked.
    pub may_add_domains: bool,
}

pub enum ImportProgress<'a> {
    /// The latest rows, with the number of rows in the file.
    Rows(&'a [RowOutcome], u64),
    /// How many of the log's rows have been read, of how many.
    Clicks(u64, u64),
}
