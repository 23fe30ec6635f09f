//! Organs from pictures and mesh files, against shapes whose measures are known.

use crate::common::Folder;
use glam::{Vec2, Vec3};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use plantgen::Model;
use plantgen::plant::{Detail, Key, Mesh};
use std::f32::consts::PI;
use std::io::Cursor;

fn organ(folder: Folder, properties: &str) -> Result<Mesh, String> {
    let folder = folder.with("a.easyl", format!("axiom It\norgan It {{\n{}\n}}", properties.replace("; ", "\n")));
    let plant = Model::open(folder.path("a.easyl"), None).and_then(|model| model.grow());
    let geometry = plant.and_then(|plant| plant.tessellate(Detail::Factor(2.0)));
    geometry.map(|mut geometry| geometry.meshes.remove(0)).map_err(|error| error.to_string())
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles().map(|triangle| triangle.map(|index| mesh.vertices[index as usize].position))
}

fn area(mesh: &Mesh) -> f32 {
    corners(mesh).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// Positive if its faces are wound outwards.
fn volume(mesh: &Mesh) -> f32 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn bounds(mesh: &Mesh) -> [Vec3; 2] {
    corners(mesh).flatten().fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

fn covers(mesh: &Mesh, at: Vec2) -> bool {
    let mut flat = corners(mesh).map(|triangle| triangle.map(|corner| corner.truncate() - at));
    flat.any(|[a, b, c]| a.perp_dot(b) >= 0.0 && b.perp_dot(c) >= 0.0 && c.perp_dot(a) >= 0.0)
}

const HOLE: (Vec2, f32) = (Vec2::new(0.12, 0.55), 0.05);

/// A leaf one unit long: a stalk, and a blade of half a sine wave on each side, with a hole in its right half.
fn is_leaf(at: Vec2) -> bool {
    let half = if at.y < 0.25 { 0.0 } else { 0.25 * (PI * (at.y - 0.25) / 0.75).sin() };
    let stalk = if at.y < 0.3 { 0.012 } else { 0.0 };
    (0.0..1.0).contains(&at.y) && at.x.abs() < half.max(stalk) && at.distance(HOLE.0) > HOLE.1
}

const LEAF_AREA: f32 = 0.75 / PI + 0.024 * 0.25 - PI * HOLE.1 * HOLE.1;

/// The leaf, turned, on paper that is lit from one side, with grain. `paper` is its alpha.
fn photo(degrees: f32, paper: u8, format: ImageFormat) -> Vec<u8> {
    let picture = RgbaImage::from_fn(400, 360, |x, y| {
        let from_middle = Vec2::new(x as f32 - 200.0, 180.0 - y as f32) / 290.0;
        let inside = is_leaf(Vec2::from_angle(degrees.to_radians()).rotate(from_middle) + Vec2::Y / 2.0);
        let light = 1.0 - x as f32 / 900.0 + 0.05 * Key::seed(u64::from(y * 400 + x)).unit();
        let [r, g, b] = if inside { [70.0, 125.0, 50.0] } else { [235.0, 230.0, 220.0] }.map(|it| (it * light) as u8);
        Rgba([r, g, b, if inside { 255 } else { paper }])
    });
    let (picture, mut file) = (DynamicImage::from(picture), Cursor::new(Vec::new()));
    if paper == 255 { picture.to_rgb8().into() } else { picture }.write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn a_photograph_gives_the_true_outline_at_any_angle() {
    for (degrees, paper, format) in
        [(0.0, 0, ImageFormat::Png), (70.0, 255, ImageFormat::Jpeg), (200.0, 255, ImageFormat::Jpeg)]
    {
        let leaf = organ(Folder::new().with("leaf", photo(degrees, paper, format)), "picture = \"leaf\"").unwrap();
        assert!((area(&leaf) / LEAF_AREA - 1.0).abs() < 0.05, "{degrees}: {} for {LEAF_AREA}", area(&leaf));
        let covered = [HOLE.0, HOLE.0 * Vec2::new(-1.0, 1.0), Vec2::new(0.0, 0.1), Vec2::new(0.06, 0.1)];
        assert_eq!(covered.map(|at| covers(&leaf, at)), [false, true, true, false], "{degrees}");
    }
}

#[test]
fn a_grey_picture_keeps_its_pale_veins_and_its_holes() {
    let (folder, place) = (Folder::new(), |x, y| Vec2::new(x as f32 - 200.0, 325.0 - y as f32) / 290.0);
    let level = |at: Vec2| {
        if !is_leaf(at) {
            240
        } else if at.x.abs() < 0.03 && at.y > 0.4 && at.y < 0.8 {
            195
        } else {
            110
        }
    };
    image::GrayImage::from_fn(400, 360, |x, y| [level(place(x, y))].into()).save(folder.path("a.jpg")).unwrap();
    let leaf = organ(folder, "picture = \"a.jpg\"").unwrap();
    assert!(covers(&leaf, Vec2::new(0.0, 0.6)) && !covers(&leaf, HOLE.0));
}

#[test]
fn a_jpeg_may_have_a_trailer_but_must_have_its_end() {
    let whole = photo(0.0, 255, ImageFormat::Jpeg);
    let read = |parts: &[&[u8]]| organ(Folder::new().with("leaf", parts.concat()), "picture = \"leaf\"");
    assert!(read(&[&whole, b"\xFF\xDAa film"]).is_ok());
    let thumbnail = b"\xFF\xE5\x00\x06\xFF\xD8\xFF\xD9";
    assert!(read(&[&whole[..2], thumbnail, &whole[2..whole.len() / 2]]).unwrap_err().contains("its end is missing"));
}

#[test]
fn the_ends_of_a_picture_can_be_given() {
    let folder = Folder::new().with("leaf", photo(0.0, 0, ImageFormat::Png));
    let upside_down = organ(folder, "picture = \"leaf\"; attach = (0.5, 0.097); tip = (0.5, 0.903)").unwrap();
    assert!(covers(&upside_down, Vec2::new(0.1, 0.2)) && !covers(&upside_down, Vec2::new(0.1, 0.9)));
}

#[test]
fn a_cross_section_gives_a_tube_its_profile() {
    let oblong = RgbaImage::from_fn(120, 80, |x, y| {
        Rgba(if (20..100).contains(&x) && (30..50).contains(&y) { [90, 60, 30, 255] } else { [255; 4] })
    });
    let folder = Folder::new();
    oblong.save(folder.path("cut.png")).unwrap();
    let [low, high] = bounds(&organ(folder, "sweep = (0, v, 0); radius = 1; profile = \"cut.png\"").unwrap());
    assert!((high - low).abs_diff_eq(Vec3::new(2.0 * PI.sqrt(), 1.0, PI.sqrt() / 2.0), 0.08), "{low} {high}");
}

const CORNERS: [&str; 4] = ["0 0 0", "1 0 0", "0 2 0", "0 0 3"];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// A tetrahedron of volume 1, in each format.
fn tetrahedron() -> Folder {
    let obj = CORNERS.map(|at| format!("v {at}\n")).concat()
        + &FACES.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1)).concat();
    let header = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 4\nproperty list uchar int vertex_indices\nend_header";
    let ply =
        format!("{header}\n{}\n{}", CORNERS.join("\n"), FACES.map(|[a, b, c]| format!("3 {a} {b} {c}\n")).concat());
    let facet = |face: [usize; 3]| {
        let corners = face.map(|corner| format!("vertex {}\n", CORNERS[corner])).concat();
        format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
    };
    let stl = format!("solid t\n{}endsolid t\n", FACES.map(facet).concat());
    let folder = Folder::new().with("t.obj", obj).with("t.ply", ply).with("t.stl", stl);
    let folder = folder.with("t.easyl", "axiom T\norgan T { mesh = \"t.obj\" }");
    ["glb", "gltf"].iter().for_each(|format| drop(folder.run(0, &format!("export t.easyl -o t.{format}"))));
    folder
}

#[test]
fn every_mesh_format_gives_the_same_solid() {
    for format in ["obj", "ply", "stl", "glb", "gltf"] {
        let mesh = organ(tetrahedron(), &format!("mesh = \"t.{format}\"")).unwrap();
        assert!((volume(&mesh) - 1.0).abs() < 1e-5 && !mesh.material.sheet, "{format}");
        assert!(bounds(&mesh)[1].abs_diff_eq(Vec3::new(1.0, 2.0, 3.0), 1e-5), "{format}");
    }
}

#[test]
fn a_mesh_can_be_attached_turned_flipped_and_shaded() {
    let with = |properties: &str| organ(tetrahedron(), &format!("mesh = \"t.obj\"; {properties}")).unwrap();
    assert_eq!(bounds(&with("attach = (1, 0, 0); scale = 2"))[0], Vec3::new(-2.0, 0.0, 0.0));
    assert!((bounds(&with("axis = (0, 0, 1)"))[1].y - 3.0).abs() < 1e-5);
    assert!((volume(&with("flip = on")) + 1.0).abs() < 1e-5);
    assert!((volume(&with("stretch = (-1, 2, 1)")) - 2.0).abs() < 1e-5, "a mirror keeps its faces outwards");
    assert_eq!(["smooth = on", "smooth = off"].map(|shading| with(shading).vertices.len()), [4, 12]);
    assert!(with("colour = #ff0000").vertices.iter().all(|vertex| vertex.colour == Vec3::X));
}

#[test]
fn bend_twist_and_taper_move_a_strips_tip() {
    let corner = |properties: &str| organ(Folder::new(), properties).unwrap().vertices.last().unwrap().position;
    for (properties, expected) in [
        ("taper = 0.25", Vec3::new(0.25, 1.0, 0.0)),
        ("twist = 90", Vec3::new(0.0, 1.0, -1.0)),
        ("bend = 90", Vec3::new(1.0, 2.0 / PI, 2.0 / PI)),
    ] {
        assert!(corner(properties).abs_diff_eq(expected, 1e-5), "{properties}: {}", corner(properties));
    }
}

#[test]
fn a_file_of_no_use_is_an_error_at_the_line_that_names_it() {
    let blank = Folder::new();
    RgbaImage::from_pixel(40, 40, Rgba([250; 4])).save(blank.path("a.png")).unwrap();
    for (folder, properties, words) in [
        (blank, "picture = \"a.png\"", "nothing stands out"),
        (Folder::new().with("a.png", "text"), "picture = \"a.png\"", "cannot use"),
        (Folder::new().with("a.obj", "v 0 0 0\nf 1 2 9"), "mesh = \"a.obj\"", "cannot use"),
        (Folder::new(), "mesh = \"a.stl\"", "a.stl"),
    ] {
        let said = organ(folder, properties).unwrap_err();
        assert!(said.contains(words) && said.contains("a.easyl:3:"), "{said}");
    }
}
