//! Models as meshes and point clouds.

use super::grammar::grow_row;
use super::{Model, record};
use crate::export::{Document, Game, obj, ply};
use crate::ifs::{self, Cloud};
use crate::output;
use crate::param::Value;
use crate::plant::{Detail, Geometry, Plant};
use crate::source::limits::counted;
use crate::source::{Diagnostic, File, Result};
use std::io::{self, Write};
use std::path::Path;

/// A kind of file that an [`Asset`] can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Binary glTF.
    Glb,
    /// glTF as text, with its data embedded.
    Gltf,
    /// Wavefront OBJ, with its materials and textures in files beside it.
    Obj,
    /// Binary PLY, with colours and labels.
    Ply,
}

impl Format {
    const EXTENSIONS: [(&str, Self); 4] =
        [("glb", Self::Glb), ("gltf", Self::Gltf), ("obj", Self::Obj), ("ply", Self::Ply)];

    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().map_or("glb".into(), |extension| extension.to_string_lossy().to_lowercase());
        let unknown = || {
            let error = Diagnostic::usage(format!("cannot export to `.{extension}`"));
            error
                .suggest(&extension, Self::EXTENSIONS.map(|known| known.0))
                .hint("`plantgen render` makes pictures")
                .into()
        };
        Self::EXTENSIONS.iter().find(|known| known.0 == extension).map(|known| known.1).ok_or_else(unknown)
    }
}

const GAME_FORMATS: &str = "`detail=game` makes a .glb or .gltf, which can say where its leaves are cut out";

/// Grammars as triangles, or a table as points.
pub struct Asset {
    name: String,
    record: serde_json::Value,
    inputs: Vec<File>,
    contents: Contents,
    bounce: bool,
}

enum Contents {
    Plant(Plant, Geometry),
    Game(Game),
    Cloud(Cloud),
}

impl Asset {
    /// Builds grammars side by side, or one table.
    pub fn new(models: &[Model]) -> Result<Self> {
        let first = models.first().ok_or_else(|| Diagnostic::usage("there is no model to export"))?;
        let contents = match first.code() {
            Some(code) if models.len() == 1 => Contents::Cloud(ifs::cloud(code, &first.parameters)?),
            Some(_) => {
                return Diagnostic::usage("a point cloud is of one table").hint("--each makes a file for each").fail();
            }
            None => {
                let plant = grow_row(models)?;
                match first.game(&plant)? {
                    Some(game) => Contents::Game(game),
                    None => plant.tessellate(first.detail()).map(|geometry| Contents::Plant(plant, geometry))?,
                }
            }
        };
        Ok(Self {
            name: first.name(),
            record: record(models),
            inputs: models.iter().flat_map(Model::inputs).collect(),
            contents,
            bounce: first.bounce(),
        })
    }

    /// What it holds, in a few words.
    pub fn summary(&self) -> String {
        let triangles = |count| counted(count, "triangle");
        match &self.contents {
            Contents::Plant(plant, geometry) => {
                format!("{}, {}", counted(plant.organs.len(), "organ"), triangles(geometry.triangles()))
            }
            Contents::Game(game) => format!("{}, a {} px atlas", triangles(game.triangles()), game.atlas.width()),
            Contents::Cloud(cloud) => counted(cloud.positions.len(), "point"),
        }
    }

    /// Writes it to a file, with any others that the format needs beside it, and returns their size. It replaces none
    /// of its models' files.
    pub fn save(&self, format: Format, path: &Path) -> Result<u64> {
        // Many importers take a space for the end of a name.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(|c: char| c.is_whitespace(), "_");
        let beside = match (&self.contents, format) {
            (Contents::Plant(_, geometry), Format::Obj) => obj::materials(geometry, &stem),
            (Contents::Game(_), Format::Obj | Format::Ply) => {
                return Diagnostic::usage(GAME_FORMATS)
                    .hint("name a .glb, or give `detail` a number such as 0.3")
                    .fail();
            }
            _ => Vec::new(),
        };
        let beside = Vec::from_iter(beside.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes)));
        beside.iter().map(|file| &*file.0).chain([path]).try_for_each(|path| output::protect(&self.inputs, path))?;
        let size = output::write(path, |out| self.write_as(format, &stem, out))?;
        beside.iter().try_fold(size, |size, (path, bytes)| Ok(size + output::write(path, |out| out.write_all(bytes))?))
    }

    /// Writes it to a stream. An OBJ needs [`Asset::save`] to have its materials.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_as(format, &self.name, out)
    }

    fn write_as(&self, format: Format, stem: &str, out: &mut dyn Write) -> io::Result<()> {
        let document = || match &self.contents {
            Contents::Plant(plant, geometry) => Document::of_plant(&self.name, plant, geometry, self.bounce),
            Contents::Game(game) => Document::of_game(&self.name, game),
            Contents::Cloud(cloud) => Document::of_cloud(&self.name, cloud),
        };
        let record = &self.record;
        match (format, &self.contents) {
            (Format::Glb, _) => document().write_glb(out, record),
            (Format::Gltf, _) => document().write_gltf(out, record),
            (_, Contents::Game(_)) => Err(io::Error::other(GAME_FORMATS)),
            (Format::Obj, Contents::Plant(_, geometry)) => obj::write_mesh(out, geometry, stem, record),
            (Format::Obj, Contents::Cloud(cloud)) => obj::write_cloud(out, cloud, record),
            (Format::Ply, Contents::Plant(plant, geometry)) => {
                ply::write_mesh(out, geometry, &ply::Labels::of(plant), record)
            }
            (Format::Ply, Contents::Cloud(cloud)) => ply::write_cloud(out, cloud, record),
        }
    }
}

impl Model {
    /// The detail of an export that is not for a game.
    pub(crate) fn detail(&self) -> Detail {
        Detail::Factor(self.parameters.get("detail").number().unwrap_or(1.0) as f32)
    }

    pub(super) fn is_game(&self) -> bool {
        self.parameters.get("detail").choice().is_some()
    }

    /// A plant as an asset for a game, if that is what `detail` asks for.
    pub(super) fn game(&self, plant: &Plant) -> Result<Option<Game>> {
        let budget = self.parameters.number("triangles") as usize;
        (self.is_game() && !plant.organs.is_empty()).then(|| Game::new(plant, budget, self.bounce())).transpose()
    }

    pub(super) fn bounce(&self) -> bool {
        self.parameters.find("bounce").is_some_and(|bounce| matches!(bounce.value, Value::Switch(true)))
    }
}
