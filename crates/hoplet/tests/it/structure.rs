//! Imports run one way, between the crates and between the rooms of the service.

use std::fs;
use std::path::Path;

/// A crate may import only those of the layers after its own.
const LAYERS: [&[&str]; 8] = [
    &["hoplet"],
    &["api", "dashboard", "server"],
    &["web"],
    &["service"],
    &["redirect"],
    &["store", "analytics"],
    &["db", "formats", "graphics", "locale", "api-types"],
    &["domain"],
];

/// A room may import only those before it.
const ROOMS: [&str; 16] = [
    "kernel",
    "accounts",
    "abuse",
    "domains",
    "certificates",
    "images",
    "links",
    "campaigns",
    "statistics",
    "conversions",
    "transfer",
    "handover",
    "erasure",
    "webhooks",
    "mail",
    "operations",
];

#[track_caller]
fn layer_of(name: &str) -> usize {
    let layer = LAYERS.iter().position(|names| names.contains(&name));
    layer.unwrap_or_else(|| panic!("the crate {name} has no layer"))
}

#[test]
fn a_crate_imports_only_from_the_layers_below_it() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut imports = 0;
    for folder in fs::read_dir(crates).unwrap() {
        let folder = folder.unwrap();
        let name = folder.file_name().into_string().unwrap();
        let manifest = fs::read_to_string(folder.path().join("Cargo.toml")).unwrap();
        for line in manifest.lines() {
            let Some(rest) = line.strip_prefix("hoplet-") else {
                continue;
            };
            let imported = rest.split(['.', ' ']).next().unwrap();
            assert!(
                layer_of(&name) < layer_of(imported),
                "{name} may not import {imported}"
            );
            imports += 1;
        }
    }
    assert!(imports >= LAYERS.len());
}

#[test]
fn a_room_imports_only_the_rooms_before_it_and_none_imports_webhooks_or_mail() {
    let service = Path::new(env!("CARGO_MANIFEST_DIR")).join("../service/src");
    let mut imports = 0;
    for folder in fs::read_dir(service).unwrap() {
        let folder = folder.unwrap().path();
        if !folder.is_dir() {
            continue;
        }
        let room = folder.file_name().unwrap().to_str().unwrap();
        let place = ROOMS.iter().position(|known| *known == room);
        let earlier = &ROOMS[..place.unwrap_or_else(|| panic!("the room {room} has no place"))];
        for path in sources_in(&folder).split("crate::").skip(1) {
            let imported = path.split([':', ';']).next().unwrap();
            let is_allowed = imported == room
                || (earlier.contains(&imported) && !matches!(imported, "webhooks" | "mail"));
            assert!(is_allowed, "{room} may not import crate::{imported}");
            imports += 1;
        }
    }
    assert!(imports >= ROOMS.len());
}

fn sources_in(path: &Path) -> String {
    if !path.is_dir() {
        return fs::read_to_string(path).unwrap();
    }
    let entries = fs::read_dir(path).unwrap();
    entries
        .map(|entry| sources_in(&entry.unwrap().path()))
        .collect()
}
