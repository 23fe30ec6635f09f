//! How much plantgen takes on. Past a limit it refuses at once, and names the limit.

/// The size of a grammar or table.
pub const TEXT_BYTES: u64 = 16 << 20;
/// The size of any other file: a mesh, a picture or a pack.
pub const FILE_BYTES: u64 = 512 << 20;
/// The size of a picture that is read, once decoded: room for a photograph of 200 megapixels.
pub const PICTURE_BYTES: u64 = 1 << 30;
/// How deep expressions, blocks, includes and drawing rules nest.
pub const NESTING: usize = 200;
/// Operations in a grammar's expressions, with every call and list written out.
pub const OPERATIONS: usize = 2_000_000;
/// Rules, settings and declarations in one file of a grammar.
pub const STATEMENTS: usize = 10_000;
/// Errors that are shown for one model.
pub const ERRORS: usize = 100;
/// Rewriting steps.
pub const STEPS: u32 = 10_000;
/// Modules in a word.
pub const MODULES: usize = 40_000_000;
/// Modules made, rules tried and turns of loops taken, over all steps.
pub const WORK: usize = 400_000_000;
/// Organs and stem segments in a plant.
pub const PIECES: usize = 2_000_000;
/// Balls that a plant's shoots claim with `room`.
pub const CLAIMS: usize = 5_000;
/// Triangles in a plant, as drawn.
pub const TRIANGLES: usize = 30_000_000;
/// Maps in a table.
pub const MAPS: usize = 4096;
/// The size of a number in a table.
pub const COEFFICIENT: f64 = 1e12;
/// Points in the picture of an attractor.
pub const POINTS: f64 = 1e11;
/// Points in a cloud.
pub const CLOUD_POINTS: usize = 100_000_000;
/// Squares in an iterate.
pub const SQUARES: usize = 5_000_000;
/// Trees on the dunes.
pub const TREES: usize = 2000;
/// Files or frames from one `render` or `export`.
pub const OUTPUTS: u64 = 1_000_000;
/// Vertices and organs in all the frames of an animated mesh.
pub const ANIMATED: usize = 40_000_000;
/// Plants in a bed.
pub const BED: u32 = 400;
/// Samples in a dataset.
pub const SAMPLES: u64 = 10_000_000;
/// Categories in a dataset.
pub const CATEGORIES: usize = 4096;
/// A request from the page, with all its unsaved text.
pub const REQUEST_BYTES: usize = 2 * TEXT_BYTES as usize;
/// Points in a picture on the page, where a drawing cannot be interrupted.
pub const PAGE_POINTS: f64 = 1e9;
/// The width or height of a picture.
pub const SIDE: u32 = 16_384;
/// Pixels in a picture.
pub const PIXELS: u64 = 70_000_000;

/// A count with its thousands marked, for messages.
pub fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

/// A count of things, such as "1 file" or "2,000 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
