//! Times one job through the library in a warm process, and prints the seconds of its best run.
//!
//! `cargo bench --bench library -- mesh|export|render MODEL [NAME=VALUE]...`

use plantgen::plant::Detail;
use plantgen::{Asset, Canvas, Format, Model, Studio};
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

const RUNS: usize = 7;
const USAGE: &str = "give a job (mesh, export or render), a model, and any NAME=VALUE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    let [job, path, settings @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (mut best, mut file) = (f64::INFINITY, Vec::new());
    for _ in 0..RUNS {
        let start = Instant::now();
        let mut model = Model::open(path, None)?;
        for setting in settings {
            let (name, value) = setting.split_once('=').ok_or(USAGE)?;
            model.set(name, value)?;
        }
        let models = [model];
        file.clear();
        match job.as_str() {
            "mesh" => drop(black_box(models[0].grow()?.tessellate(Detail::Factor(1.0))?)),
            "export" => Asset::new(&models)?.write(Format::Glb, &mut file)?,
            "render" => {
                let frame = Studio::default().render(&models, Canvas::new(512, 512)?)?;
                frame.write_png(&mut file, &plantgen::record(&models))?;
            }
            _ => return Err(USAGE.into()),
        }
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{best}");
    Ok(())
}
