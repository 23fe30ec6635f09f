//! Whether a dataset is whole, and its labels agree.

use super::folder::{Fault, Folder};
use super::index::{INDEX, Index, decode};
use super::mask::Mask;
use super::recipe::Layer;
use super::record::{Record, Region, Stored};
use crate::source::{Diagnostic, Error, Result, limits};
use rayon::prelude::*;

/// The problems that are listed. The rest are counted.
const LISTED: usize = 40;

/// What a sound dataset holds.
pub struct Verified {
    /// Its samples.
    pub samples: u64,
    /// The instances in all of them.
    pub instances: usize,
}

/// Checks every file against its record, every mask against its ids, and every label format against the records.
/// `progress` is given the number of samples, and returns what to call after each.
pub fn verify<F: Fn() + Sync>(folder: &Folder, progress: impl FnOnce(u64) -> F) -> Result<Verified> {
    let index = Index::read(folder);
    let samples = index.as_ref().map_or_else(|| folder.extent(), |index| index.samples).min(limits::SAMPLES);
    let (step, mut problems, mut instances) = (progress(samples), Problems::default(), 0);
    for first in (0..samples).step_by(1 << 12) {
        let numbers = (first..samples.min(first + (1 << 12))).into_par_iter();
        for checked in numbers.map(|number| check(folder, number)).inspect(|_| step()).collect::<Vec<_>>() {
            checked.map_or_else(|error| problems.extend(error.0), |count| instances += count);
        }
    }
    match &index {
        None => problems.extend([Diagnostic::error(format!(
            "`{}` is not finished: it has no sound `{INDEX}`",
            folder.path.display()
        ))
        .hint("a run was stopped, or only shards have run")]),
        Some(index) if problems.count == 0 => problems.extend(index.check(folder)),
        Some(_) => {}
    }
    let mut extent = samples;
    folder.survey(|path, number| {
        extent = extent.max(number + 1);
        let (shown, split) = (folder.path.join(&path), folder.recipe.split(number));
        if !path.contains(&format!("/{split}/")) {
            let error = Diagnostic::error(format!("`{}` is not in its own split, `{split}`", shown.display()));
            problems.extend([error.hint("delete it")]);
        } else if number >= samples && path.starts_with("images") {
            problems.extend([Diagnostic::error(format!("`{}` is not in the index", shown.display()))]);
        }
    });
    if problems.count == 0 {
        return Ok(Verified { samples, instances });
    }
    let Problems { mut listed, count } = problems;
    let shown = folder.path.display().to_string();
    let command = index.unwrap_or(Index::new(extent, [], None)).command(&folder.recipe, extent.max(1), &shown);
    let summary = format!("`{shown}` has {}", limits::counted(count, "problem"));
    listed.push(Diagnostic::error(summary).hint(format!("to make what is missing, and the index, run: {command}")));
    Err(Error(listed))
}

#[derive(Default)]
struct Problems {
    listed: Vec<Diagnostic>,
    count: usize,
}

impl Problems {
    fn extend(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        for problem in found {
            self.listed.extend((self.count < LISTED).then_some(problem));
            self.count += 1;
        }
    }
}

/// The number of a sample's instances, if all is well with it.
fn check(folder: &Folder, number: u64) -> Result<usize> {
    let recipe = &folder.recipe;
    let record = folder.record(number).map_err(|fault| folder.complaint(&recipe.record(number), fault))?;
    let ids = record.ids(recipe.settings.size);
    let disagrees =
        || folder.complaint(&recipe.record(number), Fault::Damaged).hint("its masks, boxes and ids disagree");
    if !is_consistent(&record, &ids, recipe.settings.size) {
        return disagrees().fail();
    }
    let problem = |(layer, path): (Layer, String)| {
        let Ok(bytes) = folder.read(&path) else { return Some(folder.complaint(&path, Fault::Missing)) };
        if record.files.get(&path) != Some(&Stored::of(&bytes)) {
            return Some(folder.complaint(&path, Fault::Damaged));
        }
        let agrees = match layer {
            Layer::Ids => decode(&bytes).is_ok_and(|stored| stored == ids),
            Layer::Classes => decode(&bytes).is_ok_and(|stored| stored == record.classes(&ids)),
            _ => true,
        };
        (!agrees).then(disagrees)
    };
    Error::unless(recipe.layers(number).filter_map(problem).collect(), record.instances.len())
}

/// Whether no masks overlap, and each has its own box and area.
fn is_consistent(record: &Record, ids: &[u16], size: [u32; 2]) -> bool {
    let masks = Mask::all(ids, size, record.instances.len());
    masks.iter().zip(&record.instances).all(|(mask, instance)| Region::from(mask) == instance.visible)
}
