//! Pictures and meshes of plants from L-systems and IFS tables, with no GPU.
//!
//! A [`Model`] is a grammar or a table, with a value for each of its parameters. A [`Studio`] draws models as a
//! [`Frame`], and an [`Asset`] is their mesh.
//!
//! ```
//! use plantgen::{Asset, Canvas, Format, Model, Studio};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut flower = Model::open("peony-flower.easyl", None)?;
//! flower.set("form", "lotus")?;
//! assert_eq!(flower.grow()?.census()["petal"], 24);
//!
//! let models = [flower];
//! let frame = Studio::default().render(&models, Canvas::new(160, 120)?)?;
//! let (mut png, mut glb) = (Vec::new(), Vec::new());
//! frame.write_png(&mut png, &plantgen::record(&models))?;
//! Asset::new(&models)?.write(Format::Glb, &mut glb)?;
//! assert!(png.starts_with(b"\x89PNG") && glb.starts_with(b"glTF"));
//! # Ok(())
//! # }
//! ```

mod cli;
mod dataset;
mod dunes;
mod export;
mod expr;
mod figure;
mod frame;
mod ifs;
mod lsystem;
mod maths;
mod model;
mod organ;
mod output;
mod param;
pub mod plant;
mod random;
mod render;
mod simd;
mod source;
mod view;

pub use cli::run;
pub use frame::{Camera, Canvas, Frame, Labels};
pub use model::{Asset, Format, Model, Studio, record};
pub use param::{Kind, Parameter, Parameters, Value};
pub use source::{Diagnostic, Error, Result, Severity, Span};
