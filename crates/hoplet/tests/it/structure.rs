//! Imports between the crates run one way.

use std::fs;
use std::path::Path;

/// A crate may import only those of the layers after its own.
const LAYERS: [&[&str]; 7] = [
    &["hoplet"],
    &["api", "dashboard", "server"],
    &["web"],
    &["service"],
    &["store", "analytics"],
    &["db", "formats", "locale", "api-types"],
    &["domain"],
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
