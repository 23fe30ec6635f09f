//! The materials and textures of a glTF document.

use super::{Document, shade};
use crate::organ::{Material, Mesh, texel};
use glam::{Vec2, Vec3};
use gltf_json::material::{PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::{self as json, Index};
use std::sync::Arc;

impl Document {
    /// A material's base colour is the brightest of its vertices'. A viewer that ignores vertex colours then shows
    /// green leaves all the same, and eight bits are enough for what is left.
    pub(super) fn add_materials<'a>(&mut self, meshes: impl Iterator<Item = &'a Mesh>) {
        for mesh in meshes {
            let brightest = mesh.vertices.iter().fold(Vec3::splat(1e-4), |most, vertex| most.max(vertex.colour));
            match self.materials.iter_mut().find(|known| Arc::ptr_eq(&known.0, &mesh.material)) {
                Some(known) => known.1 = known.1.max(brightest),
                None => self.materials.push((mesh.material.clone(), brightest)),
            }
        }
        for (material, base) in self.materials.clone() {
            self.material(&material, base);
        }
    }

    pub(super) fn material(&mut self, material: &Material, base: Vec3) -> Index<json::Material> {
        let pbr_metallic_roughness = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(base.extend(1.0).into()),
            base_color_texture: material.texture.as_ref().map(|texture| self.texture(super::png(&**texture))),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(super::roughness(material)),
            ..Default::default()
        };
        let name = Some(material.name.clone());
        self.data.root.push(json::Material {
            name,
            double_sided: material.sheet,
            pbr_metallic_roughness,
            ..Default::default()
        })
    }

    /// A material as it looks at some chance of another bounce.
    pub(super) fn shaded(&mut self, index: Index<json::Material>, chance: f32) -> Index<json::Material> {
        if chance == 0.0 {
            return index;
        }
        let (mut material, (own, base)) =
            (self.data.root.materials[index.value()].clone(), &self.materials[index.value()]);
        let usual = own.texture.as_ref().map_or(Vec3::ONE, |texture| texel(texture, Vec2::splat(0.5)));
        let base = base * shade::tint(base * usual, chance);
        material.pbr_metallic_roughness.base_color_factor = PbrBaseColorFactor(base.extend(1.0).into());
        material.name = Some(format!("{} in shade {chance}", own.name));
        self.data.root.push(material)
    }

    pub(super) fn texture(&mut self, png: Vec<u8>) -> json::texture::Info {
        let buffer_view = Some(self.data.view(png.into_iter().map(|byte| [byte]), None));
        let mime_type = Some(json::image::MimeType("image/png".into()));
        let root = &mut self.data.root;
        let source =
            root.push(json::Image { buffer_view, mime_type, name: None, uri: None, extensions: None, extras: None });
        let index = root.push(json::Texture { source, sampler: None, name: None, extensions: None, extras: None });
        json::texture::Info { index, tex_coord: 0, extensions: None, extras: None }
    }
}
