//! Organs from mesh files. A reader for each format gives [`Part`]s, which are joined into one [`Stock`].

mod gltf;
mod obj;
mod ply;
mod stl;
mod stock;

use super::shape::points;
use super::supply::unusable;
use super::{Declaration, Mesh, Shape, Supply, Texture, Topology};
use crate::expr::Compiler;
use crate::maths::enclose;
use crate::source::{File, Files, Result};
use glam::{Quat, Vec2, Vec3};
use std::sync::Arc;
use stock::Stock;

/// Triangles of one material, as a file has them. A list that the file lacks is empty.
#[derive(Default)]
struct Part {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// Linear.
    colours: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    texture: Option<Arc<Texture>>,
}

/// A mesh file, set in an organ's space.
#[derive(Debug)]
pub struct Cast {
    stock: Arc<Stock>,
    attach: Vec3,
    turn: Quat,
    flip: bool,
    /// Whether the organ's own `colour` replaces the file's.
    painted: bool,
}

/// A file's origin is where it is attached, unless that is further from it than this share of its size.
const ADRIFT: f32 = 0.25;

impl Cast {
    pub const PROPERTIES: &[&str] = &["mesh", "attach", "axis", "flip", "smooth", "back"];

    pub fn compile<'a>(declaration: &'a Declaration, compiler: &mut Compiler<'a>, supply: Supply) -> Option<Self> {
        declaration.property("mesh")?;
        let mut point = |name| declaration.fixed(compiler, name, [-1e30, 1e30]).map(Vec3::from);
        let (attach, axis) = (point("attach"), point("axis").unwrap_or(Vec3::Y));
        if let Some(expr) = declaration.property("axis").filter(|_| axis == Vec3::ZERO) {
            compiler.report(expr.span.error("this is no direction").hint("a file with Z up needs `(0, 0, 1)`"));
        }
        let (smooth, flip) = (declaration.switch(compiler, "smooth"), declaration.switch(compiler, "flip"));
        let stock = supply.load(declaration, compiler, ("mesh", smooth), |file| {
            Stock::new(read(file, supply.files)?, smooth).or_else(|why| unusable(file, why).hint(AGAIN).fail())
        })?;
        let turn = Quat::from_rotation_arc(axis.normalize_or(Vec3::Y), Vec3::Y);
        let attach = attach.map_or_else(|| foot(&stock, turn), |attach| turn * attach);
        Some(Self { stock, attach, turn, flip: flip.unwrap_or(false), painted: declaration.colour().is_some() })
    }

    pub fn is_sheet(&self) -> bool {
        self.stock.open
    }

    pub fn has_colours(&self) -> bool {
        self.stock.coloured
    }

    pub fn texture(&self) -> Option<Arc<Texture>> {
        self.stock.texture.clone()
    }

    pub fn triangles(&self) -> usize {
        self.stock.triangles.len()
    }

    pub fn mesh(&self, shape: &Shape) -> Mesh {
        let (mut vertices, mut reach) = (self.stock.vertices.clone(), Vec2::splat(f32::MIN_POSITIVE));
        for vertex in &mut vertices {
            vertex.position = self.turn * vertex.position - self.attach;
            vertex.normal = self.turn * if self.flip { -vertex.normal } else { vertex.normal };
            reach = reach.max(vertex.position.truncate().abs());
        }
        if self.painted || !self.stock.coloured {
            let place = |at: Vec3| Vec2::new(at.x, at.y.max(0.0)) / reach;
            let places: Vec<Vec2> = vertices.iter().map(|vertex| place(vertex.position)).collect();
            shape.skin_at(&places, |skin, batch| {
                for (vertex, colour) in vertices[batch].iter_mut().zip(points(skin, shape.design.colour)) {
                    vertex.colour = colour.map(|channel| channel.clamp(0.0, 1.0));
                }
            });
        }
        let (topology, material) = (Topology::Triangles(self.stock.triangles.clone()), shape.design.material.clone());
        let mut mesh = Mesh { vertices, uvs: self.stock.uvs.clone(), topology, material };
        if self.flip {
            mesh.rewind();
        }
        mesh
    }
}

/// Where a turned mesh is attached if the grammar does not say: at its origin, or else at the middle of its bottom.
fn foot(stock: &Stock, turn: Quat) -> Vec3 {
    let [low, high] = enclose(stock.vertices.iter().map(|vertex| turn * vertex.position));
    let adrift = Vec3::ZERO.clamp(low, high).length() > ADRIFT * low.distance(high);
    if adrift { low.midpoint(high).with_y(low.y) } else { Vec3::ZERO }
}

const AGAIN: &str = "export it again from the program that made it, as triangles in OBJ, PLY, STL or glTF";

fn read(file: &File, files: &Files) -> Result<Vec<Part>> {
    match file.origin.extension().as_str() {
        "obj" => obj::read(file, files),
        "ply" => ply::read(file),
        "stl" => stl::read(file),
        "glb" | "gltf" => gltf::read(file, files),
        _ => unusable(file, "a mesh is an .obj, .ply, .stl, .gltf or .glb file")
            .hint("a photograph is a `picture`")
            .fail(),
    }
}

/// The failure for a file that breaks its format's rules.
fn broken<T>(file: &File, why: impl std::fmt::Display) -> Result<T> {
    unusable(file, why).hint(AGAIN).fail()
}

/// The triangles of a flat polygon, which may be concave.
fn split(polygon: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    /// Cutting ears takes the square of the corners, so a polygon with more is taken to be convex.
    const MOST_CORNERS: usize = 256;
    let at = |index: u32| positions.get(index as usize).copied().unwrap_or_default();
    let cross = |a, b, c| (at(b) - at(a)).cross(at(c) - at(a));
    let mut left = polygon.to_vec();
    let normal: Vec3 = polygon.array_windows().map(|&[from, to]| cross(polygon[0], from, to)).sum();
    while (4..=MOST_CORNERS).contains(&left.len()) {
        let corners = |k: usize| [k - 1, k, k + 1].map(|k| left[k % left.len()]);
        let convex = |a, b, c| cross(a, b, c).dot(normal) >= 0.0;
        let holds =
            |[a, b, c]: [u32; 3], p| ![a, b, c].contains(&p) && convex(a, b, p) && convex(b, c, p) && convex(c, a, p);
        let is_ear = |ear @ [a, b, c]: [u32; 3]| convex(a, b, c) && !left.iter().any(|&other| holds(ear, other));
        let Some(ear) = (1..=left.len()).find(|&k| is_ear(corners(k))) else { break };
        triangles.push(corners(ear));
        left.remove(ear % left.len());
    }
    triangles.extend((2..left.len()).map(|k| [left[0], left[k - 1], left[k]]));
}
