//! The menus over a file's columns, and what they say about the file.

use hoplet_domain::{Invalid, Refusal};
use hoplet_service::Column;
use hoplet_web::Fields;
/// The entries of the mapping that the menus of earlier steps have given.
pub(super) const MAPPED: &str = "mapped";
/// Each menu sends these three fields: its column's name, what it showed at first, and its choice.
pub(super) const MENU_FIELDS: [&str; 3] = ["column", "held", "holds"];

/// Returns the entries as `FIELD=COLUMN`. A menu that was left alone gives none, so that a later record's fields are still recognised.
pub(super) fn mapping(sent: &Fields) -> Result<Vec<String>, Invalid> {
    let [names, earlier_choices, choices] = MENU_FIELDS.map(|name| sent.all(name));
    let mut entries: Vec<String> = sent.all(MAPPED).into_iter().map(String::from).collect();
    for field in Column::ALL {
        let columns_in = |choices: &[&str]| {
            let menus = names
                .iter()
                .zip(choices)
                .filter(|(_, choice)| **choice == field.as_str());
            menus.map(|(name, _)| *name).collect::<Vec<_>>()
        };
        let columns = columns_in(&choices);
        if columns == columns_in(&earlier_choices) {
            continue;
        }
        if columns.len() > 1 && !field.may_repeat() {
            return Err(Invalid::new(
                "map",
                Refusal::FieldChosenTwice {
                    columns: columns.join(", "),
                },
            ));
        }
        let start = format!("{}=", field.as_str());
        entries.retain(|entry| !entry.starts_with(&start));
        if columns.is_empty() {
            entries.push(start.clone());
        }
        entries.extend(columns.iter().map(|column| format!("{start}{column}")));
    }
    Ok(entries)
}
