//! A plan's pictures as files: stills with their labels, animations, or one contact sheet.

use super::Terminal;
use super::batch::{Job, Plan};
use super::motion::Timeline;
use super::names::{self, Claims};
use super::progress::Written;
use crate::frame::{Animation, Frame, Sheet};
use crate::source::limits::counted;
use crate::source::{Diagnostic, Error, Result};
use crate::{Canvas, Studio, model, output};
use indicatif::ProgressBar;
use serde_json::json;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// A picture that is given no size.
pub const USUAL: Canvas = Canvas { width: 1920, height: 1080, labels: false };
/// The pixels that may be in work at once, when jobs share the threads.
const PIXELS_ABREAST: usize = 1 << 24;

/// What is to be drawn.
pub struct Shoot<'a> {
    pub plan: &'a Plan,
    pub timeline: &'a Timeline,
    pub canvas: Canvas,
    pub terminal: &'a Terminal,
}

/// The patterns of the files' names.
pub struct Outputs {
    pub picture: PathBuf,
    pub ids: Option<PathBuf>,
    pub depth: Option<PathBuf>,
}

/// Whether a path ends in an extension, in any letter case.
fn ends_in(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Refuses a name that promises a format which the file would not have.
fn check_extension(path: &Path, known: &[&str]) -> Result<()> {
    match path.extension() {
        Some(extension) if !known.iter().any(|known| ends_in(path, known)) => {
            Diagnostic::usage(format!("cannot write `{}` as `.{}`", path.display(), extension.display()))
                .hint(format!("end its name with .{}; `plantgen export` makes meshes", known.join(" or .")))
                .fail()
        }
        _ => Ok(()),
    }
}

impl Shoot<'_> {
    /// Writes a file or more for each job. Returns them, and the errors of the jobs that failed.
    pub fn files(&self, outputs: &Outputs) -> Result<(Vec<Written>, Vec<Diagnostic>)> {
        // Frames go into one file, unless its name tells them apart.
        let animated = self.timeline.variations().iter().map(|variation| &*variation.name);
        let is_film =
            self.timeline.moves() && !animated.chain(["frame"]).any(|name| names::has(&outputs.picture, name));
        let gif = ends_in(&outputs.picture, "gif");
        check_extension(&outputs.picture, if is_film { &["png", "apng", "gif"] } else { &["png", "svg"] })?;
        [&outputs.ids, &outputs.depth].into_iter().flatten().try_for_each(|path| check_extension(path, &["png"]))?;
        self.claim(outputs, is_film)?;
        let (bar, mut written) = (self.terminal.progress(self.pictures()), Vec::new());
        let work = |job: &Job, studio: &mut Studio| {
            let mut files = Vec::new();
            let mut camera = self.camera(job, studio, &bar)?;
            let mut draw = |index: u64| {
                let (moment, frame) = camera(index)?;
                files.extend(write_layers(outputs, &moment, &frame, !is_film)?);
                Ok(frame)
            };
            if is_film {
                let film = self.film(&names::destination(&outputs.picture, job)?, gif, job, draw)?;
                files.insert(0, film);
            } else {
                (0..self.timeline.frames).try_for_each(|index| draw(index).map(drop))?;
            }
            Ok(files)
        };
        let errors = self.run(work, |files| written.extend(files));
        Ok((written, errors))
    }

    /// Writes every frame of every job into one picture. A job that fails leaves its place empty.
    pub fn sheet(&self, pattern: &Path) -> Result<(Vec<Written>, Vec<Diagnostic>)> {
        check_extension(pattern, &["png"])?;
        let all = Job { models: self.plan.models(), index: 0, frame: None, caption: Vec::new() };
        names::destination(pattern, &all)?;
        let mut sheet = Sheet::new(self.canvas, self.pictures() as usize)?;
        let (bar, mut records) = (self.terminal.progress(self.pictures()), Vec::new());
        let work = |job: &Job, studio: &mut Studio| {
            (0..self.timeline.frames).map(self.camera(job, studio, &bar)?).collect::<Result<Vec<_>>>()
        };
        let errors = self.run(work, |pictures| {
            for (job, frame) in pictures {
                let caption = if job.caption.is_empty() { job.models[0].stem() } else { job.caption.join(" ") };
                sheet.place((job.index * self.timeline.frames + job.frame.unwrap_or(0)) as usize, &frame, &caption);
                records.push(caption);
            }
        });
        if records.is_empty() {
            return Err(Error(errors));
        }
        let (frame, path, mut record) =
            (sheet.finish(), names::destination(pattern, &all)?, model::record(&all.models));
        let contents = format!("{} pictures, {}x{}", records.len(), frame.width, frame.height);
        record["sheet"] = records.into();
        let bytes = output::write(&path, |out| frame.write_png(out, &record))?;
        Ok((vec![Written { path, bytes, contents }], errors))
    }

    fn pictures(&self) -> u64 {
        self.plan.count().saturating_mul(self.timeline.frames)
    }

    /// Does enough jobs at once to keep the threads busy, unless the pictures are large. Each hands its studio on, so
    /// another view of one plant finds the light solved.
    fn run<T: Send>(
        &self,
        work: impl Fn(&Job, &mut Studio) -> Result<T> + Sync,
        keep: impl FnMut(T),
    ) -> Vec<Diagnostic> {
        let abreast = (PIXELS_ABREAST / self.canvas.area()).clamp(1, 4 * rayon::current_num_threads());
        let studios = Mutex::new(Vec::<Studio>::new());
        let idle = || studios.lock().unwrap_or_else(PoisonError::into_inner);
        let in_studio = |job: &Job| {
            let mut studio = idle().pop().unwrap_or_default();
            let done = work(job, &mut studio);
            idle().push(studio);
            done
        };
        self.plan.run(abreast, in_studio, keep)
    }

    /// Checks every name before anything is drawn.
    fn claim(&self, outputs: &Outputs, is_film: bool) -> Result<()> {
        let (mut claims, inputs) = (Claims::allow(self.pictures())?, self.plan.models());
        let fields = self.plan.stem() + if self.timeline.moves() { "-{frame}" } else { "" };
        for index in 0..self.plan.count() {
            let job = self.plan.job(index)?;
            if is_film {
                claims.claim(&outputs.picture, &job, &inputs, &self.plan.stem())?;
            }
            let still = (!is_film).then_some(&outputs.picture);
            for frame in 0..self.timeline.frames {
                let moment = self.timeline.frame(&job, frame)?;
                let mut patterns = still.into_iter().chain(&outputs.ids).chain(&outputs.depth);
                patterns.try_for_each(|pattern| claims.claim(pattern, &moment, &inputs, &fields))?;
            }
        }
        Ok(())
    }

    /// What draws a job's frames.
    fn camera(
        &self,
        job: &Job,
        studio: &mut Studio,
        bar: &ProgressBar,
    ) -> Result<impl FnMut(u64) -> Result<(Job, Frame)>> {
        let job = self.timeline.steady(job, studio, self.canvas)?;
        Ok(move |index| {
            let moment = self.timeline.frame(&job, index)?;
            let frame = studio.render(&moment.models, self.canvas)?;
            bar.inc(1);
            Ok((moment, frame))
        })
    }

    fn film(&self, path: &Path, gif: bool, job: &Job, mut draw: impl FnMut(u64) -> Result<Frame>) -> Result<Written> {
        let Timeline { frames, rate, .. } = *self.timeline;
        let animation =
            Animation { canvas: self.canvas, frames: frames as u32, rate, record: &self.timeline.record(job)? };
        // A frame that cannot be drawn ends the write, and is the error to show.
        let mut failure = None;
        let next = |index: u32| {
            let drawn = draw(index.into()).and_then(|frame| names::protect(&job.models, path).map(|()| frame));
            drawn.map_err(|error| io::Error::other(failure.insert(error).to_string()))
        };
        let written = output::write(path, |out| match gif {
            true => animation.write_gif(out, next),
            false => animation.write_apng(out, next),
        });
        let bytes = failure.map_or(written, Err)?;
        let contents = format!("{frames} frames, {}x{}", self.canvas.width, self.canvas.height);
        Ok(Written { path: path.into(), bytes, contents })
    }
}

/// Writes a frame's labels, if they are wanted, and perhaps its colour. If the ids do not fit, nothing is written.
fn write_layers(outputs: &Outputs, job: &Job, frame: &Frame, with_colour: bool) -> Result<Vec<Written>> {
    let record = model::record(&job.models);
    let mut layers = Vec::new();
    if let (Some(pattern), Some(labels)) = (&outputs.ids, &frame.labels) {
        let instances = labels.instances(|id| id)?;
        let (count, path) = (instances.sources.len(), names::destination(pattern, job)?);
        let contents = counted(count, "instance");
        layers.push((path, instances.pixels, ("instances", json!(count)), contents));
    }
    if let (Some(pattern), Some(labels)) = (&outputs.depth, &frame.labels) {
        let (depths, path) = (labels.depths(), names::destination(pattern, job)?);
        layers.push((
            path,
            depths.pixels,
            ("depth_unit", json!(depths.unit)),
            format!("in units of {} m", depths.unit),
        ));
    }
    let mut files = Vec::new();
    if with_colour {
        let path = names::destination(&outputs.picture, job)?;
        let bytes = match ends_in(&path, "svg") {
            true => output::write(&path, Studio::svg(&job.models, Canvas::new(frame.width, frame.height)?)?)?,
            false => output::write(&path, |out| frame.write_png(out, &record))?,
        };
        files.push(Written { path, bytes, contents: format!("{}x{}", frame.width, frame.height) });
    }
    for (path, pixels, (name, value), contents) in layers {
        let mut record = record.clone();
        record[name] = value;
        let bytes = output::write(&path, |out| frame.write_layer(out, &pixels, &record))?;
        files.push(Written { path, bytes, contents });
    }
    Ok(files)
}
