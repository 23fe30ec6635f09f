//! A plan's meshes and point clouds as files, perhaps with a contact sheet of them.

use super::Terminal;
use super::batch::{Job, Plan};
use super::motion::Timeline;
use super::names::{self, Claims};
use super::pictures::{Shoot, USUAL};
use super::progress::Written;
use crate::frame::Sheet;
use crate::source::{Error, Result};
use std::path::Path;

/// Has `write` make each job's file, once every name is known to be free. It returns the size and a summary.
pub fn write_all(
    plan: &Plan,
    pattern: &Path,
    terminal: &Terminal,
    write: impl Fn(&Job, &Path) -> Result<(u64, String)> + Sync,
) -> Result<()> {
    let (mut claims, inputs) = (Claims::allow(plan.count())?, plan.models());
    (0..plan.count()).try_for_each(|index| claims.claim(pattern, &plan.job(index)?, &inputs, &plan.stem()))?;
    let (bar, mut written) = (terminal.progress(plan.count()), Vec::new());
    let work = |job: &Job| {
        let path = names::destination(pattern, job)?;
        let (bytes, contents) = write(job, &path)?;
        bar.inc(1);
        Ok(Written { path, bytes, contents })
    };
    let mut errors = plan.run(rayon::current_num_threads(), work, |file| written.push(file));
    bar.finish_and_clear();
    if let Some(first) = written.first().filter(|_| plan.has_sheet()) {
        let (canvas, path) =
            (Sheet::usual_tile(USUAL, plan.count() as usize), first.path.with_file_name("{model}-sheet.png"));
        // A job that fails here has most likely failed above, and said so.
        match (Shoot { plan, timeline: &Timeline::STILL, canvas, terminal }).sheet(&path) {
            Ok((sheet, failed)) => {
                written.extend(sheet);
                errors = if errors.is_empty() { failed } else { errors };
            }
            Err(error) => errors.extend(error.0),
        }
    }
    terminal.wrote(&written);
    Error::unless(errors, ())
}
