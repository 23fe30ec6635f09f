//! Trees on dunes.

use super::ground::{Crest, Ground};
use super::layers::{Cutout, Layers};
use super::pen::fill_behind;
use super::planting::Site;
use super::sand::Sand;
use super::scout::scout;
use super::settings::{Settings, Stock};
use super::shadows::{Grid, Shadows};
use super::sky::Sky;
use super::tree::{Lighting, Silhouette, Sprite, Stance, Tree};
use super::view::{HORIZON, View};
use crate::frame::{Camera, Canvas, Frame};
use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3};
use rayon::prelude::*;

const SHADOW_GRID: Grid = Grid { columns: 448, lead: 320, lines: 72 };
/// The share of a neighbour's shadow that darkens a crown. Under so low a sun, all of it would leave a grove in the dark.
const NEIGHBOURS: f32 = 0.6;

/// Trees are painted in batches that cover at most about this many pictures.
const BATCH: f32 = 4.0;

struct Scene<'a> {
    settings: &'a Settings,
    canvas: Canvas,
    view: View,
}

pub fn draw(stock: &Stock, settings: &Settings, canvas: Canvas) -> Frame {
    let (sun, pixels) = (settings.sun, canvas.height as f32);
    let (view, sites) = scout(&settings.land, canvas.width as f32 / pixels, settings.trees);
    let mut sites: Vec<_> =
        sites.iter().enumerate().map(|(index, site)| (index, site.scaled(stock.size(index)))).collect();
    sites.sort_by(|a, b| b.1.root.z.total_cmp(&a.1.root.z));

    let scene = Scene { settings, canvas, view };
    let (shadows, silhouettes): (_, Vec<Silhouette>) = rayon::join(
        || Shadows::new(&view, sun, SHADOW_GRID),
        || sites.par_iter().filter_map(|(index, site)| scene.silhouette(&stock.grow(*index), site)).collect(),
    );
    let sand = Sand { view, sun, hour: settings.hour, shadows: &shadows, trees: &silhouettes, pixels };
    let paint = |batch: &[(usize, Site)]| -> Vec<Cutout> {
        let cutout = |&(index, site): &(usize, Site)| {
            Some(Cutout {
                sprite: scene.paint(stock.grow(index), &site, &sand)?,
                index,
                z: site.root.z,
                height: site.height,
            })
        };
        batch.par_iter().with_max_len(1).filter_map(cutout).collect()
    };

    let largest = sites.iter().map(|(_, site)| site.size * site.size / view.aspect).fold(0.0, f32::max);
    let mut batches = sites.chunks((BATCH / largest).clamp(1.0, 64.0) as usize).map(paint);
    let (first, (mut layers, crests)) = rayon::join(|| batches.next(), || scene.backdrop(&sand));
    for mut trees in first.into_iter().chain(batches) {
        trees.par_iter_mut().for_each(|tree| hide(tree, &crests));
        layers.add(&trees);
    }
    Frame { camera: Some(scene.camera()), ..layers.finish(settings.mirrored) }
}

impl Scene<'_> {
    fn lighting(&self, site: &Site) -> Lighting<'_> {
        Lighting { glare: 1.0 - site.contrast, ..Lighting::new(&self.settings.hour, self.settings.sun, site.root.z) }
    }

    /// The slope at which the eye looks down on a site.
    fn dip(&self, site: &Site) -> f32 {
        (self.view.eye - site.root.y) / site.root.z
    }

    fn silhouette(&self, tree: &Tree, site: &Site) -> Option<Silhouette> {
        let pixel = site.root.z / (self.view.focal * self.canvas.height as f32);
        let foreshortening = (self.dip(site) + site.slope.y).clamp(0.1, 1.0);
        Silhouette::new(tree, site.root, site.height, pixel / foreshortening, self.settings.sun, &self.lighting(site))
    }

    /// Paints a tree in the shade of the dunes and of the other trees.
    fn paint(&self, mut tree: Tree, site: &Site, sand: &Sand) -> Option<Sprite> {
        let (lighting, picture) =
            (self.lighting(site), IVec2::new(self.canvas.width as i32, self.canvas.height as i32));
        let neighbours: Vec<_> = sand.trees.iter().filter(|other| other.reaches(site.root, site.height)).collect();
        tree.light(lighting.towards_sun, |point| {
            let point = site.root + point * site.height;
            let through: f32 = neighbours.iter().map(|other| 1.0 - other.cover(point)).product();
            let dunes = sand.shadows.over(Vec2::new(point.x, point.z.max(1.0))).sunlight(point.y);
            dunes * (1.0 - NEIGHBOURS * (1.0 - through))
        });
        let root = site.foot * picture.y as f32 + Vec2::X * 0.5 * picture.x as f32;
        let stance = Stance::new(root, site.size * picture.y as f32, Stance::from_above(self.dip(site)), site.slope);
        tree.paint(&stance, &lighting, picture, self.canvas.labels)
    }

    /// The ground and the sky, and the crests in each column.
    fn backdrop(&self, sand: &Sand) -> (Layers, Vec<Vec<Crest>>) {
        let (settings, canvas) = (self.settings, self.canvas);
        let Ground { colour, depth, crests } = Ground::paint(sand, canvas);
        let lowest = crests.iter().map(|crests| crests.last().map_or(f32::MAX, |crest| crest.y)).fold(0.0, f32::max);
        let sky = Sky { hour: settings.hour, canvas, key: settings.land.key.named("weather"), clouds: settings.clouds };
        let mut layers = Layers::new(canvas, colour, depth);
        layers.paint(|band, top| match settings.background {
            _ if top as f32 >= lowest => {}
            Some(colour) => fill_behind(band, colour),
            None => sky.paint_behind(band, top).expect("a band has pixels"),
        });
        (layers, crests)
    }

    fn camera(&self) -> Camera {
        let canvas = self.canvas;
        // The world has +Y up and the eye looks along -Z, with the origin under it.
        let axes = Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
        Camera {
            from_world: Affine3A::from_mat3_translation(axes, Vec3::Y * self.view.eye),
            focal: self.view.focal * canvas.height as f32,
            centre: Vec2::new(0.5 * canvas.width as f32, HORIZON * canvas.height as f32),
        }
    }
}

/// Clears the part of a tree that is behind a nearer crest.
fn hide(tree: &mut Cutout, crests: &[Vec<Crest>]) {
    let Sprite { corner, pixmap, .. } = &mut tree.sprite;
    let width = pixmap.width() as usize;
    let pixels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(pixmap.data_mut());
    for (x, crests) in crests[corner.x as usize..][..width].iter().enumerate() {
        let Some(crest) = crests.iter().rfind(|crest| crest.z < tree.z) else { continue };
        let cut = crest.y - corner.y as f32;
        for (y, pixel) in pixels[x..].iter_mut().step_by(width).enumerate().skip(cut as usize) {
            *pixel = pixel.map(|channel| (f32::from(channel) * (cut - y as f32)) as u8);
        }
    }
}
