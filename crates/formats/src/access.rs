//! Whether a row's link was open to everyone.

use crate::cells::{count, is_no};
use crate::columns::{Column, Record};
use crate::link::Incoming;

const OPEN: &str = "active enabled ok public live published archived true yes 1";
const CLOSED: &str =
    "banned blocked disabled deleted deactivated inactive suspended paused flagged expired spam removed";
const GUARDED: &str = "private protected password";

pub(crate) fn read_access(record: &Record<'_>, link: &mut Incoming) {
    let says = |column, words: &str| {
        let text = record.get(column).unwrap_or_default().to_lowercase();
        text.split([' ', '_', '-']).any(|word| words.split(' ').any(|known| known == word))
    };
    link.is_banned = record.is_set(Column::Banned)
        || says(Column::Status, CLOSED)
        || says(Column::Active, CLOSED)
        || record.get(Column::Active).is_some_and(is_no);
    if record.is_set(Column::Password) || says(Column::Status, GUARDED) {
        link.make_private();
    } else if let Some(status) =
        record.get(Column::Status).filter(|_| !link.is_banned && !says(Column::Status, OPEN))
    {
        link.notes.push(format!("its status {status:?} is not known, so it is open"));
    }
    let Some(limit) = record.get(Column::MaxClicks).filter(|limit| !is_no(limit)) else { return };
    match count(limit) {
        Some(0) => {}
        Some(most) => {
            link.changes.guards.max_clicks = Some(Some(most as i64));
            link.uses = link.totals.map_or(0, |(clicks, _)| clicks.min(most));
        }
        None => link.notes.push(format!("its limit of clicks {limit:?} is not a number, so it has none")),
    }
}
