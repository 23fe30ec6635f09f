//! A progress bar, and the closing line on what was written.

use super::Terminal;
use crate::source::limits;
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use std::path::PathBuf;

/// A file that is in place.
pub struct Written {
    pub path: PathBuf,
    pub bytes: u64,
    /// What it holds, in a few words.
    pub contents: String,
}

impl Terminal {
    /// A bar that shows only on a terminal, and only for more than one step. It clears itself when it is dropped.
    pub fn progress(&self, steps: u64) -> ProgressBar {
        if self.quiet || steps < 2 {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}, {eta} left");
        ProgressBar::new(steps).with_style(style.expect("the template is valid"))
    }

    /// One line on all the files: each of a few, or the first and last of many.
    pub fn wrote(&self, files: &[Written]) {
        let one = |file: &Written| format!("{} ({}, {})", file.path.display(), file.contents, DecimalBytes(file.bytes));
        match files {
            [] => {}
            [first, _, _, .., last] => {
                let (count, bytes) = (limits::grouped(files.len()), files.iter().map(|file| file.bytes).sum());
                let (first, last) = (first.path.display(), last.path.display());
                self.note(&format!("wrote {count} files, {first} to {last} ({})", DecimalBytes(bytes)));
            }
            _ => self.note(&format!("wrote {}", Vec::from_iter(files.iter().map(one)).join(", "))),
        }
    }
}
