//! Core glTF 2.0, with no extension, since importers drop or misread those.

use super::buffer::Buffered;
use super::layout::Layout;
use super::{Game, shade};
use crate::frame::colour;
use crate::ifs::Cloud;
use crate::organ::{Material, Mesh, Topology};
use crate::plant::{Geometry, Plant};
use glam::{Affine3A, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::Target::ArrayBuffer;
use gltf_json::material::{AlphaCutoff, AlphaMode};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Accessor, Index};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// A sheet shows where its alpha is above this. It is below a half, since thin shapes fade in a picture's small copies.
const CUTOFF: f32 = 0.35;

/// A glTF scene, ready to be written.
#[derive(Default)]
pub struct Document {
    pub(super) data: Buffered,
    /// Each material, with the base colour that its vertex colours multiply.
    pub(super) materials: Vec<(Arc<Material>, Vec3)>,
}

impl Document {
    /// A plant under a root node of this name. With `bounce`, it is tinted by the light that bounces within it.
    pub fn of_plant(name: &str, plant: &Plant, geometry: &Geometry, bounce: bool) -> Self {
        let (mut layout, mut document) = (Layout::new(name, plant, geometry), Self::default());
        layout.meshes.par_iter_mut().filter(|_| bounce).for_each(|(_, parts)| shade::bake(parts));
        let depths = if bounce { shade::depths(&layout) } else { vec![0.0; layout.nodes.len()] };
        document.add_materials(layout.meshes.iter().flat_map(|mesh| &mesh.1));
        // Each mesh is dropped once it is encoded, so the next takes its memory.
        let encode = |(name, parts): (String, Vec<Mesh>)| {
            (name, Vec::from_iter(parts.into_iter().map(|part| document.surface(&part))))
        };
        let (names, surfaces): (Vec<_>, Vec<_>) = layout.meshes.into_iter().map(encode).unzip();
        // Copies at different depths in the crown have the same vertices, and darker materials.
        let (mut meshes, mut materials) = (HashMap::new(), HashMap::new());
        for (node, depth) in layout.nodes.into_iter().zip(depths) {
            let mesh = node.mesh.filter(|&mesh| !surfaces[mesh].is_empty()).map(|mesh| {
                *meshes.entry((mesh, depth.to_bits())).or_insert_with(|| {
                    let mut primitives = surfaces[mesh].clone();
                    for material in primitives.iter_mut().flat_map(|primitive| &mut primitive.material) {
                        let known = materials.entry((material.value(), depth.to_bits()));
                        *material = *known.or_insert_with(|| document.shaded(*material, depth));
                    }
                    document.mesh(&names[mesh], primitives)
                })
            });
            document.node(node.name, node.parent, node.pose, mesh);
        }
        document
    }

    /// An asset for a game, as one node with one mesh.
    pub fn of_game(name: &str, game: &Game) -> Self {
        let mut document = Self::default();
        let atlas = document.texture(super::png(&game.atlas));
        document.add_materials(game.meshes.iter());
        for material in &mut document.data.root.materials {
            material.pbr_metallic_roughness.base_color_texture = Some(atlas.clone());
            if material.double_sided {
                (material.alpha_mode, material.alpha_cutoff) = (Valid(AlphaMode::Mask), Some(AlphaCutoff(CUTOFF)));
            }
        }
        let primitives = game.meshes.iter().map(|mesh| document.surface(mesh)).collect();
        let mesh = document.mesh(name, primitives);
        document.node(name.into(), None, Affine3A::IDENTITY, Some(mesh));
        document
    }

    /// An attractor's points.
    pub fn of_cloud(name: &str, cloud: &Cloud) -> Self {
        let mut document = Self::default();
        let linear = colour::DECODED.map(|linear| (linear * 65535.0 + 0.5) as u16);
        let colours = cloud.colours.iter().map(|srgb| srgb.map(|level| linear[usize::from(level)].to_le_bytes()));
        let colours = document.data.accessor(
            colours.map(bytemuck::cast::<_, [u8; 8]>),
            (ComponentType::U16, Type::Vec4),
            Some(ArrayBuffer),
        );
        document.data.root.accessors[colours.value()].normalized = true;
        let positions = document.data.positions(cloud.positions.iter().map(|&position| position.into()));
        let points = primitive(Mode::Points, vec![(Semantic::Positions, positions), (Semantic::Colors(0), colours)]);
        let material = document.material(&Material { name: "points".into(), ..Material::default() }, Vec3::ONE);
        let mesh = document.mesh(name, vec![Primitive { material: Some(material), ..points }]);
        document.node(name.into(), None, Affine3A::IDENTITY, Some(mesh));
        document
    }

    pub(super) fn surface(&mut self, mesh: &Mesh) -> Primitive {
        let material =
            self.materials.iter().position(|known| Arc::ptr_eq(&known.0, &mesh.material)).expect("it was added");
        let (data, vertices, gain) = (&mut self.data, mesh.vertices.iter(), 255.0 / self.materials[material].1);
        let colours = vertices.clone().map(|vertex| (vertex.colour * gain + 0.5).as_u8vec3().extend(255).to_array());
        let mut attributes = vec![
            (Semantic::Positions, data.positions(vertices.clone().map(|vertex| vertex.position))),
            (Semantic::Normals, data.vectors(vertices.map(|vertex| vertex.normal))),
            (Semantic::Colors(0), data.accessor(colours, (ComponentType::U8, Type::Vec4), Some(ArrayBuffer))),
        ];
        if !mesh.uvs.is_empty() {
            let uvs = mesh.uvs.iter().map(|uv| bytemuck::cast::<_, [u8; 8]>(uv.to_array().map(f32::to_le_bytes)));
            attributes.push((
                Semantic::TexCoords(0),
                data.accessor(uvs, (ComponentType::F32, Type::Vec2), Some(ArrayBuffer)),
            ));
        }
        let Topology::Triangles(triangles) = &mesh.topology else { unreachable!("a merged mesh has free triangles") };
        let indices = Some(data.indices(triangles, mesh.vertices.len()));
        Primitive { indices, material: Some(Index::new(material as u32)), ..primitive(Mode::Triangles, attributes) }
    }

    pub(super) fn mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<json::Mesh> {
        self.data.root.push(json::Mesh {
            name: Some(name.into()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    pub(super) fn node(
        &mut self,
        name: String,
        parent: Option<usize>,
        pose: Affine3A,
        mesh: Option<Index<json::Mesh>>,
    ) {
        let mut node = json::Node { name: Some(name), mesh, ..Default::default() };
        if pose != Affine3A::IDENTITY {
            let (scale, rotation, translation) = pose.to_scale_rotation_translation();
            node.rotation = Some(json::scene::UnitQuaternion(rotation.normalize().into()));
            (node.scale, node.translation) = (Some(scale.into()), Some(translation.into()));
        }
        let index = self.data.root.push(node);
        if let Some(parent) = parent {
            self.data.root.nodes[parent].children.get_or_insert_default().push(index);
        }
    }
}

fn primitive(mode: Mode, attributes: Vec<(Semantic, Index<Accessor>)>) -> Primitive {
    let attributes = attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect();
    Primitive {
        attributes,
        mode: Valid(mode),
        indices: None,
        material: None,
        targets: None,
        extensions: None,
        extras: None,
    }
}
