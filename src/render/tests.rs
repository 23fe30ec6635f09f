//! The renderer, judged by scenes with a known answer and by its own path tracer.

use crate::frame::{Canvas, Frame, colour};
use crate::maths::enclose;
use crate::model::Model;
use crate::organ::{Grid, Material, Mesh, Texture, Topology, Vertex};
use crate::param::Parameters;
use crate::plant::{Geometry, Piece, Plant};
use crate::random::Key;
use crate::render::{self, Renderer, Subject};
use crate::source::Files;
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

/// An even sky of 0.5 from every side, and nothing else.
const FURNACE: &str = "sky=even ambient=0.5 sun=0 ground=none background=black";
const QUALITIES: [&str; 4] = ["draft", "standard", "best", "reference"];

fn parameters(settings: &str) -> Parameters {
    let mut parameters = Parameters::from_iter(render::parameters());
    for (name, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        parameters.set(name, value).unwrap();
    }
    parameters
}

fn canvas(width: u32, height: u32) -> Canvas {
    Canvas { width, height, labels: true }
}

fn draw(subject: &Arc<impl Subject + 'static>, settings: &str, side: u32) -> Frame {
    Renderer::default().draw(subject, &parameters(settings), &Files::default(), canvas(side, side)).unwrap()
}

fn grow(name: &str) -> Arc<Plant> {
    Model::open(name, None).unwrap().grow().unwrap().into()
}

/// A square of side 1 about the origin, facing +Z.
fn square(colour: Vec3, material: Material, quads: u32) -> Mesh {
    let places = (0..=quads).flat_map(|row| (0..=quads).map(move |column| Vec2::new(column as f32, row as f32)));
    let uvs: Vec<Vec2> = places.map(|place| place / quads as f32).collect();
    let vertices = uvs.iter().map(|uv| Vertex { position: (uv - 0.5).extend(0.0), normal: Vec3::Z, colour }).collect();
    let topology = Topology::Grid(Grid { columns: quads, rows: quads, closed: false });
    Mesh { vertices, uvs, topology, material: material.into() }
}

fn sheet(translucency: f32) -> Material {
    Material { sheet: true, translucency, ..Material::default() }
}

fn freed(mesh: Mesh) -> Mesh {
    Mesh { topology: Topology::Triangles(mesh.triangles().collect()), ..mesh }
}

impl Subject for Geometry {
    fn bounds(&self) -> [Vec3; 2] {
        render::scene::Scene::new(self.clone(), f32::INFINITY).bounds
    }

    fn geometry(&self, _: f32) -> crate::Result<Geometry> {
        Ok(self.clone())
    }
}

fn placed(mesh: Mesh, poses: impl IntoIterator<Item = Affine3A>) -> Arc<Geometry> {
    let pieces = (0..).zip(poses).map(|(organ, pose)| Piece { mesh: 0, organ, pose }).collect();
    Geometry { meshes: vec![mesh], pieces }.into()
}

fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

/// Squares at random in a cube over the ground, half of them mirrored.
fn heap(mesh: Mesh, count: u64, size: f32) -> Arc<Geometry> {
    let pose = |key: Key| {
        let three = |first: u64| Vec3::from([0, 1, 2].map(|axis| key.child(first + axis).between(-0.5, 0.5)));
        let scale = Vec3::new(size.copysign(key.unit() - 0.5), size, size);
        Affine3A::from_scale_rotation_translation(scale, Quat::from_scaled_axis(three(0) * 6.0), three(3) + Vec3::Y)
    };
    placed(mesh, (0..count).map(|index| pose(Key(1).child(index))))
}

fn ids(frame: &Frame) -> &[u32] {
    &frame.labels.as_ref().unwrap().ids
}

/// The mean linear colour of the middle of a picture.
fn middle(frame: &Frame) -> Vec3 {
    let near = frame.width * 3 / 8..frame.width * 5 / 8;
    let pixels = near.clone().flat_map(|y| near.clone().map(move |x| frame.colour[(y * frame.width + x) as usize]));
    pixels.map(colour::linear).sum::<Vec3>() / near.len().pow(2) as f32
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, share: f32, what: &str) {
    assert!(found.abs_diff_eq(expected, share * expected.max_element()), "{what}: {found} is not {expected}");
}

/// The peak signal-to-noise ratio on the plant's pixels.
fn decibels(frame: &Frame, reference: &Frame) -> f64 {
    let pixels = frame.colour.iter().zip(&reference.colour).zip(ids(reference)).filter(|(_, id)| **id > 0);
    let errors: Vec<f64> =
        pixels.flat_map(|((a, b), _)| [0, 1, 2].map(|c| f64::from(a[c]) - f64::from(b[c]))).collect();
    assert!(errors.len() > 300);
    10.0 * (255.0 * 255.0 * errors.len() as f64 / errors.iter().map(|error| error * error).sum::<f64>()).log10()
}

#[test]
fn white_things_under_an_even_sky_are_as_bright_as_the_sky() {
    let white = heap(square(Vec3::ONE, sheet(0.4), 4), 150, 0.4);
    for quality in QUALITIES {
        let frame = draw(&white, &format!("{FURNACE} zoom=2 quality={quality}"), 24);
        assert_near(middle(&frame), Vec3::splat(0.5), 0.01, quality);
    }
}

#[test]
fn a_sheet_reflects_and_transmits_the_sun_by_lamberts_law() {
    let leaf = placed(square(Vec3::new(0.5, 0.4, 0.2), sheet(0.25), 2), [at(0.0, 1.0, 0.0)]);
    for quality in QUALITIES {
        let lit = |azimuth: i32, elevation: i32| {
            let sun = format!("sun-azimuth={azimuth} sun-elevation={elevation}");
            middle(&draw(&leaf, &format!("view=z sky=even ambient=0 ground=none {sun} quality={quality}"), 16))
        };
        let face_on = Vec3::new(0.5, 0.4, 0.2);
        assert_near(lit(0, 60), face_on * 0.75 * 0.5, 0.02, quality);
        assert_near(lit(180, 1), face_on * 0.25, 0.02, quality);
    }
}

#[test]
fn a_black_roof_takes_its_form_factor_from_the_floor_below() {
    // Under the middle of a square as wide as twice its height, (4 / π) (1 / √2) atan(1 / √2) of the sky is hidden.
    let open = 1.0 - 4.0 / std::f32::consts::PI * 0.5f32.sqrt() * 0.5f32.sqrt().atan();
    let level = Affine3A::from_rotation_x(-FRAC_PI_2);
    let meshes = vec![square(Vec3::ONE, sheet(0.0), 16), square(Vec3::ZERO, sheet(0.0), 16)];
    let pieces = [0, 1].map(|mesh| Piece { mesh, organ: mesh, pose: at(0.0, 0.5 * mesh as f32, 0.0) * level }).into();
    let room = Arc::new(Geometry { meshes, pieces });
    for quality in ["standard", "best", "reference"] {
        let frame = draw(&room, &format!("{FURNACE} position=0,0.45,0 target=0,0,0 fov=50 quality={quality}"), 32);
        assert_near(middle(&frame), Vec3::splat(0.5 * open), if quality == "standard" { 0.08 } else { 0.04 }, quality);
    }
}

#[test]
fn a_back_has_its_own_colour_even_in_a_mirror() {
    let leaf = square(Vec3::X, Material { back: Some(Vec3::Z), ..sheet(0.0) }, 2);
    for mirror in [1.0, -1.0] {
        let leaf = placed(leaf.clone(), [Affine3A::from_scale(Vec3::new(mirror, 1.0, 1.0))]);
        for (azimuth, expected) in [(0, Vec3::X), (180, Vec3::Z)] {
            assert_near(
                middle(&draw(&leaf, &format!("{FURNACE} azimuth={azimuth}"), 16)),
                expected * 0.5,
                0.02,
                "side",
            );
        }
    }
}

#[test]
fn a_texture_lies_on_free_triangles_as_its_coordinates_say() {
    let texture = Texture::from_fn(8, 8, |x, y| [if x < 4 { 255 } else { 0 }, if y < 4 { 255 } else { 0 }, 0].into());
    let leaf = freed(square(Vec3::ONE, Material { texture: Some(texture.into()), ..sheet(0.0) }, 1));
    let frame = draw(&placed(leaf, [at(0.0, 1.0, 0.0)]), &format!("{FURNACE} view=z"), 32);
    let found = [(8, 24), (24, 24), (8, 8), (24, 8)].map(|(x, y)| frame.colour[y * 32 + x]);
    assert_eq!(found, [[188, 188, 0, 255], [0, 188, 0, 255], [188, 0, 0, 255], [0, 0, 0, 255]]);
}

#[test]
fn small_pictures_come_close_to_the_path_tracer() {
    let petal = square(Vec3::new(0.9, 0.5, 0.6), Material { gloss: 0.3, ..sheet(0.4) }, 16);
    let scenes = [heap(petal, 30, 0.4), heap(freed(square(Vec3::new(0.2, 0.4, 0.1), sheet(0.3), 1)), 30, 0.5)];
    for scene in &scenes {
        let [draft, standard, best, reference] =
            QUALITIES.map(|quality| draw(scene, &format!("quality={quality}"), 32));
        let scores = [draft, standard, best].map(|frame| decibels(&frame, &reference));
        assert!(scores[0] > 23.0 && scores[1] > 30.0 && scores[2] > scores[1] + 1.0, "{scores:?}");
    }
}

#[test]
fn a_real_flower_comes_close_to_the_path_tracer() {
    let flower = grow("peony-flower.easyl");
    let score = decibels(&draw(&flower, "zoom=1.5", 20), &draw(&flower, "zoom=1.5 quality=reference", 20));
    assert!(score > 30.0, "{score}");
}

#[test]
fn labels_are_what_a_ray_through_each_pixels_centre_meets() {
    let scene = heap(square(Vec3::ONE, sheet(0.0), 3), 40, 0.4);
    // The second camera stands among the squares, and some of them pass behind it.
    for settings in ["azimuth=30", "position=0.05,1,0.1 target=1,0.6,0 fov=100", "quality=draft elevation=5"] {
        let frame = draw(&scene, settings, 75);
        let (camera, labels) = (frame.camera.unwrap(), frame.labels.as_ref().unwrap());
        let to_world = camera.from_world.inverse();
        let wrong = (0..75 * 75).filter(|&index| {
            let place = (Vec2::new((index % 75) as f32, (index / 75) as f32) + 0.5 - camera.centre) / camera.focal;
            let (eye, ray) = (Vec3::from(to_world.translation), to_world.transform_vector3(place.extend(1.0)));
            let squares = scene.pieces.iter().filter_map(|piece| {
                let (eye, ray) =
                    (piece.pose.inverse().transform_point3(eye), piece.pose.inverse().transform_vector3(ray));
                let depth = -eye.z / ray.z;
                ((eye + ray * depth).abs().max_element() < 0.5).then_some((depth, piece.organ + 1))
            });
            let met = squares.chain([(-eye.y / ray.y, 0)]).filter(|(depth, _)| *depth > 0.0);
            let (depth, id) = met.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            id != labels.ids[index] || (depth - labels.depth[index]).abs() > 1e-3 * depth
        });
        assert!(wrong.count() <= 2, "{settings}");
        assert!(labels.ids.iter().filter(|id| **id > 0).count() > 1000);
    }
}

#[test]
fn an_isolated_organ_shows_its_whole_silhouette() {
    let leaf = square(Vec3::ONE, sheet(0.0), 2);
    let (far, near, settings) = (at(0.0, 1.0, 0.0), at(0.5, 1.0, 0.5), "view=z target=0,1,0 distance=6");
    let mut renderer = Renderer::default();
    let both =
        renderer.draw(&placed(leaf.clone(), [far, near]), &parameters(settings), &Files::default(), canvas(48, 48));
    let alone = draw(&placed(leaf, [far]), settings, 48);
    assert_eq!(renderer.isolate(|organ| organ == 0).unwrap().ids, ids(&alone));
    assert!(ids(&both.unwrap()).iter().zip(ids(&alone)).any(|pair| pair == (&2, &1)));
}

#[test]
fn a_stalk_a_fifth_of_a_pixel_wide_does_not_break_up() {
    let pose = Affine3A::from_rotation_z(0.07) * Affine3A::from_scale(Vec3::new(0.2 / 64.0, 1.0, 1.0));
    let frame =
        draw(&placed(square(Vec3::ONE, sheet(0.0), 4), [pose]), "view=z ground=none background=transparent", 64);
    for row in frame.colour.chunks(64).skip(5).take(54) {
        let cover = row.iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>();
        assert!((0.1..0.27).contains(&cover), "{cover}");
    }
}

/// The least and greatest of the plant's pixels, as shares of the picture.
fn extent(frame: &Frame) -> [Vec2; 2] {
    let size = Vec2::new(frame.width as f32, frame.height as f32);
    let pixels =
        (0..).zip(ids(frame)).filter(|(_, id)| **id > 0).map(|(index, _)| (index % frame.width, index / frame.width));
    let places = pixels.map(|(x, y)| (Vec2::new(x as f32, y as f32) + 0.5) / size);
    enclose(places)
}

#[test]
fn a_plant_of_any_size_is_framed_tightly_and_looks_the_same() {
    let scene = heap(square(Vec3::splat(0.5), sheet(0.3), 2), 40, 0.4);
    let scaled = |scale: f32| {
        placed(
            scene.meshes[0].clone(),
            scene.pieces.iter().map(|piece| Affine3A::from_scale(Vec3::splat(scale)) * piece.pose),
        )
    };
    for (width, height) in [(128, 72), (64, 64), (48, 96)] {
        let [small, large] = [1e-3, 1e3].map(|scale| {
            Renderer::default().draw(&scaled(scale), &parameters(""), &Files::default(), canvas(width, height)).unwrap()
        });
        let [low, high] = extent(&small);
        assert!(
            low.min_element() > 0.03 && high.max_element() < 0.97 && (high - low).max_element() > 0.82,
            "{low} {high}"
        );
        assert!(decibels(&small, &large) > 40.0);
    }
}

#[test]
fn a_still_camera_shows_every_subject_from_every_side() {
    let leaf = square(Vec3::ONE, sheet(0.0), 2);
    let subjects = [placed(leaf.clone(), [at(0.0, 0.5, 0.0)]), heap(leaf, 20, 0.6)];
    let mut held = parameters("quality=draft");
    render::hold_still(&[&*subjects[0], &*subjects[1]], &mut held, true, canvas(64, 64)).unwrap();
    for (subject, azimuth) in subjects.iter().flat_map(|subject| ["10", "130", "250"].map(|azimuth| (subject, azimuth)))
    {
        held.set("azimuth", azimuth).unwrap();
        let [low, high] = extent(&Renderer::default().draw(subject, &held, &Files::default(), canvas(64, 64)).unwrap());
        assert!(low.min_element() > 0.02 && high.max_element() < 0.98 && high.y - low.y > 0.3, "{low} {high}");
    }
}

#[test]
fn a_background_keeps_its_colour_and_a_transparent_one_keeps_the_shadow() {
    let roof = placed(square(Vec3::ZERO, sheet(0.0), 2), [at(0.0, 0.2, 0.0) * Affine3A::from_rotation_x(FRAC_PI_2)]);
    let side_on = "elevation=2 distance=30 sun-elevation=90";
    assert_eq!(draw(&roof, &format!("{side_on} background=#3a7fc2"), 32).colour[0], [0x3a, 0x7f, 0xc2, 255]);
    let under = draw(&roof, "position=0,0.15,0 target=0,0,0 sun-elevation=90 ambient=0 background=transparent", 16);
    assert_eq!(under.colour[8 * 16 + 8], [0, 0, 0, 255]);
    assert_eq!(draw(&roof, &format!("{side_on} background=transparent"), 32).colour[31 * 32][3], 0);
}

#[test]
fn a_background_that_is_no_picture_is_an_error() {
    let (leaf, wrong) = (heap(square(Vec3::ONE, sheet(0.0), 2), 1, 1.0), parameters("background=shrub.easyl"));
    let error = Renderer::default().draw(&leaf, &wrong, &Files::default(), canvas(8, 8)).err().unwrap();
    assert!(error.to_string().contains("PNG, JPEG or GIF"), "{error}");
}

#[test]
fn a_kept_renderer_gives_the_bytes_of_a_new_one() {
    let (shrub, mut kept) = (grow("shrub.easyl"), Renderer::default());
    for settings in ["", "azimuth=70", "azimuth=70 zoom=2", "sun-azimuth=10", "ground=sand", "quality=draft", ""] {
        let frame = kept.draw(&shrub, &parameters(settings), &Files::default(), canvas(64, 64)).unwrap();
        assert!(frame.colour == draw(&shrub, settings, 64).colour, "{settings}");
    }
}

#[test]
fn extreme_settings_and_degenerate_scenes_still_draw() {
    let leaf = square(Vec3::ONE, sheet(0.5), 2);
    let odd = [Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0), Vec3::NAN]
        .map(|scale| placed(leaf.clone(), [Affine3A::from_scale(scale)]));
    for scene in odd.iter().chain([&placed(leaf.clone(), []), &heap(leaf.clone(), 5, 1.0)]) {
        for settings in [
            "sun=0 ambient=0 elevation=-90 fov=150 zoom=0.01",
            "sun=10 ambient=10 sun-elevation=1 sun-softness=10 ground=sand view=y",
            "sun-softness=0 position=0,0,0 target=0,0,0 zoom=100 fov=1 quality=draft",
            "distance=1e9 target=1e30,0,0 quality=reference",
        ] {
            let frame = draw(scene, settings, 3);
            assert!(frame.colour.iter().all(|pixel| pixel[3] == 255), "{settings}");
        }
    }
}
