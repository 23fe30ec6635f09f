//! `plantgen render`

use super::Terminal;
use super::batch::Batch;
use super::motion::Motion;
use super::options::Options;
use super::pictures::{Outputs, Shoot, USUAL};
use crate::Canvas;
use crate::frame::Sheet;
use crate::source::{Error, Result};
use std::path::PathBuf;

/// Make a picture, a batch of them or an animation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plantgen render dune.ifs -o scene.png
  plantgen render peony.easyl --size 512x512 -n 10 -o 'bush-{seed}.png' --ids 'ids-{seed}.png'
  plantgen render dune.ifs --vary season=spring,late-autumn,winter --sheet
  plantgen render tree.ifs --animate wind=0..28 --size 640x480 -o sway.gif")]
pub struct Render {
    /// Grammars or IFS tables: files, or the names of bundled models
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// The picture; fields such as {seed} name those of a batch [default: the model's name, with .png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Each picture's size in pixels [default: 1920x1080, or less on a sheet]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u32, u32)>,
    /// How many points of a table's attractor are drawn, such as 1e8
    #[arg(long, value_name = "N")]
    points: Option<String>,
    /// One organ or group of a grammar, alone; `plantgen info` lists them
    #[arg(long, value_name = "NAME")]
    organ: Option<String>,
    /// How closely a plant's light is worked out [default: standard]
    #[arg(long, value_parser = ["draft", "standard", "best", "reference"])]
    quality: Option<String>,
    /// Also write which organ or tree each pixel shows, as a 16-bit PNG
    #[arg(long, value_name = "FILE", conflicts_with = "sheet")]
    ids: Option<PathBuf>,
    /// Also write each pixel's depth, as a 16-bit PNG that records its unit
    #[arg(long, value_name = "FILE", conflicts_with = "sheet")]
    depth: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    motion: Motion,
}

/// `WIDTHxHEIGHT`, or one number for a square.
pub fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width.trim().parse().ok().zip(height.trim().parse().ok()).ok_or("write WIDTHxHEIGHT, such as 1920x1080")
}

impl Render {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let size = self.size.map(|(width, height)| Canvas::new(width, height)).transpose()?;
        let options =
            self.options.with("points", &self.points).with("organ", &self.organ).with("quality", &self.quality);
        let plan = &self.batch.plan(&self.models, &options, terminal)?;
        let timeline = &self.motion.timeline(&plan.models())?;
        let (written, errors) = if plan.has_sheet() {
            let canvas =
                size.unwrap_or(Sheet::usual_tile(USUAL, plan.count().saturating_mul(timeline.frames) as usize));
            Shoot { plan, timeline, canvas, terminal }.sheet(&self.output.unwrap_or("{model}-sheet.png".into()))?
        } else {
            let canvas = Canvas { labels: self.ids.is_some() || self.depth.is_some(), ..size.unwrap_or(USUAL) };
            let picture = self.output.unwrap_or((plan.stem() + ".png").into());
            Shoot { plan, timeline, canvas, terminal }.files(&Outputs { picture, ids: self.ids, depth: self.depth })?
        };
        terminal.wrote(&written);
        Error::unless(errors, ())
    }
}
