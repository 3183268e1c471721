//! The frames of the new code: the original ones moved, and those of trampolines and handlers.

use std::iter::repeat_n;

use super::layout::{Layout, Trampolines};
use crate::frame::{FIRST_VERSION_WITH_FRAMES, Frame, Item, Locals, MALFORMED};
use crate::{ClassFile, Error, Type, access, descriptor};

/// Bounds the size of the trampolines' frames, each of which repeats all the locals.
const MAX_COPIED_ITEMS: usize = 1 << 22;

pub(super) fn rebuild(class: &mut ClassFile, layout: &Layout) -> Result<Vec<Frame>, Error> {
    if class.major_version() < FIRST_VERSION_WITH_FRAMES {
        return Ok(Vec::new());
    }
    let mut frames = moved(layout)?;
    if layout.splice.kept > 0 {
        add_kept_locals(class, layout, &mut frames)?;
    }
    let mut tail = Vec::new();
    if !layout.head.targets.is_empty() || !layout.tail.targets.is_empty() {
        let initial = initial_locals(class, layout.code.method_index)?;
        tail = for_trampolines(&layout.tail, layout, &initial, &frames)?;
        if let Some(offset) = layout.landing() {
            let mut head = for_trampolines(&layout.head, layout, &initial, &frames)?;
            // The way to the head is a backward branch, which no uninitialised object may cross.
            if head.iter().flat_map(Frame::items).any(|i| matches!(i, Item::Uninitialised(_) | Item::UninitialisedThis))
            {
                return Err(Error::BranchTooFar);
            }
            // This also restores the locals that the first original frame builds on.
            head.push(Frame { offset, locals: Locals::Full(initial), stack: Vec::new() });
            frames.splice(..0, head);
        }
    }
    for &offset in &layout.catchers {
        let throwable = Item::Object(class.symbols.class("java/lang/Throwable")?);
        frames.push(Frame { offset, locals: Locals::Full(Vec::new()), stack: vec![throwable] });
    }
    frames.append(&mut tail);
    Ok(frames)
}

fn moved(layout: &Layout) -> Result<Vec<Frame>, Error> {
    let mut frames = layout.code.frames()?;
    for frame in &mut frames {
        frame.offset = layout.label_at(frame.offset)?;
        for item in frame.items_mut() {
            if let Item::Uninitialised(new) = item {
                *new = layout.spots[layout.code.index_at(*new)?].own;
            }
        }
    }
    Ok(frames)
}

/// Spells out each frame's locals, fills them up to the method's own number, and adds those that the splice keeps.
fn add_kept_locals(class: &mut ClassFile, layout: &Layout, frames: &mut [Frame]) -> Result<(), Error> {
    let (own, kept) = (usize::from(layout.code.max_locals()), usize::from(layout.splice.kept));
    // The frame after the trampolines at the head would have to be the one that the method begins with.
    if layout.landing().is_some() {
        return Err(Error::BranchTooFar);
    }
    if frames.len() * (own + kept) > MAX_COPIED_ITEMS {
        return Err(Error::MethodTooLarge);
    }
    let object = Item::Object(class.symbols.class("java/lang/Object")?);
    let mut locals = initial_locals(class, layout.code.method_index)?;
    for frame in frames {
        frame.locals.apply(&mut locals)?;
        let slots: usize = locals.iter().map(|item| 1 + usize::from(matches!(item, Item::Long | Item::Double))).sum();
        let added = repeat_n(Item::Top, own.checked_sub(slots).ok_or(MALFORMED)?).chain(repeat_n(object, kept));
        frame.locals = Locals::Full(locals.iter().copied().chain(added).collect());
    }
    Ok(())
}

/// Gives each trampoline the frame of its target, spelled out in full.
fn for_trampolines(
    trampolines: &Trampolines,
    layout: &Layout,
    initial: &[Item],
    frames: &[Frame],
) -> Result<Vec<Frame>, Error> {
    let mut targets = trampolines.targets.iter().peekable();
    let mut locals = initial.to_vec();
    let mut copies = Vec::new();
    let mut copied_items = 0;
    for frame in frames {
        frame.locals.apply(&mut locals)?;
        if let Some(&target) = targets.next_if(|&&target| layout.spots[target].label == frame.offset) {
            copied_items += locals.len();
            if copied_items > MAX_COPIED_ITEMS {
                return Err(Error::MethodTooLarge);
            }
            let offset = trampolines.offset(target);
            copies.push(Frame { offset, locals: Locals::Full(locals.clone()), stack: frame.stack.clone() });
        }
    }
    let has_frameless_target = targets.next().is_some();
    if has_frameless_target { Err(Error::BranchTooFar) } else { Ok(copies) }
}

/// The locals on entry, which a class file leaves implicit.
fn initial_locals(class: &mut ClassFile, method_index: usize) -> Result<Vec<Item>, Error> {
    let method = class.methods()[method_index].clone();
    let mut locals = Vec::new();
    if method.name == "<init>" && class.super_name().is_some() {
        locals.push(Item::UninitialisedThis);
    } else if method.access & access::STATIC == 0 && method.name != "<clinit>" {
        locals.push(Item::Object(class.this_class));
    }
    for parameter in descriptor::parameters(&method.descriptor)? {
        locals.push(match Type::of(parameter) {
            Type::Int => Item::Integer,
            Type::Long => Item::Long,
            Type::Float => Item::Float,
            Type::Double => Item::Double,
            Type::Reference => {
                let name = parameter.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
                Item::Object(class.symbols.class(name.unwrap_or(parameter))?)
            }
        });
    }
    Ok(locals)
}
