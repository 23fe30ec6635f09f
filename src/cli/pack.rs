//! `plantgen pack`

use super::Terminal;
use super::options::Options;
use super::progress::Written;
use crate::source::limits::counted;
use crate::source::{Diagnostic, Result};
use crate::{model, output};
use std::path::PathBuf;

/// Save a model, its settings and every file that it uses as one file, which is itself a model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plantgen pack peony.easyl --seed 7 -o mine.plant\n  plantgen render mine.plant")]
pub struct Pack {
    /// A grammar or IFS table: a file, or the name of a bundled model
    model: PathBuf,
    /// The pack [default: the model's name, with .plant]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Pack {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        const EXTENSION: &str = model::Pack::EXTENSION;
        let model = self.options.open_one(&self.model, terminal)?;
        let path = self.output.unwrap_or_else(|| format!("{}.{EXTENSION}", model.stem()).into());
        if !model::Pack::is_named(&path) {
            let error = Diagnostic::usage(format!("a pack's name ends in .{EXTENSION}"));
            return error.hint(format!("write -o {}", path.with_extension(EXTENSION).display())).fail();
        }
        let pack = model::Pack::new(&model)?;
        output::protect(&model.inputs(), &path)?;
        let bytes = output::write(&path, |out| pack.write(out))?;
        terminal.wrote(&[Written { path, bytes, contents: counted(pack.files.len(), "file") }]);
        Ok(())
    }
}
