//! Writes the tables that refer to offsets in the code.

use super::frames;
use super::layout::Layout;
use crate::attribute::{Attribute, Kind};
use crate::bytes::{Put, Reader, method_limit};
use crate::frame::Frame;
use crate::{ClassFile, Error};

const CATCH_ANY: u16 = 0;

pub(super) fn write_handlers(layout: &Layout, out: &mut Vec<u8>) -> Result<(), Error> {
    let Layout { code, splice, spots, catchers, .. } = layout;
    out.put_u16(method_limit(code.handlers().len() + catchers.len())?);
    let original = code.handlers().iter().map(|entry| {
        [spots[entry.start].boundary, spots[entry.end].boundary, spots[entry.handler].label, entry.catch_type]
    });
    let added = splice
        .catchers
        .iter()
        .zip(catchers)
        .map(|(&(from, _), &start)| [spots[from].boundary, start, start, CATCH_ANY]);
    original.chain(added).flatten().for_each(|word| out.put_u16(word));
    Ok(())
}

pub(super) fn write_attributes(class: &mut ClassFile, layout: &Layout, out: &mut Vec<u8>) -> Result<(), Error> {
    let code = layout.code;
    let lines = Attribute::find(&code.attributes, Kind::LineNumbers);
    let variables = code.attributes.iter().filter(|attribute| attribute.kind == Kind::LocalVariables);
    let frames = frames::rebuild(class, layout)?;
    out.put_u16(method_limit(lines.iter().len() + variables.clone().count() + usize::from(!frames.is_empty()))?);

    if let Some(table) = lines {
        Attribute::write(out, table.name, |out| write_lines(layout, out))?;
    }
    for table in variables {
        Attribute::write(out, table.name, |out| write_variables(layout, table.reader(&code.bytes), out))?;
    }
    if !frames.is_empty() {
        let name = match Attribute::find(&code.attributes, Kind::StackMap) {
            Some(table) => table.name,
            None => class.symbols.text("StackMapTable")?,
        };
        Attribute::write(out, name, |out| Frame::write_all(&frames, out))?;
    }
    Ok(())
}

fn write_lines(layout: &Layout, out: &mut Vec<u8>) -> Result<(), Error> {
    let code = layout.code;
    let mut lines = Vec::with_capacity(code.lines().len() + 1);
    if layout.spots[0].label > 0 {
        lines.extend(code.lines().first().map(|&(_, line)| (0, line)));
    }
    for &(offset, line) in code.lines() {
        // The JVM lets a line start inside an instruction, even the last.
        let index = code.index_from(offset.into());
        if index < code.instructions().len() {
            lines.push((layout.spots[index].label, line));
        }
    }
    out.put_u16(method_limit(lines.len())?);
    for (offset, line) in lines {
        out.put_u16(offset);
        out.put_u16(line);
    }
    Ok(())
}

/// Writes a `LocalVariableTable` or a `LocalVariableTypeTable`, which have the same shape.
fn write_variables(layout: &Layout, mut table: Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    // Parameters are in scope in the entry snippet too.
    let moved = |offset| if offset == 0 { 0 } else { layout.spots[layout.code.index_from(offset)].label };
    let count = table.u16()?;
    out.put_u16(count);
    for _ in 0..count {
        let start = u32::from(table.u16()?);
        let end = start + u32::from(table.u16()?);
        let (start, end) = (moved(start), moved(end));
        out.put_u16(start);
        out.put_u16(end - start);
        let name_type_and_slot = table.take(6)?;
        out.extend_from_slice(name_type_and_slot);
    }
    Ok(())
}
