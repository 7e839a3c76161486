//! A release build compiles these folders in, and must notice a file that is added to one.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=../../plugins-catalog");
        println!("cargo::rerun-if-changed=../../sdk/scientific_agent");
    }
}
