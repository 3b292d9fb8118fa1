//! The names of every attribute, for the tests to hold the written catalog to.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::schema::{Block, Schema};

/// The attributes and blocks inside one value, by name. `*` stands for any key, and `**` for anything.
#[derive(Default)]
struct Shape<'a>(BTreeMap<&'a str, Shape<'a>>);

/// Each distinct shape once, with its members as positions in the list. WAF's rules alone would
/// take megabytes if they were spelt out.
#[derive(Default)]
struct Table<'a> {
    shapes: Vec<BTreeMap<&'a str, usize>>,
    positions: HashMap<BTreeMap<&'a str, usize>, usize>,
}

/// Gzipped JSON. Several releases add up, as the catalog serves plans from each of them.
pub fn packed(schemas: &[Schema]) -> Result<Vec<u8>> {
    let (mut types, mut settings) = (Shape::default(), Shape::default());
    let mut data_sources = BTreeSet::new();
    for schema in schemas {
        for (name, resource) in &schema.resource_schemas {
            types.member(name).add_block(&resource.block);
        }
        settings.add_block(&schema.provider.block);
        data_sources.extend(schema.data_source_schemas.keys());
    }
    let mut table = Table::default();
    let (types, settings) = (table.add(&types), table.add(&settings));
    let file = json!({
        "types": types,
        "settings": settings,
        "data_sources": data_sources,
        "shapes": table.shapes,
    });
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    serde_json::to_writer(&mut packer, &file)?;
    Ok(packer.finish()?)
}

impl<'a> Shape<'a> {
    fn add_block(&mut self, block: &'a Block) {
        for (name, attribute) in &block.attributes {
            let shape = self.member(name);
            shape.add_type(&attribute.kind);
            attribute.nested_type.iter().for_each(|nested| shape.add_block(nested));
        }
        for (name, nested) in &block.block_types {
            self.member(name).add_block(&nested.block);
        }
    }

    fn add_type(&mut self, kind: &'a Value) {
        match kind[0].as_str() {
            Some("object") => {
                for (name, inner) in kind[1].as_object().into_iter().flatten() {
                    self.member(name).add_type(inner);
                }
            }
            Some("map") => self.member("*").add_type(&kind[1]),
            Some(_) => self.add_type(&kind[1]),
            None if kind == "dynamic" => _ = self.member("**"),
            None => {}
        }
    }

    fn member(&mut self, name: &'a str) -> &mut Self {
        self.0.entry(name).or_default()
    }
}

impl<'a> Table<'a> {
    fn add(&mut self, shape: &Shape<'a>) -> usize {
        let members = shape.0.iter().map(|(name, inner)| (*name, self.add(inner))).collect();
        *self.positions.entry(members).or_insert_with_key(|members| {
            self.shapes.push(members.clone());
            self.shapes.len() - 1
        })
    }
}
