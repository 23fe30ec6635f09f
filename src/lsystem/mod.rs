//! L-systems. Text in any of three notations is read into a [`Grammar`], which with its parameters' values compiles to
//! [`Rules`], which rewrite a [`Word`]. Nothing here sees geometry.

mod action;
mod compile;
mod context;
mod easyl;
mod fractint;
mod grammar;
mod kinds;
mod lint;
mod pen;
mod print;
mod rewrite;
mod rule;
mod table;
mod textbook;
mod word;

pub use action::Action;
pub use compile::{Meaning, Rules};
pub use grammar::Grammar;
pub use pen::{Command, Notation, Pen};
pub use rewrite::{Halt, Rewriter};
pub use word::{Module, Symbol, Word};

use crate::param::Parameter;
use crate::source::{Files, Source};
use std::sync::Arc;

/// The notation of a file that is not EasyL: by its extension or, for one that says nothing, by its look.
pub fn notation(source: &Source) -> Option<Notation> {
    let has = |marks: &[&str]| marks.iter().any(|mark| source.text.contains(mark));
    match source.origin.extension().as_str() {
        "easyl" => None,
        "lsys" => Some(Notation::Textbook),
        // cpfg's files have this extension too.
        "l" if has(&["Lsystem:", "lsystem:", "derivation length"]) => Some(Notation::Textbook),
        "l" if has(&["{"]) || !has(&["->", "→"]) => Some(Notation::Fractint),
        _ => has(&["->", "→", "=>"]).then_some(Notation::Textbook),
    }
}

/// The names of the entries in a file; none if it is a single grammar.
pub fn entries(source: &Arc<Source>) -> Vec<String> {
    if notation(source) == Some(Notation::Fractint) { fractint::entries(source) } else { Vec::new() }
}

/// Reads a grammar and all that it includes. What is wrong with it is in [`Grammar::diagnostics`]. `built_in` are the
/// parameters that it will have beside its own.
pub fn read(source: &Arc<Source>, entry: usize, files: &Files, built_in: &[Parameter]) -> Grammar {
    match notation(source) {
        None => easyl::read(source, files),
        Some(Notation::Textbook) => textbook::read(source, files, built_in),
        Some(Notation::Fractint) => fractint::read(source, entry),
    }
}
