//! A plant as triangles.

use super::{Assembly, Detail, Organ, Plant};
use crate::organ::{Grid, Mesh, Shape, Topology};
use crate::source::{Diagnostic, Result, limits};
use glam::Affine3A;
use rayon::prelude::*;

/// A plant at one level of detail. Organs of one shape share a mesh.
#[derive(Clone, Default)]
pub struct Geometry {
    /// The distinct meshes.
    pub meshes: Vec<Mesh>,
    /// Where each is drawn, in the order of the plant's organs.
    pub pieces: Vec<Piece>,
}

/// One use of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The index of the mesh.
    pub mesh: u32,
    /// The index of the organ that it belongs to.
    pub organ: u32,
    /// From the mesh's space to the world, in metres with +Y up and the ground at 0. It may stretch, shear and mirror.
    pub pose: Affine3A,
}

impl Geometry {
    /// A piece's mesh, in its place.
    pub fn posed(&self, piece: &Piece) -> Mesh {
        Mesh::merge(&[(&self.meshes[piece.mesh as usize], piece.pose)])
    }

    /// The number of triangles, as drawn.
    pub fn triangles(&self) -> usize {
        self.drawn_and_built()[0]
    }

    /// The number of triangles as drawn, and with each shared mesh counted once.
    pub fn drawn_and_built(&self) -> [usize; 2] {
        let counts: Vec<usize> = self.meshes.par_iter().map(|mesh| mesh.triangles().count()).collect();
        [self.pieces.iter().map(|piece| counts[piece.mesh as usize]).sum(), counts.iter().sum()]
    }
}

impl Plant {
    /// Cuts every shape into triangles. A plant that would pass the limit on triangles is cut more coarsely.
    pub fn tessellate(&self, detail: Detail) -> Result<Geometry> {
        self.tessellate_some(detail, &Vec::from_iter(0..self.organs.len()))
    }

    /// Some organs, given by rising index, just as [`Plant::tessellate`] cuts them. A mesh that none needs is empty.
    pub fn tessellate_some(&self, detail: Detail, organs: &[usize]) -> Result<Geometry> {
        let (needed, assemblies) = self.needs(organs);
        let shapes = self.shapes.par_iter().zip(self.grids(detail)?).zip(needed);
        let meshes: Vec<_> =
            shapes.map(|((shape, grid), needed)| if needed { shape.mesh(grid) } else { Ok(empty(shape)) }).collect();
        let mut meshes = meshes.into_iter().collect::<Result<Vec<_>>>()?;
        for assemblies in assemblies.chunk_by(|a, b| a.depth == b.depth) {
            let passed: Vec<_> = assemblies.par_iter().map(|assembly| assembly.pass(&meshes)).collect();
            for (assembly, sheets) in assemblies.iter().zip(passed) {
                assembly.sheets.iter().zip(sheets?).for_each(|(sheet, (mesh, _))| meshes[sheet.0 as usize] = mesh);
            }
        }
        let piece = |&index: &usize| {
            let Organ { shape, pose, .. } = self.organs[index];
            Piece { mesh: shape, organ: index as u32, pose }
        };
        Ok(Geometry { meshes, pieces: organs.iter().map(piece).collect() })
    }

    /// Whether each shape bears on some organs, and the assemblies that do, the innermost first.
    fn needs(&self, organs: &[usize]) -> (Vec<bool>, Vec<&Assembly>) {
        let mut needed = vec![false; self.shapes.len()];
        organs.iter().for_each(|&organ| needed[self.organs[organ].shape as usize] = true);
        let mut assemblies = Vec::from_iter(&self.assemblies);
        assemblies.sort_by_key(|assembly| assembly.depth);
        assemblies.retain(|assembly| {
            let is_needed = assembly.sheets.iter().any(|sheet| needed[sheet.0 as usize]);
            assembly.sheets.iter().for_each(|sheet| needed[sheet.0 as usize] |= is_needed);
            is_needed
        });
        assemblies.reverse();
        (needed, assemblies)
    }

    fn grids(&self, mut detail: Detail) -> Result<Vec<Grid>> {
        const COARSER: f32 = 1.5;
        /// Distinct triangles for a picture, each of which costs about 100 bytes.
        const PICTURED: usize = 8_000_000;
        let mut scales = vec![0.0f32; self.shapes.len()];
        for organ in &self.organs {
            let (axes, scale) = (organ.pose.matrix3, &mut scales[organ.shape as usize]);
            *scale = scale.max(axes.x_axis.length().max(axes.y_axis.length()));
        }
        for round in 0..20 {
            let sized = self.shapes.iter().zip(&self.extents).zip(&scales);
            let grids: Vec<Grid> = sized.map(|((shape, extent), &scale)| shape.grid(detail, extent, scale)).collect();
            let counts = Vec::from_iter(self.shapes.iter().zip(&grids).map(|(shape, &grid)| shape.triangles(grid)));
            let drawn: usize = self.organs.iter().map(|organ| counts[organ.shape as usize]).sum();
            // A mesh from a file gets no coarser, so this is given up after a few rounds.
            let is_heavy = matches!(detail, Detail::Cell(_)) && round < 4 && counts.iter().sum::<usize>() > PICTURED;
            if drawn <= limits::TRIANGLES && !is_heavy {
                return Ok(grids);
            }
            detail = match detail {
                Detail::Factor(factor) => Detail::Factor(factor / COARSER),
                Detail::Cell(cell) => Detail::Cell(cell * COARSER),
            };
        }
        let limit = limits::grouped(limits::TRIANGLES);
        Diagnostic::error(format!("even at its coarsest this plant passes the limit of {limit} triangles"))
            .hint("use fewer steps, or simpler meshes for its organs")
            .fail()
    }
}

fn empty(shape: &Shape) -> Mesh {
    let (topology, material) = (Topology::Triangles(Vec::new()), shape.design.material.clone());
    Mesh { vertices: Vec::new(), uvs: Vec::new(), topology, material }
}

impl Assembly {
    fn pass(&self, meshes: &[Mesh]) -> Result<Vec<(Mesh, Affine3A)>> {
        let mut sheets: Vec<_> =
            self.sheets.iter().map(|&(shape, pose)| (meshes[shape as usize].clone(), pose)).collect();
        self.design.pass(&mut sheets, self.key).map(|()| sheets)
    }
}
