//! Wavefront OBJ. As Blender writes it, a vertex's colour is sRGB and a material's is linear.

use super::{comment, png, word};
use crate::frame::colour;
use crate::ifs::Cloud;
use crate::organ::{Material, Mesh};
use crate::plant::{Geometry, Piece};
use glam::{U8Vec3, Vec3};
use rayon::prelude::*;
use std::io::{self, Write};
use std::sync::Arc;

/// Pieces are turned into text side by side, in batches of about this many vertices.
const BATCH: usize = 1 << 18;

/// The pieces of one material, under a name that no other has.
struct Object<'a> {
    name: String,
    material: &'a Arc<Material>,
    pieces: Vec<&'a Piece>,
}

fn objects(geometry: &Geometry) -> Vec<Object<'_>> {
    let mut objects: Vec<Object> = Vec::new();
    for piece in &geometry.pieces {
        let material = &geometry.meshes[piece.mesh as usize].material;
        match objects.iter_mut().find(|object| Arc::ptr_eq(object.material, material)) {
            Some(object) => object.pieces.push(piece),
            None => {
                let mut name = word(&material.name);
                while objects.iter().any(|object| object.name == name) {
                    name = format!("{name}-{}", objects.len() + 1);
                }
                objects.push(Object { name, material, pieces: vec![piece] });
            }
        }
    }
    objects
}

/// Writes an object for each material. Those are in the files that [`materials`] gives for the same `stem`.
pub fn write_mesh(out: &mut dyn Write, geometry: &Geometry, stem: &str, record: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "# plantgen {}\nmtllib {stem}.mtl", comment(record))?;
    let (mesh, mut next) = (|piece: &Piece| &geometry.meshes[piece.mesh as usize], [1, 1]);
    for Object { name, pieces, .. } in objects(geometry) {
        writeln!(out, "o {name}\nusemtl {name}")?;
        let numbered = pieces.into_iter().map(|piece| {
            let counts = [next[0] + mesh(piece).vertices.len(), next[1] + mesh(piece).uvs.len()];
            (piece, std::mem::replace(&mut next, counts))
        });
        for batch in Vec::from_iter(numbered).chunk_by(|a, b| a.1[0] / BATCH == b.1[0] / BATCH) {
            let texts = batch.par_iter().map(|&(piece, first)| text(&geometry.posed(piece), first));
            texts.collect::<Vec<_>>().iter().try_for_each(|text| out.write_all(&text.0))?;
        }
    }
    Ok(())
}

/// A mesh whose vertices and texture coordinates are numbered from these.
fn text(mesh: &Mesh, [vertices, uvs]: [usize; 2]) -> Text {
    let mut text = Text(Vec::with_capacity(200 * mesh.vertices.len()));
    for vertex in &mesh.vertices {
        text.put("v").exact(&vertex.position.to_array()).rough(colour::encode(vertex.colour) / 255.0);
        text.put("\nvn").rough(vertex.normal).put("\n");
    }
    for uv in &mesh.uvs {
        text.put("vt").exact(&[uv.x, 1.0 - uv.y]).put("\n");
    }
    let (mut digits, mut uv_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    for triangle in mesh.triangles() {
        text.put("f");
        for corner in triangle {
            let vertex = digits.format(vertices + corner as usize);
            let uv = if mesh.uvs.is_empty() { "" } else { uv_digits.format(uvs + corner as usize) };
            text.put(" ").put(vertex).put("/").put(uv).put("/").put(vertex);
        }
        text.put("\n");
    }
    text
}

/// Lines of numbers, made several times faster than by `write!`.
#[derive(Default)]
struct Text(Vec<u8>);

impl Text {
    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    /// Numbers that read back as they are.
    fn exact(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |text, &number| text.put(" ").put(zmij::Buffer::new().format(number)))
    }

    /// A colour or a direction, for which three decimal places are enough.
    fn rough(&mut self, vector: Vec3) -> &mut Self {
        for number in vector.to_array() {
            let thousandths = (number.abs() * 1e3 + 0.5) as u32;
            let digit = |place: u32| b'0' + (thousandths / place % 10) as u8;
            self.0.extend_from_slice(b" -");
            self.0.truncate(self.0.len() - usize::from(number > 0.0 || thousandths == 0));
            self.0.extend_from_slice(&[digit(1000), b'.', digit(100), digit(10), digit(1)]);
        }
        self
    }
}

/// The name and bytes of a mesh's material file, and of each texture.
pub fn materials(geometry: &Geometry, stem: &str) -> Vec<(String, Vec<u8>)> {
    let (mut files, mut text) = (Vec::new(), String::new());
    for Object { name, material, pieces } in objects(geometry) {
        let vertices = pieces.iter().flat_map(|piece| &geometry.meshes[piece.mesh as usize].vertices);
        let sum: glam::DVec4 = vertices.map(|vertex| vertex.colour.extend(1.0).as_dvec4()).sum();
        let [r, g, b] = (sum.truncate() / sum.w.max(1.0)).to_array();
        // Blender's reading of the exponent.
        let exponent = (1000.0 * (1.0 - super::roughness(material)).powi(2)).round();
        text += &format!(
            "newmtl {name}\nKd {r:.3} {g:.3} {b:.3}\nKs {0} {0} {0}\nNs {exponent}\nillum 2\n",
            material.gloss / 2.0
        );
        if let Some(texture) = &material.texture {
            text += &format!("map_Kd {stem}.{name}.png\n");
            files.push((format!("{stem}.{name}.png"), png(texture)));
        }
        text.push('\n');
    }
    files.push((format!("{stem}.mtl"), text.into_bytes()));
    files
}

/// Writes coloured vertices with no faces.
pub fn write_cloud(out: &mut dyn Write, cloud: &Cloud, record: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "# plantgen {}", comment(record))?;
    let mut line = Text::default();
    cloud.positions.iter().zip(&cloud.colours).try_for_each(|(position, &[r, g, b, _])| {
        line.0.clear();
        line.put("v").exact(position).rough(U8Vec3::new(r, g, b).as_vec3() / 255.0).put("\n");
        out.write_all(&line.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_exact_and_directions_have_three_decimals() {
        let mut text = Text::default();
        text.exact(&[0.1, -1234.5677]).rough(Vec3::new(-0.0004, -0.0256, 0.9996));
        assert_eq!(text.0, b" 0.1 -1234.5677 0.000 -0.026 1.000");
    }
}
