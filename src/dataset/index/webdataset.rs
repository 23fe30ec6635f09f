//! WebDataset's tar files. Its decoders would cut a 16-bit PNG down to 8, so labels go in as NumPy arrays.

use super::{Dataset, Entries, Entry, decode};
use crate::dataset::recipe::{Layer, Recipe};
use crate::dataset::record::Record;
use crate::output;
use std::io::{self, Write};

/// The samples in a tar file, unless the user says.
const PER_FILE: u64 = 1000;

pub fn entries(dataset: Dataset) -> Entries {
    Box::new(dataset.parts(dataset.index.per_file.unwrap_or(PER_FILE)).map(move |(split, place, numbers)| {
        Entry::labels(format!("webdataset/{split}-{place:06}.tar"), move |out| {
            let mut archive = tar::Builder::new(out);
            numbers.iter().try_for_each(|&number| append(dataset, number, &mut archive))?;
            archive.finish()
        })
    }))
}

/// The bytes that a sample's layers come to.
pub fn layer_bytes(recipe: &Recipe, record: &Record) -> u64 {
    let size = |(layer, path)| match layer {
        Layer::Ids | Layer::Classes => 2 * recipe.canvas().area() as u64,
        Layer::Depth => 4 * recipe.canvas().area() as u64,
        _ => record.files.get(&path).map_or(0, |file| file.bytes),
    };
    recipe.layers(record.facts.number).map(size).sum()
}

fn append(dataset: Dataset, number: u64, archive: &mut tar::Builder<&mut dyn Write>) -> io::Result<()> {
    let Dataset { folder, recipe, .. } = dataset;
    let mut add = |ending: &str, bytes: &[u8]| output::archive(archive, format!("{number:06}.{ending}"), bytes);
    add("json", &folder.read(&recipe.record(number))?)?;
    for (layer, path) in recipe.layers(number) {
        let (bytes, array) = (folder.read(&path)?, format!("{}.npy", layer.name()));
        match layer {
            Layer::Ids | Layer::Classes => {
                add(&array, &npy(recipe, "<u2", decode(&bytes)?.into_iter().map(u16::to_le_bytes)))?;
            }
            Layer::Depth => {
                let unit = dataset.record(number)?.facts.depth_unit.unwrap_or_default();
                let metres = decode(&bytes)?.into_iter().map(|units| (f64::from(units) * unit) as f32);
                add(&array, &npy(recipe, "<f4", metres.map(f32::to_le_bytes)))?;
            }
            _ => add(layer.extension().unwrap_or_default(), &bytes)?,
        }
    }
    Ok(())
}

/// A layer in version 1.0 of NumPy's format.
fn npy<const N: usize>(recipe: &Recipe, kind: &str, values: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    const HEADER: u16 = 118;
    let [width, height] = recipe.settings.size;
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    let header = format!("{header:0$}\n", usize::from(HEADER) - 1);
    [b"\x93NUMPY\x01\x00", &HEADER.to_le_bytes()[..], header.as_bytes(), Vec::from_iter(values).as_flattened()].concat()
}
