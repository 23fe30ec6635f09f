//! `plantgen dataset`

use super::Terminal;
use super::options::{Options, assignment};
use super::render::size;
use super::terminal::print;
use crate::dataset::{Estimate, Format, Index, Layer, Level, Plan, Run, Settings, Shard, Shares};
use crate::source::limits::counted;
use crate::source::{Diagnostic, Result, limits};
use indicatif::{DecimalBytes, HumanCount, HumanDuration};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Make labelled pictures for training; the same command resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plantgen dataset peony.easyl -n 1000 -o data --vary bloom=0..1 --vary form=rose,crown
  plantgen dataset peony.easyl shrub.easyl -n 500 -o beds --vary bed=4..9 --level plant --format coco,yolo
  plantgen dataset dune.ifs -n 100000 -o dunes --size 640x360 --shard 0/8")]
pub struct Dataset {
    /// Grammars or IFS tables, each of which is a class
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// How many samples; a larger number extends a dataset
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=limits::SAMPLES))]
    count: u64,
    /// The folder: new, empty, or this same dataset
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Each picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "512x512", value_parser = size)]
    size: (u32, u32),
    /// How closely a plant's light is worked out [default: standard]
    #[arg(long, value_parser = ["draft", "standard", "best", "reference"])]
    quality: Option<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    samples: Samples,
    #[command(flatten)]
    labels: Labels,
    /// Make only part I of N, from 0; the same command without it then writes the index
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Print the estimate of time, bytes and files, and write nothing
    #[arg(long, help_heading = "Long runs")]
    dry_run: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Samples")]
struct Samples {
    /// Sample a parameter from LOW..HIGH or from a,b,c
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// Vary only the seed and what --vary names, not the plant, camera, light and ground
    #[arg(long)]
    fixed: bool,
    /// Pictures of each plant, which stay in one split
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=limits::SAMPLES))]
    views: u64,
    /// A folder of photos to stand plants before
    #[arg(long, value_name = "DIR")]
    backgrounds: Option<String>,
    /// The shares of train, val and test
    #[arg(long, value_name = "SHARES", default_value = "80,10,10")]
    split: Shares,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Labels")]
struct Labels {
    /// What one instance is
    #[arg(long, default_value = "part", ignore_case = true)]
    level: Level,
    /// Take a plant's class from this parameter, not from its model
    #[arg(long, value_name = "NAME")]
    class_by: Option<String>,
    /// Leave out instances with fewer visible pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 1)]
    min_area: u32,
    /// What is stored for each sample
    #[arg(long, value_delimiter = ',', default_value = "images,ids,depth", ignore_case = true)]
    layers: Vec<Layer>,
    /// Points in each cloud of the layer `points`
    #[arg(long, value_name = "N", default_value_t = Settings::CLOUD, value_parser = clap::value_parser!(u32).range(1..=limits::CLOUD_POINTS as i64))]
    cloud: u32,
    /// Label formats; more can be added later, with nothing drawn again [default: coco]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    format: Vec<Format>,
    /// Samples in each COCO or tar file [default: a whole split in COCO, and 1000 in a tar]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::SAMPLES))]
    per_file: Option<u64>,
}

impl Dataset {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let options = self.options.clone().with("quality", &self.quality);
        let plan = Plan::new(options.open(&self.models, terminal)?, self.settings(&options)?)?;
        let index = Index::new(self.count, self.labels.format, self.labels.per_file);
        let mut run = Run::new(plan, &self.output, index, self.shard)?;
        let (estimate, kept) = (run.estimate()?, run.kept);
        if self.dry_run {
            return print(&format!("{}\n", describe(&estimate, kept))).and(run.check_space(&estimate));
        }
        terminal.note(&describe(&estimate, kept));
        run.check_space(&estimate)?;
        let bar = terminal.progress(estimate.samples);
        let bytes = run.finish(|| bar.inc(1));
        bar.finish_and_clear();
        let rest = if self.shard.is_some() { "; run it without --shard to write the index" } else { " and the index" };
        let (samples, folder) = (counted(estimate.samples as usize, "sample"), self.output.display());
        terminal.note(&format!("wrote {folder} ({}): {samples}{rest}", DecimalBytes(bytes?)));
        Ok(())
    }

    fn settings(&self, options: &Options) -> Result<Settings> {
        let (Self { samples, labels, .. }, mut vary) = (self, BTreeMap::new());
        if let Some((name, _)) =
            samples.vary.iter().find(|(name, values)| vary.insert(name.clone(), values.clone()).is_some())
        {
            return Diagnostic::usage(format!("`{name}` is varied twice")).hint("give it one --vary").fail();
        }
        Ok(Settings {
            size: self.size.into(),
            level: labels.level,
            layers: labels.layers.iter().copied().collect(),
            split: samples.split,
            views: samples.views,
            min_area: labels.min_area.max(1),
            cloud: labels.cloud,
            class_by: labels.class_by.clone(),
            backgrounds: samples.backgrounds.clone(),
            fixed: samples.fixed,
            set: options.settings.iter().cloned().collect(),
            vary,
        })
    }
}

fn describe(&Estimate { samples, time, cost }: &Estimate, kept: u64) -> String {
    let there = if kept > 0 { format!("{} there already; ", counted(kept as usize, "sample")) } else { String::new() };
    let (time, bytes, files) = (HumanDuration(time), DecimalBytes(cost.bytes), HumanCount(cost.files));
    match (samples, cost.bytes) {
        (0, 0) => format!("{there}none to draw"),
        (0, _) => format!("{there}none to draw, and about {bytes} of labels to write"),
        _ => format!("{there}{} to draw: about {time}, {bytes} and {files} files", counted(samples as usize, "sample")),
    }
}
