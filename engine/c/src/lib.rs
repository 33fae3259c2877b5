//! The rules as a C library. `include/hansa.h` gives each function's contract.
//!
//! # Safety
//!
//! Every function asks the same of its caller. A pointer is null or valid for its stated length,
//! a text ends with a NUL, and a handle came from this library and has not been freed.

#![allow(clippy::missing_safety_doc)]

mod boundary;
mod game;
mod json;
mod rules;
