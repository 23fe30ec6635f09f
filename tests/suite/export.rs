//! glTF as another reader finds it.

use crate::common::Folder;
use glam::{Mat4, Vec3};
use gltf::material::AlphaMode;
use gltf::{Gltf, Primitive};

fn exported(arguments: &str) -> Gltf {
    let folder = Folder::new();
    folder.run(0, &format!("export {arguments} -o out.glb"));
    Gltf::from_slice(&folder.bytes("out.glb")).unwrap()
}

/// Each triangle as drawn: its corners, and the sum of their normals.
fn triangles(file: &Gltf) -> Vec<([Vec3; 3], Vec3)> {
    let mut all = Vec::new();
    for (node, mesh) in file.nodes().filter_map(|node| Some((node.clone(), node.mesh()?))) {
        let pose = Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in mesh.primitives() {
            let reader = primitive.reader(|_| file.blob.as_deref());
            let places = Vec::from_iter(reader.read_positions().unwrap().map(|at| pose.transform_point3(at.into())));
            let normals = Vec::from_iter(reader.read_normals().unwrap().map(|way| pose.transform_vector3(way.into())));
            let indices = Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|index| index as usize));
            let triangle = |at: &[usize; 3]| (at.map(|k| places[k]), at.iter().map(|&k| normals[k]).sum::<Vec3>());
            all.extend(indices.as_chunks().0.iter().map(triangle));
        }
    }
    all
}

fn height(file: &Gltf) -> f32 {
    triangles(file).iter().flat_map(|(corners, _)| corners).fold(0.0, |most, at| at.y.max(most))
}

#[test]
fn winding_agrees_with_normals() {
    for model in ["peony-flower.easyl", "shrub.easyl", "acer.easyl --steps 2", "bush.lsys --steps 4"] {
        let (mut against, mut all) = (0.0, 0.0);
        for ([a, b, c], normal) in triangles(&exported(model)) {
            let face = (b - a).cross(c - a);
            (against, all) = (against + face.length() * f32::from(face.dot(normal) < 0.0), all + face.length());
        }
        assert!(all > 0.0 && against < 1e-3 * all, "{model}: {against} of {all}");
    }
}

#[test]
fn the_file_has_the_triangles_and_the_height_that_info_gives() {
    let mut counts = Vec::new();
    for detail in ["0.5", "1"] {
        let arguments = format!("peony.easyl --steps 2 --set detail={detail}");
        let info: serde_json::Value =
            serde_json::from_str(&Folder::new().printed(&format!("info {arguments} --json"))).unwrap();
        let file = exported(&arguments);
        counts.push(triangles(&file).len());
        assert_eq!(info["triangles"], counts[counts.len() - 1]);
        assert!((f64::from(height(&file)) - info["size"][1].as_f64().unwrap()).abs() < 0.05);
        assert!(file.nodes().any(|node| node.name() == Some("flower 1")) && file.meshes().len() < file.nodes().len());
    }
    assert!(counts[1] > 3 * counts[0]);
}

#[test]
fn a_game_asset_is_three_primitives_and_one_atlas_within_its_budget() {
    for (model, budget) in [("peony.easyl --steps 3", 59_000), ("acer.easyl --steps 4", 2000)] {
        let file = exported(&format!("{model} --set detail=game --set triangles={budget}"));
        let primitives: Vec<Primitive> = file.meshes().flat_map(|mesh| mesh.primitives()).collect();
        assert!(primitives.len() <= 3 && file.images().len() == 1);
        assert!(primitives.iter().all(|primitive| primitive.get(&gltf::Semantic::TexCoords(0)).is_some()));
        assert!(file.materials().any(|material| material.alpha_mode() == AlphaMode::Mask));
        assert!((budget / 2..=budget).contains(&triangles(&file).len()), "{model}");
        assert!((height(&file) / height(&exported(model)) - 1.0).abs() < 0.1, "{model}");
    }
}

#[test]
fn a_mesh_a_picture_or_other_data_is_not_read_as_a_grammar() {
    let folder = Folder::new().with("leaf.JPG", "A -> B\0").with("acer.tar", "A -> B\0");
    assert!(folder.run(1, "render leaf.JPG").contains("is a picture"));
    assert!(folder.run(1, "render acer.tar").contains("is binary data"));
    folder.run(0, "export shrub.easyl --steps 1");
    assert!(folder.run(1, "render shrub.glb").contains("is a mesh"));
}

#[test]
fn a_large_mesh_is_cut_where_short_indices_end_and_loses_no_triangle() {
    let file = exported("honda.lsys --steps 13");
    let primitives = Vec::from_iter(file.meshes().flat_map(|mesh| mesh.primitives()));
    assert!(primitives.len() > 1 && primitives.iter().all(|primitive| primitive.indices().unwrap().size() == 2));
    let info = Folder::new().printed("info honda.lsys --steps 13 --json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&info).unwrap()["triangles"], triangles(&file).len());
}
