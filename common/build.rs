//! Turns on the compiler's custom error messages where it has them, from Rust 1.85 on, and the log of
//! tests in a build for the local judge.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // The bundler takes this one for unset, whatever is printed here.
    if std::env::var_os("PROFILE").map_or(false, |profile| profile == "debug") {
        println!("cargo:rustc-cfg=upsolve_local");
    }
    if minor_version() >= Some(85) {
        println!("cargo:rustc-cfg=has_diagnostics");
    }
}

fn minor_version() -> Option<u32> {
    let output = Command::new(std::env::var_os("RUSTC")?).arg("-V").output().ok()?;
    String::from_utf8(output.stdout).ok()?.split('.').nth(1)?.parse().ok()
}
