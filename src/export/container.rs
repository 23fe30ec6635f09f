//! A glTF document as a file: text with its data embedded, or binary.

use super::Document;
use super::buffer::Buffered;
use base64::prelude::{BASE64_STANDARD, Engine};
use gltf_json::{self as json, Index};
use std::io::{self, Write};

impl Document {
    /// The JSON, finished but for where its buffer is, and that buffer's parts.
    fn finish(self, record: &serde_json::Value) -> io::Result<(json::Root, Vec<Vec<u8>>)> {
        let Buffered { mut root, views, length, .. } = self.data;
        root.asset.generator = Some(concat!("plantgen ", env!("CARGO_PKG_VERSION")).into());
        root.asset.extras = Some(serde_json::value::to_raw_value(&serde_json::json!({ "plantgen": record }))?);
        root.scene =
            Some(root.push(json::Scene { nodes: vec![Index::new(0)], name: None, extensions: None, extras: None }));
        root.push(json::Buffer { byte_length: length.into(), name: None, uri: None, extensions: None, extras: None });
        Ok((root, views))
    }

    /// Writes it as one text file, with its data embedded. `record` says how it was made.
    pub fn write_gltf(self, out: &mut dyn Write, record: &serde_json::Value) -> io::Result<()> {
        let (mut root, views) = self.finish(record)?;
        for buffer in &mut root.buffers {
            BASE64_STANDARD
                .encode_string(views.concat(), buffer.uri.insert("data:application/octet-stream;base64,".into()));
        }
        Ok(root.to_writer_pretty(out)?)
    }

    /// Writes it as one binary file. `record` says how it was made.
    pub fn write_glb(self, out: &mut dyn Write, record: &serde_json::Value) -> io::Result<()> {
        let binary = self.data.length;
        let (root, views) = self.finish(record)?;
        let mut text = root.to_vec()?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| {
            u32::try_from(bytes).map(u32::to_le_bytes).map_err(|_| io::Error::other("a GLB holds at most 4 GB"))
        };
        let whole = length(28 + text.len() + binary)?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), whole, length(text.len())?, *b"JSON"].as_flattened())?;
        out.write_all(&text)?;
        out.write_all([length(binary)?, *b"BIN\0"].as_flattened())?;
        views.into_iter().try_for_each(|view| out.write_all(&view))
    }
}
