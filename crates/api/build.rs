//! Rebuilds the crate when the UI is built or changes. Cargo never builds the UI itself.

use std::path::Path;

fn main() {
    let built = "../../ui/dist";
    let watched = if Path::new(built).exists() {
        built
    } else {
        "../../ui"
    };
    println!("cargo::rerun-if-changed={watched}");
}
