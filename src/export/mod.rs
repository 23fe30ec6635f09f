//! Plants and point clouds as files for other programs.

mod animation;
mod buffer;
mod container;
mod game;
mod gltf;
mod layout;
mod materials;
pub mod obj;
pub mod ply;
mod shade;
mod tracks;

pub use animation::Clip;
pub use game::Game;
pub use gltf::Document;

use crate::organ::Material;
use crate::param::{Kind, Parameter};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

/// Roughness for a gloss of 0, and of 1.
const ROUGHNESS: [f32; 2] = [0.9, 0.25];

/// The parameters of a plant's export.
pub fn parameters() -> Vec<Parameter> {
    let detail = Parameter::new("detail", Kind::Number(0.05, 8.0)).choices(["game"]).default("1");
    let triangles = Parameter::new("triangles", Kind::Whole(500.0, 1e6)).default("59000");
    let bounce = Parameter::new("bounce", Kind::Switch).default("on");
    vec![
        detail.about("Export", "Multiplies the rows and columns of every organ's mesh, or makes an asset for a game"),
        triangles.about("Export", "The most triangles in an asset for a game"),
        bounce.about("Export", "Tints a glTF's colours by the light that bounces inside the plant"),
    ]
}

fn roughness(material: &Material) -> f32 {
    ROUGHNESS[0] + (ROUGHNESS[1] - ROUGHNESS[0]) * material.gloss
}

/// A picture as a PNG file.
fn png<P: image::PixelWithColorType<Subpixel = u8>>(picture: &image::ImageBuffer<P, Vec<u8>>) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Level(2), FilterType::Paeth);
    picture.write_with_encoder(encoder).expect("a picture can be encoded in memory");
    file
}

/// A user's name for something as one word, for a format that ends names at spaces and lines.
fn word(name: &str) -> String {
    let word = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c), "_");
    if word.is_empty() { "_".into() } else { word }
}

/// How a file was made, on one line of ASCII, which is all that a comment is sure to hold.
fn comment(record: &serde_json::Value) -> String {
    let escaped = |unit: u16| if unit < 127 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
    record.to_string().encode_utf16().map(escaped).collect()
}
