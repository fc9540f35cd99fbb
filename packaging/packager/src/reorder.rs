//! Puts a module's functions in the order that compresses best. gzip looks back only 32 KB, so those that are alike must
//! stand together.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

struct Reorder {
    imported: u32,
    /// The old places of the module's own functions, in their new order; and the new place of each.
    order: Vec<usize>,
    places: Vec<u32>,
}

pub(crate) fn for_gzip(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            _ => {}
        }
    }
    // Two that differ only in their operands have the same instructions.
    let mut shapes = Vec::new();
    for body in &bodies {
        let mut shape = Vec::new();
        for operator in body.get_operators_reader()?.into_iter_with_offsets() {
            shape.push(module[operator?.1]);
        }
        shapes.push(shape);
    }
    let mut order: Vec<_> = (0..bodies.len()).collect();
    order.sort_by_key(|index| (&shapes[*index], bodies[*index].as_bytes()));
    let mut places = vec![0; order.len()];
    for (place, old) in (0..).zip(&order) {
        places[*old] = place;
    }
    let mut reordered = Module::new();
    let mut reorder = Reorder {
        imported,
        order,
        places,
    };
    reorder.parse_core_module(&mut reordered, Parser::new(0), module)?;
    Ok(reordered.finish())
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        let own = index.checked_sub(self.imported);
        Ok(own.map_or(index, |own| self.imported + self.places[own as usize]))
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for old in &self.order {
            functions.function(types[*old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        (self.order.clone().into_iter())
            .try_for_each(|old| self.parse_function_body(code, bodies[old].clone()))
    }
}
