//! A file's parts as one mesh, with one texture and a normal at every vertex.

use super::Part;
use crate::maths::twice_area;
use crate::organ::{Texture, Vertex};
use glam::{Vec2, Vec3};
use image::imageops::{self, FilterType};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Stock {
    pub vertices: Vec<Vertex>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
    pub texture: Option<Arc<Texture>>,
    /// Whether it has an edge, so that its back can be seen.
    pub open: bool,
    pub coloured: bool,
}

/// Where a file has no normals, faces meet at a crease if the cosine between them is below this: 50°.
const CREASE: f32 = 0.64;
/// The most faces round a point that are searched for creases.
const MOST_FACES: usize = 256;
/// The side of each texture where several share one.
const TILE: u32 = 1024;

impl Stock {
    /// With no say on whether it is `smooth`, the file's normals are kept.
    pub(super) fn new(mut parts: Vec<Part>, smooth: Option<bool>) -> Result<Self, &'static str> {
        parts.retain(|part| !part.triangles.is_empty());
        let mut stock = Self { texture: share_texture(&mut parts), ..Self::default() };
        for part in &parts {
            stock.add(part)?;
        }
        let welded = weld(&stock.vertices);
        stock.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| welded[index as usize]);
            a != b && b != c && c != a
        });
        if stock.triangles.is_empty() {
            return Err("it has no faces");
        }
        stock.open = has_edge(&stock.triangles, &welded);
        stock.shade(&welded, smooth);
        Ok(stock)
    }

    fn add(&mut self, part: &Part) -> Result<(), &'static str> {
        if part.triangles.as_flattened().iter().any(|&index| index as usize >= part.positions.len()) {
            return Err("a face names a vertex that is not there");
        }
        if !part.positions.iter().all(|at| at.is_finite()) {
            return Err("a vertex is not a finite number");
        }
        let first = self.vertices.len() as u32;
        self.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self.coloured |= !part.colours.is_empty() || part.texture.is_some();
        for (index, &position) in part.positions.iter().enumerate() {
            let normal = part.normals.get(index).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
            let colour = part.colours.get(index).filter(|colour| colour.is_finite()).unwrap_or(&Vec3::ONE);
            self.vertices.push(Vertex { position, normal, colour: colour.clamp(Vec3::ZERO, Vec3::ONE) });
            let uv = part.uvs.get(index).copied().filter(|uv| uv.is_finite()).unwrap_or_default();
            self.uvs.extend(self.texture.is_some().then_some(uv));
        }
        Ok(())
    }

    /// Gives each corner a normal, and makes one vertex of corners that are alike in every way.
    fn shade(&mut self, welded: &[u32], smooth: Option<bool>) {
        let (vertices, uvs) = (std::mem::take(&mut self.vertices), std::mem::take(&mut self.uvs));
        let area = |triangle: &[u32; 3]| twice_area(triangle.map(|index| vertices[index as usize].position));
        let areas: Vec<Vec3> = self.triangles.iter().map(area).collect();
        let mut around = vec![Vec::new(); vertices.len()];
        for (triangle, &area) in self.triangles.iter().zip(&areas) {
            triangle.iter().for_each(|&index| around[welded[index as usize] as usize].push(area));
        }
        let sums: Vec<Vec3> = around.iter().map(|areas| areas.iter().sum()).collect();
        let mut known = HashMap::new();
        for (triangle, area) in self.triangles.iter_mut().zip(areas) {
            let face = area.normalize_or(Vec3::Z);
            for corner in triangle {
                let (mut vertex, point) = (vertices[*corner as usize], welded[*corner as usize] as usize);
                let normal = match smooth {
                    Some(false) => face,
                    None if vertex.normal != Vec3::ZERO => vertex.normal * vertex.normal.dot(face).signum(),
                    None if around[point].len() <= MOST_FACES => {
                        around[point].iter().filter(|other| other.dot(face) > CREASE * other.length()).sum()
                    }
                    _ => sums[point],
                };
                vertex.normal = normal.normalize_or(face);
                let uv = uvs.get(*corner as usize).copied();
                let likeness = [vertex.normal, vertex.colour, uv.unwrap_or_default().extend(0.0)].map(bits);
                *corner = *known.entry((point, likeness)).or_insert_with(|| {
                    self.vertices.push(vertex);
                    self.uvs.extend(uv);
                    self.vertices.len() as u32 - 1
                });
            }
        }
    }
}

fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// For each vertex, the first that is in the same place.
fn weld(vertices: &[Vertex]) -> Vec<u32> {
    let mut first = HashMap::new();
    vertices.iter().zip(0..).map(|(vertex, index)| *first.entry(bits(vertex.position)).or_insert(index)).collect()
}

/// Whether some side of a triangle has no other running back along it.
fn has_edge(triangles: &[[u32; 3]], welded: &[u32]) -> bool {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut forth: Vec<[u32; 2]> = sides.map(|side| side.map(|index| welded[index as usize])).collect();
    let mut back: Vec<[u32; 2]> = forth.iter().map(|&[a, b]| [b, a]).collect();
    forth.sort_unstable();
    back.sort_unstable();
    forth != back
}

/// One texture for all the parts. Several are stacked, with white for a part that has none.
fn share_texture(parts: &mut [Part]) -> Option<Arc<Texture>> {
    let mut textures: Vec<Option<Arc<Texture>>> = Vec::new();
    let mut slot = |part: &Part| {
        let same =
            |other: &Option<Arc<Texture>>| other.as_ref().map(Arc::as_ptr) == part.texture.as_ref().map(Arc::as_ptr);
        textures.iter().position(same).unwrap_or_else(|| {
            textures.push(part.texture.clone());
            textures.len() - 1
        })
    };
    let slots: Vec<usize> = parts.iter().map(&mut slot).collect();
    if textures.len() < 2 {
        return textures.pop().flatten();
    }
    let widest = textures.iter().flatten().map(|texture| texture.width().max(texture.height())).max()?;
    let (count, side) = (textures.len() as u32, widest.min(TILE).min(16 * TILE / textures.len() as u32).max(2));
    let mut stack = Texture::from_pixel(side, side * count, image::Rgb([255; 3]));
    for (texture, slot) in textures.iter().zip(0..).filter_map(|(texture, slot)| Some((texture.as_ref()?, slot))) {
        imageops::replace(
            &mut stack,
            &imageops::resize(&**texture, side, side, FilterType::Triangle),
            0,
            slot * i64::from(side),
        );
    }
    let margin = Vec2::splat(0.5 / side as f32);
    for (part, slot) in parts.iter_mut().zip(slots) {
        part.uvs.resize(part.positions.len(), Vec2::ZERO);
        let repeat = (part.uvs.iter().sum::<Vec2>() / part.uvs.len() as f32).floor();
        for uv in &mut part.uvs {
            *uv = ((*uv - repeat).clamp(margin, 1.0 - margin) + Vec2::Y * slot as f32) / Vec2::new(1.0, count as f32);
        }
    }
    Some(stack.into())
}
