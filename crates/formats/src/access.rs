//! Whether a row's link was open to everyone. What may have been closed counts as closed.

use hoplet_domain::{ImportNote, Patch};

use crate::cells::{count, is_no, quoted};
use crate::columns::Column;
use crate::incoming::ImportedLink;
use crate::record::Record;

/// A list of redirects has the HTTP status in a column of the same name.
const OPEN: &str =
    "active enabled ok public live published archived open on online 200 301 302 303 307 308";
const YES: &str = "1 true t yes y x wahr ja vrai oui verdadero истина да 是";
const GUARDED: &str = "private protected password";
/// These say that the cell has no value.
const BLANK: [&str; 4] = ["null", "\\n", "-", "n/a"];

pub(crate) fn read_access(record: &Record<'_>, link: &mut ImportedLink) {
    if record.is_set(Column::Password) {
        link.make_private();
    }
    if record.is_set(Column::Banned) {
        link.closed_because = Some(ImportNote::Closed);
    }
    if let Some(active) = record
        .all(Column::Active)
        .find(|text| !says_only(text, &[OPEN, YES]))
    {
        link.closed_because = Some(ImportNote::Inactive {
            given: quoted(active),
        });
    }
    for status in record.all(Column::Status) {
        read_status(status, record, link);
    }
    read_click_limit(record, link);
}

fn read_status(status: &str, record: &Record<'_>, link: &mut ImportedLink) {
    if BLANK.contains(&status.to_lowercase().as_str()) || says_only(status, &[OPEN, YES]) {
        return;
    }
    if !says_only(status, &[OPEN, YES, GUARDED]) {
        link.closed_because = Some(ImportNote::UnknownStatus {
            given: quoted(status),
        });
    } else if !record.is_set(Column::Password) {
        link.make_private();
    }
}

fn read_click_limit(record: &Record<'_>, link: &mut ImportedLink) {
    let is_unlimited = |limit: &str| is_no(limit) || says_only(limit, &["unlimited ∞"]);
    let Some(limit) = record
        .get(Column::MaxClicks)
        .filter(|limit| !is_unlimited(limit))
    else {
        return;
    };
    match count(limit) {
        Some(0) => {}
        Some(most) => {
            link.patch.max_clicks = Patch::Set(most as i64);
            link.patch.confirm_a_single_click();
            link.uses = link.totals.map_or(0, |(clicks, _)| clicks.min(most));
        }
        None => {
            link.closed_because = Some(ImportNote::UnreadableClickLimit {
                given: quoted(limit),
            })
        }
    }
}

/// Whether each word of the text is on one of the lists. "Not active" has a known word, and means
/// the opposite.
fn says_only(text: &str, lists: &[&str]) -> bool {
    let is_listed = |word: &str| {
        lists
            .iter()
            .flat_map(|list| list.split(' '))
            .any(|known| known == word)
    };
    text.to_lowercase().split([' ', '_', '-']).all(is_listed)
}
