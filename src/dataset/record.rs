//! All that is known of one sample, as `samples/SPLIT/NNNNNN.json` stores it.

use super::mask::Mask;
use super::traits::Traits;
use crate::frame;
use crate::source::sha256;
use glam::Mat4;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// Ties it to its dataset.
    pub recipe: String,
    pub facts: Facts,
    /// Each layer's file, by its path from the dataset's folder.
    pub files: BTreeMap<String, Stored>,
    /// The first is 1 in `ids/`.
    pub instances: Vec<Instance>,
}

/// What is said of a sample as a whole.
#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub number: u64,
    pub split: String,
    pub file_name: String,
    /// Views of one plant share this.
    pub scene: u64,
    pub class: String,
    pub seed: u64,
    pub values: Map<String, Value>,
    /// Of all its plants together.
    pub traits: Option<Traits>,
    /// Of each plant, in a bed.
    pub plants: Vec<Traits>,
    pub camera: Option<Camera>,
    /// Metres in a unit of `depth/`.
    pub depth_unit: Option<f64>,
    pub command: String,
}

/// A pinhole camera as OpenCV has it: x right, y down, z forwards, and pixel centres at whole numbers.
#[derive(Serialize, Deserialize)]
pub struct Camera {
    pub intrinsics: [[f32; 3]; 3],
    pub world_to_camera: [[f32; 4]; 4],
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub category: u16,
    /// Which of the picture's plants it belongs to, from 1.
    pub plant: u32,
    /// The number of its first organ, or of its tree, from 1, which is the same in every view.
    pub organ: u32,
    #[serde(flatten)]
    pub visible: Region,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amodal: Option<Region>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub area: u32,
    pub bbox: [u32; 4],
    /// COCO's string.
    pub counts: String,
}

impl From<&Mask> for Region {
    fn from(mask: &Mask) -> Self {
        Self { area: mask.area(), bbox: mask.bbox(), counts: mask.encode() }
    }
}

impl From<frame::Camera> for Camera {
    fn from(frame::Camera { from_world, focal, centre }: frame::Camera) -> Self {
        Self {
            intrinsics: [[focal, 0.0, centre.x - 0.5], [0.0, focal, centre.y - 0.5], [0.0, 0.0, 1.0]],
            world_to_camera: Mat4::from(from_world).transpose().to_cols_array_2d(),
        }
    }
}

impl Stored {
    pub fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.len() as u64, sha256: sha256(bytes) }
    }
}

impl Instance {
    /// The share of it that nothing hides, among the pixels of the picture.
    pub fn visible_fraction(&self) -> Option<f32> {
        self.amodal.as_ref().map(|whole| self.visible.area as f32 / whole.area as f32)
    }
}

impl Record {
    /// Its JSON, which starts with the hash of the rest, so that no damage goes unseen.
    pub fn seal(&self) -> Vec<u8> {
        let rest = serde_json::to_string(self).expect("a record's keys are text").split_off(1) + "\n";
        (opening(rest.as_bytes()) + &rest).into_bytes()
    }

    /// Reads a record, if it is as it was sealed.
    pub fn unseal(bytes: &[u8]) -> Option<Self> {
        let (start, rest) = bytes.split_at_checked(opening(b"").len())?;
        serde_json::from_slice(bytes).ok().filter(|_| start == opening(rest).as_bytes())
    }

    /// Every pixel's instance, row by row.
    pub fn ids(&self, size: [u32; 2]) -> Vec<u16> {
        let mut ids = vec![0; (size[0] * size[1]) as usize];
        for (mask, number) in self.masks(size).zip(1..=u16::MAX) {
            mask.pixels().for_each(|[x, y]| ids[(y * size[0] + x) as usize] = number);
        }
        ids
    }

    pub fn masks(&self, size: [u32; 2]) -> impl Iterator<Item = Mask> {
        self.instances.iter().map_while(move |instance| Mask::decode(&instance.visible.counts, size))
    }

    /// The categories of some pixels' instances.
    pub fn classes(&self, ids: &[u16]) -> Vec<u16> {
        let categories = Vec::from_iter([0].into_iter().chain(self.instances.iter().map(|instance| instance.category)));
        ids.iter().map(|&id| categories[usize::from(id)]).collect()
    }
}

fn opening(rest: &[u8]) -> String {
    format!(r#"{{"sha256":"{}","#, sha256(rest))
}
