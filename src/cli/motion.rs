//! `--animate`: a job into its frames.

use super::batch::Job;
use crate::model::{check_variations, find, spelt};
use crate::param::Variation;
use crate::render::{self, Subject};
use crate::source::{Result, limits};
use crate::{Canvas, Model, Studio};

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
pub struct Motion {
    /// Sweep a parameter over FROM..TO, or step it through a,b,c
    #[arg(long, value_name = "NAME=VALUES")]
    pub animate: Vec<Variation>,
    /// How many frames [default: one for each whole or listed value, or else 48]
    #[arg(long, value_name = "N", requires = "animate", value_parser = clap::value_parser!(u64).range(1..=limits::OUTPUTS))]
    frames: Option<u64>,
    /// Frames a second [default: 25, or 2 with one frame for each value]
    #[arg(long, value_name = "N", requires = "animate", value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: Option<u16>,
}

/// The frames that every job has. A still picture has one.
pub struct Timeline {
    variations: Vec<Variation>,
    pub frames: u64,
    pub rate: u16,
    /// Whether there are values between those of two frames.
    pub smooth: bool,
}

impl Motion {
    /// Checks the values, and settles the length.
    pub fn timeline(self, models: &[Model]) -> Result<Timeline> {
        const SMOOTH: (u64, u16) = (48, 25);
        const SLIDES_A_SECOND: u16 = 2;
        check_variations(models, &self.animate)?;
        let count = |variation: &Variation| variation.count(find(models, &variation.name)?);
        let slides = self.animate.iter().map(count).try_fold(1, |most, count| Some(count?.max(most)));
        let frames = self.frames.or(slides).unwrap_or(SMOOTH.0);
        let rate = self.fps.unwrap_or(if slides == Some(frames) { SLIDES_A_SECOND } else { SMOOTH.1 });
        Ok(Timeline { variations: self.animate, frames, rate, smooth: slides.is_none() })
    }
}

impl Timeline {
    /// One frame, in which nothing moves.
    pub const STILL: Self = Self { variations: Vec::new(), frames: 1, rate: 1, smooth: false };

    /// What is animated.
    pub fn variations(&self) -> &[Variation] {
        &self.variations
    }

    /// Whether anything is animated.
    pub fn moves(&self) -> bool {
        !self.variations.is_empty()
    }

    /// A job at one of its frames.
    pub fn frame(&self, job: &Job, frame: u64) -> Result<Job> {
        self.moment(job, frame, self.frames)
    }

    /// A job at one of `count` evenly spaced moments.
    pub fn moment(&self, job: &Job, frame: u64, count: u64) -> Result<Job> {
        let mut moment = Job { frame: self.moves().then_some(frame), ..job.clone() };
        moment.models.iter_mut().for_each(|model| model.may_be_empty = frame + 1 < count);
        for variation in &self.variations {
            if let Some(parameter) = find(&job.models, &variation.name) {
                moment.set(&spelt(&job.models, &variation.name)?, &variation.frame(parameter, frame, count)?)?;
            }
        }
        Ok(moment)
    }

    /// The job with a camera that holds every frame, and so does not chase a plant as it grows or turns.
    pub fn steady(&self, job: &Job, studio: &mut Studio, canvas: Canvas) -> Result<Job> {
        const GLANCES: u64 = 4;
        let mut job = job.clone();
        if !self.moves() || job.models[0].code().is_some() || job.models.iter().all(crate::Model::is_flat) {
            return Ok(job);
        }
        let glances = (0..GLANCES).rev().map(|glance| self.frame(&job, glance * (self.frames - 1) / (GLANCES - 1)));
        let mut plants = glances.map(|moment| studio.plant(&moment?.models)).collect::<Result<Vec<_>>>()?;
        plants.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
        let subjects: Vec<&dyn Subject> = plants.iter().map(|plant| &**plant as &dyn Subject).collect();
        let turning = self.variations.iter().any(|variation| variation.name.eq_ignore_ascii_case("azimuth"));
        let mut parameters = self.frame(&job, 0)?.models[0].parameters().clone();
        render::hold_still(&subjects, &mut parameters, turning, canvas)?;
        for name in ["target", "distance"] {
            job.models[0].set(name, &parameters.get(name).to_string())?;
        }
        Ok(job)
    }

    /// How an animation was made: its first frame's record, and what moves.
    pub fn record(&self, job: &Job) -> Result<serde_json::Value> {
        let mut record = crate::model::record(&self.frame(job, 0)?.models);
        let values = |name: &str| {
            let value = |frame| Ok(find(&self.frame(job, frame)?.models, name).map(|found| found.value.json()));
            (0..self.frames).map(value).collect::<Result<Vec<_>>>()
        };
        for variation in &self.variations {
            record["animate"][&variation.name] = values(&variation.name)?.into();
        }
        Ok(record)
    }
}
