//! `plantgen copy`

use super::Terminal;
use super::options::Options;
use super::progress::Written;
use crate::model::Pack;
use crate::output;
use crate::source::limits::counted;
use crate::source::{Diagnostic, Origin, Result};
use std::path::PathBuf;

/// Copy a bundled model or a pack into a folder, as files to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plantgen copy peony.easyl my-peony\n  plantgen copy mine.plant mine")]
pub struct Copy {
    /// A pack, or the name of a bundled model
    model: PathBuf,
    /// The folder, which is made if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Copy {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let model = self.options.open_one(&self.model, terminal)?;
        if let Origin::Disk(path) = &model.source().origin {
            let error = Diagnostic::error(format!("`{}` is a file of your own, not a bundled model", path.display()));
            return error.hint("to copy the bundled model of that name, run this from another folder").fail();
        }
        let pack = Pack::new(&model)?;
        let loose = Vec::from_iter(pack.loose(&model).into_iter().map(|(path, bytes)| (self.folder.join(path), bytes)));
        for (path, bytes) in &loose {
            // A link could lead out of the folder.
            let link = path.ancestors().take_while(|inner| *inner != self.folder).find(|inner| inner.is_symlink());
            if let Some(taken) = link.or(std::fs::read(path).is_ok_and(|old| old != **bytes).then_some(path)) {
                let error = Diagnostic::error(format!("`{}` is already there, and differs", taken.display()));
                return error.hint("nothing was written; move it away, or copy to another folder").fail();
            }
        }
        let sizes = loose.iter().map(|(path, bytes)| output::write(path, |out| out.write_all(bytes)));
        let (path, bytes) = (self.folder.join(&pack.model), sizes.sum::<Result<u64>>()?);
        terminal.wrote(&[Written { path, bytes, contents: counted(loose.len(), "file") }]);
        if let Some((path, _)) = loose.iter().find(|file| !pack.files.keys().any(|own| self.folder.join(own) == file.0))
        {
            terminal
                .note(&format!("this model cannot hold its settings: {} has the options to give it", path.display()));
        }
        Ok(())
    }
}
