//! `plantgen verify`

use super::terminal::{Terminal, print};
use crate::dataset::{Folder, Verified, verify};
use crate::source::Result;
use crate::source::limits::counted;
use std::path::PathBuf;

/// Check that a dataset is whole and that its labels agree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plantgen verify data")]
pub struct Verify {
    /// A folder that `plantgen dataset` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Verify {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let Verified { samples, instances } = verify(&Folder::open(&self.folder)?, |samples| {
            let bar = terminal.progress(samples);
            move || bar.inc(1)
        })?;
        let (folder, samples, instances) =
            (self.folder.display(), counted(samples as usize, "sample"), counted(instances, "instance"));
        print(&format!("{folder} is whole: {samples}, with {instances}\n"))
    }
}
