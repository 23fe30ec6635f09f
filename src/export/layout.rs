//! A plant as a tree of named nodes, with meshes shared between them where that saves space.

use super::buffer::SHORT_INDICES;
use crate::organ::Mesh;
use crate::plant::{Geometry, Piece, Plant};
use glam::Affine3A;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// With more loose organs than this they are merged, since importers slow down over many nodes.
const MOST_NODES: usize = 20_000;

pub struct Layout {
    /// The root comes first, and a parent before its children.
    pub nodes: Vec<Node>,
    /// Each has a name, and one or more primitives for each material.
    pub meshes: Vec<(String, Vec<Mesh>)>,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// In the plant's frame: a node with children has none of its own.
    pub pose: Affine3A,
    pub mesh: Option<usize>,
}

/// The meshes that are to be merged into one.
type Parts<'a> = Vec<(&'a Mesh, Affine3A)>;

struct Builder<'a> {
    nodes: Vec<Node>,
    meshes: Vec<(&'a str, Parts<'a>)>,
    counts: HashMap<&'a str, usize>,
}

impl Layout {
    pub fn new(name: &str, plant: &Plant, geometry: &Geometry) -> Self {
        let root = Node { name: name.into(), parent: None, pose: Affine3A::IDENTITY, mesh: None };
        let mut builder = Builder { nodes: vec![root], meshes: Vec::new(), counts: HashMap::new() };
        let homes = builder.groups(plant);
        let mut loose = Vec::new();
        for piece in &geometry.pieces {
            match plant.organs[piece.organ as usize].group.map_or(Home::Under(0), |group| homes[group as usize]) {
                Home::Under(node) => loose.push((node, piece)),
                Home::Original(mesh, frame) => {
                    builder.meshes[mesh].1.push((&geometry.meshes[piece.mesh as usize], frame * piece.pose))
                }
                Home::Copy => {}
            }
        }
        builder.loose(&loose, geometry);
        builder.finish()
    }
}

/// Where the organs of a group go.
#[derive(Clone, Copy)]
enum Home {
    /// Under a node.
    Under(usize),
    /// Into a mesh, by this change of frame.
    Original(usize, Affine3A),
    /// Nowhere: the group shows another's mesh.
    Copy,
}

impl<'a> Builder<'a> {
    fn node(&mut self, kind: &'a str, parent: usize, pose: Affine3A, mesh: Option<usize>) -> usize {
        let count = self.counts.entry(kind).and_modify(|count| *count += 1).or_insert(1);
        self.nodes.push(Node { name: format!("{kind} {count}"), parent: Some(parent), pose, mesh });
        self.nodes.len() - 1
    }

    fn mesh(&mut self, kind: &'a str, parts: Parts<'a>) -> usize {
        self.meshes.push((kind, parts));
        self.meshes.len() - 1
    }

    fn groups(&mut self, plant: &'a Plant) -> Vec<Home> {
        let (mut homes, mut originals) = (Vec::<Home>::new(), HashMap::new());
        for group in &plant.groups {
            let home = match (group.parent.map_or(Home::Under(0), |parent| homes[parent as usize]), group.likeness) {
                (Home::Under(parent), None) => Home::Under(self.node(group.kind(), parent, Affine3A::IDENTITY, None)),
                (Home::Under(parent), Some(likeness)) => {
                    let fresh = self.meshes.len();
                    let mesh = *originals.entry(likeness).or_insert_with(|| self.mesh(group.kind(), Vec::new()));
                    self.node(group.kind(), parent, group.pose, Some(mesh));
                    if mesh == fresh { Home::Original(mesh, group.pose.inverse()) } else { Home::Copy }
                }
                (within, _) => within,
            };
            homes.push(home);
        }
        homes
    }

    /// A node for each piece whose mesh is used again, and one for all the others of a kind.
    fn loose(&mut self, pieces: &[(usize, &Piece)], geometry: &'a Geometry) {
        let mut uses = vec![0; geometry.meshes.len()];
        pieces.iter().for_each(|(_, piece)| uses[piece.mesh as usize] += 1);
        let sharing = uses.iter().filter(|&&uses| uses > 1).sum::<usize>() <= MOST_NODES;
        let (mut shared, mut merged) = (HashMap::new(), BTreeMap::<_, Parts>::new());
        for &(parent, piece) in pieces {
            let mesh = &geometry.meshes[piece.mesh as usize];
            let kind = mesh.material.name.as_str();
            if sharing && uses[piece.mesh as usize] > 1 {
                let mesh =
                    *shared.entry(piece.mesh).or_insert_with(|| self.mesh(kind, vec![(mesh, Affine3A::IDENTITY)]));
                self.node(kind, parent, piece.pose, Some(mesh));
            } else {
                merged.entry((parent, kind)).or_default().push((mesh, piece.pose));
            }
        }
        for ((parent, kind), parts) in merged {
            let mesh = self.mesh(kind, parts);
            self.node(kind, parent, Affine3A::IDENTITY, Some(mesh));
        }
    }

    fn finish(self) -> Layout {
        let primitives = |parts: Parts| {
            // A primitive ends where 16-bit indices do. They take half the room, and rows of one leaf share theirs.
            let mut runs: Vec<(Parts, usize)> = Vec::new();
            for part @ (mesh, _) in parts.into_iter().filter(|part| part.0.triangles().next().is_some()) {
                let last = runs.iter_mut().rfind(|(run, _)| Arc::ptr_eq(&run[0].0.material, &mesh.material));
                match last.filter(|(_, vertices)| vertices + mesh.vertices.len() <= SHORT_INDICES) {
                    Some((run, vertices)) => {
                        run.push(part);
                        *vertices += mesh.vertices.len();
                    }
                    None => runs.push((vec![part], mesh.vertices.len())),
                }
            }
            runs.par_iter().map(|(run, _)| Mesh::merge(run)).collect()
        };
        let meshes = self.meshes.into_par_iter().map(|(kind, parts)| (kind.to_owned(), primitives(parts))).collect();
        Layout { nodes: self.nodes, meshes }
    }
}
