//! `plantgen check`

use super::Terminal;
use super::options::{Options, announce};
use crate::Model;
use crate::source::limits::counted;
use crate::source::{Diagnostic, Error, Result, Severity};
use std::path::{Path, PathBuf};

/// Report every error and warning in every entry of every file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plantgen check peony.easyl dune.ifs")]
pub struct Check {
    /// Grammars or IFS tables: files, or the names of bundled models
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Check {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (mut models, mut errors) = (Vec::new(), 0);
        let mut report = |diagnostics: &[Diagnostic]| {
            terminal.report(diagnostics);
            errors += diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Warning).count();
        };
        for opened in self.models.iter().flat_map(|path| self.entries(path)) {
            opened.map_or_else(|error| report(&error.0), |model| models.push(model));
        }
        if !models.is_empty() {
            self.options.apply(&mut models)?;
        }
        for model in &models {
            announce(model, terminal);
            report(&model.check().unwrap_or_else(|Error(errors)| errors));
        }
        if errors > 0 {
            return Diagnostic::error(format!("found {}", counted(errors, "error"))).fail();
        }
        terminal.note(&format!("checked {}: no errors", counted(models.len(), "model")));
        Ok(())
    }

    fn entries(&self, path: &Path) -> Vec<Result<Model>> {
        match Model::entries_of(path) {
            Ok(entries) if self.options.entry.is_none() && entries.len() > 1 => {
                entries.iter().map(|entry| Model::open(path, Some(entry))).collect()
            }
            _ => vec![Model::open(path, self.options.entry.as_deref())],
        }
    }
}
