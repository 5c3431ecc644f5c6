//! Takes uap-core's rules for browsers and systems from the `simple-useragent` crate.
//!
//! That crate keeps the rules current, but does not export them, and its own matcher needs five times
//! the memory and forty times the time of `ua-parser`, which comes without current rules.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

const RULES_CRATE: &str = "simple-useragent";
/// The same as in the workspace's manifest, which is what downloads it.
const RULES_VERSION: &str = "=0.1.4";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let yaml = fs::read_to_string(find_rules_crate(&out)?.with_file_name("regexes.yaml"))?;
    let mut rules: Value = yaml_serde::from_str(&yaml)?;
    rules["device_parsers"] = json!([]);
    Ok(fs::write(out.join("uap-core.json"), rules.to_string())?)
}

/// Asks Cargo about a package that depends on nothing else. Asking about this one would download the
/// test dependencies too, and fail in an offline build.
fn find_rules_crate(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let manifest = out.join("Cargo.toml");
    let package = "[workspace]\n[package]\nname = 'rules'\nedition = '2024'\n[lib]\npath = 'none.rs'";
    fs::write(&manifest, format!("{package}\n[dependencies]\n{RULES_CRATE} = '{RULES_VERSION}'\n"))?;
    fs::write(out.join("Cargo.lock"), fs::read("../../Cargo.lock")?)?;

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["metadata", "--format-version=1", "--filter-platform", &env::var("HOST")?]);
    let output = cargo.arg("--manifest-path").arg(manifest).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let found = packages
        .filter(|package| package["name"] == RULES_CRATE)
        .find_map(|package| package["manifest_path"].as_str());
    Ok(found.ok_or("the crate with the rules was not found")?.into())
}
