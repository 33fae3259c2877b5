//! On macOS a library carries the path that programs load it by. Make that one relocatable.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libhansa.dylib");
    }
}
