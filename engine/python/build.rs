//! Builds the C library too, and leaves it with its header where maturin takes them into the wheel.
//!
//! Cargo cannot hand one crate another's `cdylib`, so this runs it again with a folder of its own.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_C_LIBRARY").is_none() {
        return Ok(());
    }
    for source in ["../c", "../core/Cargo.toml", "../core/boards", "../core/src"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    let built = Command::new(env::var("CARGO")?)
        .args(["build", "--release", "--package", "hansa-c", "--target", &target, "--target-dir"])
        .arg(out.join("target"))
        .status()?;
    if !built.success() {
        return Err("the C library did not build".into());
    }
    let library = if target.contains("apple") { "libhansa.dylib" } else { "libhansa.so" };
    let native = out.join("native");
    fs::create_dir_all(&native)?;
    fs::copy(out.join("target").join(target).join("release").join(library), native.join(library))?;
    fs::copy("../c/include/hansa.h", native.join("hansa.h"))?;
    Ok(())
}
