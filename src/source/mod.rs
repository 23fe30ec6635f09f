//! Everything that is read: files, their text with places in it, and what is wrong with them.

pub mod bundle;
mod diagnostic;
mod editor;
mod files;
pub mod limits;
mod picture;
mod text;

pub use diagnostic::{Diagnostic, Error, Result, Severity};
pub use editor::Editor;
pub use files::{File, Files, Link, Origin, direct, sha256};
pub use text::{Source, Span, plain};
