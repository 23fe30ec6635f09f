//! The options that make many outputs from one command, and the jobs that they come to.

use super::Terminal;
use super::options::{Options, announce};
use crate::model::{self, Model, find};
use crate::param::Variation;
use crate::source::{Diagnostic, Error, Result, Severity, limits};
use rayon::prelude::*;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Batches")]
pub struct Batch {
    /// How many to make, with seeds that count up from --seed
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::OUTPUTS))]
    count: Option<u64>,
    /// Sample a parameter from LOW..HIGH or from a,b,c; without -n, lists give every combination
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Variation>,
    /// Make one for each model, and for each entry of a file
    #[arg(long)]
    each: bool,
    /// Make one contact sheet, with captions
    #[arg(long)]
    pub sheet: bool,
}

/// Every job of a command: each group of models, in each sample.
pub struct Plan {
    groups: Vec<Vec<Model>>,
    samples: u64,
    batch: Batch,
    /// What stopped some models of `--each` from being read. The rest go ahead.
    unread: Vec<Diagnostic>,
}

/// The models of one output, with their values set.
#[derive(Clone)]
pub struct Job {
    pub models: Vec<Model>,
    /// Its place in the plan.
    pub index: u64,
    /// Its place in an animation.
    pub frame: Option<u64>,
    /// What tells it from the other jobs.
    pub caption: Vec<String>,
}

impl Batch {
    /// Opens the models, and checks every value before any work is done.
    pub fn plan(self, paths: &[PathBuf], options: &Options, terminal: &Terminal) -> Result<Plan> {
        let (mut models, unread) =
            if self.each { open_each(paths, options, terminal) } else { (options.open(paths, terminal)?, Vec::new()) };
        if models.is_empty() {
            return Err(Error(unread));
        }
        options.apply(&mut models)?;
        model::check_variations(&models, &self.vary)?;
        let lists = self.vary.iter().filter_map(Variation::list);
        let samples = self.count.unwrap_or_else(|| lists.fold(1, |all, list| all.saturating_mul(list.len() as u64)));
        let groups = if self.each { models.into_iter().map(|model| vec![model]).collect() } else { vec![models] };
        Ok(Plan { groups, samples, batch: self, unread })
    }
}

fn open_each(paths: &[PathBuf], options: &Options, terminal: &Terminal) -> (Vec<Model>, Vec<Diagnostic>) {
    let (mut models, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        // A file that cannot be read says so when it is opened.
        let entries = Model::entries_of(path).unwrap_or_default();
        let all = entries.iter().map(|entry| Some(entry.as_str())).collect();
        let wanted = if options.entry.is_some() || entries.is_empty() { vec![options.entry.as_deref()] } else { all };
        let opened = wanted.into_iter().map(|entry| Model::open(path, entry).map_err(|error| errors.extend(error.0)));
        for (index, model) in opened.flatten().enumerate() {
            if index == 0 {
                announce(&model, terminal);
            }
            terminal.report(model.warnings());
            models.push(model);
        }
    }
    (models, errors)
}

impl Plan {
    /// How many jobs there are.
    pub fn count(&self) -> u64 {
        self.samples.saturating_mul(self.groups.len() as u64)
    }

    /// Every model of every job.
    pub fn models(&self) -> Vec<Model> {
        self.groups.concat()
    }

    /// Whether a contact sheet is wanted.
    pub fn has_sheet(&self) -> bool {
        self.batch.sheet
    }

    /// The fields that give every job a name of its own.
    pub fn stem(&self) -> String {
        let lists = self.batch.vary.iter().filter(|variation| variation.list().is_some());
        let sample = match self.batch.count {
            _ if self.samples == 1 => String::new(),
            Some(_) => "-{seed}".into(),
            None => lists.map(|variation| format!("-{{{}}}", variation.name)).collect(),
        };
        format!("{}{sample}", if self.batch.each { "{name}" } else { "{model}" })
    }

    /// The job at an index.
    pub fn job(&self, index: u64) -> Result<Job> {
        let (group, sample) = (&self.groups[(index / self.samples) as usize], index % self.samples);
        let mut job = Job { models: group.clone(), index, frame: None, caption: Vec::new() };
        if self.batch.each {
            job.caption.push(group[0].entry().map_or_else(|| group[0].stem(), str::to_owned));
        }
        let seed = group[0].parameters().number("seed") as u64;
        if self.batch.count.is_some() {
            job.set("seed", &(seed + sample).to_string())?;
        }
        // Combinations count like the digits of a number, with the last list fastest.
        let mut worth = self.samples;
        for variation in &self.batch.vary {
            let listed = variation.list().filter(|_| self.batch.count.is_none()).map(|list| {
                worth /= list.len() as u64;
                Ok(list[(sample / worth) as usize % list.len()].clone())
            });
            if let Some(parameter) = find(group, &variation.name) {
                job.set(
                    &model::spelt(group, &variation.name)?,
                    &listed.unwrap_or_else(|| variation.sample(parameter, seed, sample))?,
                )?;
            }
        }
        Ok(job)
    }

    /// Does the jobs, `abreast` at a time, and gives their results to `keep` in order. One that fails does not stop the
    /// others, until many have. Returns the errors.
    pub fn run<T: Send>(
        &self,
        abreast: usize,
        work: impl Fn(&Job) -> Result<T> + Sync,
        mut keep: impl FnMut(T),
    ) -> Vec<Diagnostic> {
        let attempt = |index| {
            let job = self.job(index)?;
            work(&job).map_err(|error| Error(error.0.into_iter().map(|found| self.blame(found, &job)).collect()))
        };
        let mut errors = Vec::new();
        for first in (0..self.count()).step_by(abreast) {
            let indices = first..self.count().min(first + abreast as u64);
            for result in indices.into_par_iter().map(attempt).collect::<Vec<_>>() {
                result.map_or_else(|error| errors.extend(error.0), &mut keep);
            }
            if errors.len() > limits::ERRORS {
                break;
            }
        }
        [self.unread.clone(), errors].concat()
    }

    fn blame(&self, found: Diagnostic, job: &Job) -> Diagnostic {
        if self.count() > 1 && found.severity != Severity::Warning {
            return found.hint(format!("this was for {}", job.caption.join(", ")));
        }
        found
    }
}

impl Job {
    /// Gives a value to each of its models that has the parameter, and adds it to the caption.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.caption.retain(|words| !words.starts_with(&format!("{name}=")));
        self.caption.push(format!("{name}={value}"));
        model::set(&mut self.models, name, value)
    }
}
