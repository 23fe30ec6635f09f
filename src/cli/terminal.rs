//! Results go to standard output, and everything else to standard error.

use crate::source::{Diagnostic, Result, Severity, limits};
use annotate_snippets::Renderer;
use std::io::{self, Write};

pub struct Terminal {
    pub quiet: bool,
}

impl Terminal {
    pub fn note(&self, line: &str) {
        if !self.quiet {
            complain(line);
        }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let mut shown = diagnostics.iter().filter(|diagnostic| !self.quiet || diagnostic.severity != Severity::Warning);
        for diagnostic in shown.by_ref().take(limits::ERRORS) {
            complain(&format!("{}\n", diagnostic.draw(&Renderer::styled())));
        }
        if shown.next().is_some() {
            complain(&format!("only the first {} are shown", limits::ERRORS));
        }
    }
}

fn complain(line: &str) {
    // If standard error cannot be written, there is nowhere to say so.
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Writes a result.
pub fn print(text: &str) -> Result<()> {
    printed(io::stdout().write_all(text.as_bytes()))
}

/// How writing to standard output went. A reader that has seen enough is not a failure.
pub fn printed(result: io::Result<()>) -> Result<()> {
    match result.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Diagnostic::error(format!("cannot write to standard output: {error}")).fail()
        }
        _ => Ok(()),
    }
}
