//! One run of the command: find what is missing, estimate it, draw it, and write the index.

use super::cost::Cost;
use super::folder::Folder;
use super::index::Index;
use super::plan::Plan;
use super::sample::{Sample, Sitting};
use crate::source::{Diagnostic, Result, limits};
use indicatif::DecimalBytes;
use rayon::prelude::*;
use std::path::Path;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The pixels that may be in work at once.
const PIXELS_ABREAST: usize = 1 << 26;
/// The estimate comes from at least this many plants, and from at most this many views of each.
const TRIAL: (usize, usize) = (4, 4);

/// One of several disjoint parts of a dataset. The parts take the plants in turn.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count }).filter(|shard| shard.index < shard.count);
        shard.ok_or("write I/N with I from 0 to N-1, such as 0/8")
    }
}

/// What the rest of a run will take.
pub struct Estimate {
    /// Samples that are still to be drawn.
    pub samples: u64,
    /// The time to draw them.
    pub time: Duration,
    /// What they and the index add to the disk.
    pub cost: Cost,
}

/// A run that has changed nothing on disk yet.
pub struct Run {
    plan: Plan,
    folder: Folder,
    /// A shard writes none.
    index: Option<Index>,
    /// The numbers of the samples to draw.
    pending: Vec<u64>,
    /// Those that were drawn for the estimate.
    drawn: Vec<Sample>,
    /// Those that were there already.
    pub kept: u64,
}

impl Run {
    /// Looks at what the folder holds, and refuses one that is not this plan's.
    pub fn new(plan: Plan, path: &Path, index: Index, shard: Option<Shard>) -> Result<Self> {
        let folder = Folder::choose(path, &plan.recipe)?;
        let (count, views) = (index.samples, plan.recipe.settings.views);
        let extent = folder.extent();
        if shard.is_none() && extent > count {
            let error = format!("`{}` reaches {} samples already", path.display(), limits::grouped(extent as usize));
            return Diagnostic::error(error)
                .hint(format!("ask for -n {extent} or more, or choose another folder"))
                .fail();
        }
        let is_ours = |number: &u64| shard.is_none_or(|shard| number / views % shard.count == shard.index);
        let has = |number: u64| if number < extent { folder.has(number) } else { Ok(false) };
        let missing = |number: u64| has(number).map(|found| (!found).then_some(number)).transpose();
        let pending: Vec<u64> =
            (0..count).into_par_iter().filter(is_ours).filter_map(missing).collect::<Result<_>>()?;
        let kept = ((0..count).filter(is_ours).count() - pending.len()) as u64;
        let index = shard.is_none().then(|| index.extending(Index::read(&folder)));
        Ok(Self { plan, folder, index, pending, drawn: Vec::new(), kept })
    }

    /// Draws a few samples, which are kept for later, to learn what the others will take.
    pub fn estimate(&mut self) -> Result<Estimate> {
        let (samples, start) = (self.pending.len() as u64, Instant::now());
        let plants = TRIAL.0.max(self.plan.recipe.models.len()).next_multiple_of(self.most_abreast());
        let trial = Vec::from_iter(self.plants().take(plants).map(|views| &views[..views.len().min(TRIAL.1)]));
        let drawn = Mutex::new(Vec::new());
        self.draw(&trial, |sample| {
            drawn.lock().expect("no thread has panicked").push(sample);
            Ok(())
        })?;
        let tried = trial.concat();
        self.pending.retain(|number| tried.binary_search(number).is_err());
        self.drawn = drawn.into_inner().expect("no thread has panicked");

        let time = start.elapsed().mul_f64(samples as f64 / tried.len().max(1) as f64);
        Ok(Estimate { samples, time, cost: self.cost(samples) })
    }

    /// What some more samples and the index will take, by those that were just drawn and the first that are stored.
    fn cost(&self, samples: u64) -> Cost {
        let stored = Vec::from_iter((0..TRIAL.0 as u64).filter_map(|number| self.folder.record(number).ok()));
        let earlier = Index::read(&self.folder);
        let cost = |record| {
            let of = |index: &Option<Index>| index.as_ref().map(|index| index.cost(&self.plan.recipe, record));
            Cost::sample(record).times(samples)
                + of(&self.index).unwrap_or_default().less(of(&earlier).unwrap_or_default())
        };
        Cost::mean(&Vec::from_iter(self.drawn.iter().map(|sample| &sample.record).chain(&stored).map(cost)))
    }

    /// Refuses an estimate that the disk cannot hold.
    pub fn check_space(&self, estimate: &Estimate) -> Result<()> {
        let Some(free) = self.folder.free_space().filter(|&free| free < estimate.cost.bytes) else { return Ok(()) };
        let (needed, path) = (DecimalBytes(estimate.cost.bytes), self.folder.path.display());
        Diagnostic::error(format!("this needs about {needed}, and `{path}` has {} free", DecimalBytes(free)))
            .hint("free some space, or ask for fewer samples, a smaller --size or fewer --layers")
            .fail()
    }

    /// Draws and stores the samples, calling `step` after each, and then writes the index. Returns the bytes written.
    pub fn finish(mut self, step: impl Fn() + Sync) -> Result<u64> {
        let _held = self.folder.hold(self.index.is_none())?;
        if self.index.is_some() {
            self.folder.sweep();
        }
        let (written, drawn) = (AtomicU64::new(0), std::mem::take(&mut self.drawn));
        let store = |sample: Sample| {
            written.fetch_add(self.folder.store(&sample)?, Relaxed);
            step();
            Ok(())
        };
        drawn.into_par_iter().try_for_each(store)?;
        self.draw(&Vec::from_iter(self.plants()), store)?;
        Ok(written.into_inner() + self.index.map_or(Ok(0), |index| index.write(&self.folder))?)
    }

    /// The pending views of each plant.
    fn plants(&self) -> impl Iterator<Item = &[u64]> {
        let views = self.plan.recipe.settings.views;
        self.pending.chunk_by(move |a, b| a / views == b / views)
    }

    fn most_abreast(&self) -> usize {
        (PIXELS_ABREAST / self.plan.recipe.canvas().area()).clamp(1, rayon::current_num_threads())
    }

    /// Draws plants side by side, until one fails. Each worker has a pool of its own: in a shared one, a thread that
    /// waited within one plant would take up another, and memory would have no bound.
    fn draw(&self, plants: &[&[u64]], keep: impl Fn(Sample) -> Result<()> + Sync) -> Result<()> {
        let (workers, next) = (self.most_abreast().min(plants.len()), AtomicUsize::new(0));
        let work = || {
            while let Some(views) = plants.get(next.fetch_add(1, Relaxed)) {
                let mut sitting = Sitting::new(&self.plan);
                let taken = views.iter().try_for_each(|&number| keep(sitting.take(number)?));
                taken.inspect_err(|_| next.store(plants.len(), Relaxed))?;
            }
            Ok(())
        };
        let threads = rayon::current_num_threads() / workers.max(1);
        let worker = || match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(work),
            Err(error) => Diagnostic::error(format!("cannot start a thread: {error}")).hint("lower --threads").fail(),
        };
        std::thread::scope(|scope| {
            let started = Vec::from_iter((0..workers).map(|_| scope.spawn(worker)));
            started
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}
