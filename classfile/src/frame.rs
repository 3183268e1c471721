//! Stack map frames: the types that the verifier expects at branch targets and handlers.

use crate::Error;
use crate::bytes::{Put, Reader, method_limit};

pub(crate) const FIRST_VERSION_WITH_FRAMES: u16 = 50;
pub(crate) const MALFORMED: Error = Error::BadAttribute("StackMapTable");

const SAME_WITH_ITEM: u8 = 64;
const RESERVED: u8 = 128;
const SAME_WITH_ITEM_EXTENDED: u8 = 247;
/// Tags just below this one chop locals, and those just above append them.
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub offset: u16,
    pub locals: Locals,
    /// More than one item needs [`Locals::Full`]; any needs that or [`Locals::Same`].
    pub stack: Vec<Item>,
}

/// A frame's locals, in terms of those of the frame before it.
#[derive(Clone, Debug)]
pub(crate) enum Locals {
    Same,
    Chop(u8),
    Append(Vec<Item>),
    Full(Vec<Item>),
}

/// The type of a local or of a value on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitialisedThis,
    /// An instance of the class at this pool index.
    Object(u16),
    /// The result of the `new` at this offset, before its constructor has run.
    Uninitialised(u16),
}

impl Frame {
    pub fn parse_all(reader: &mut Reader) -> Result<Vec<Self>, Error> {
        let mut earliest = 0;
        reader.list(|reader| {
            let tag = reader.u8()?;
            let delta = if tag < RESERVED { (tag % SAME_WITH_ITEM).into() } else { reader.u16()? };
            let (locals, stack) = match tag {
                ..SAME_WITH_ITEM | SAME_EXTENDED => (Locals::Same, Vec::new()),
                SAME_WITH_ITEM..RESERVED | SAME_WITH_ITEM_EXTENDED => (Locals::Same, vec![Item::read(reader)?]),
                RESERVED..SAME_WITH_ITEM_EXTENDED => return Err(MALFORMED),
                FULL => (Locals::Full(reader.list(Item::read)?), reader.list(Item::read)?),
                _ if tag < SAME_EXTENDED => (Locals::Chop(SAME_EXTENDED - tag), Vec::new()),
                _ => {
                    let added = (SAME_EXTENDED..tag).map(|_| Item::read(reader)).collect::<Result<_, _>>()?;
                    (Locals::Append(added), Vec::new())
                }
            };
            let offset = u16::try_from(earliest + u32::from(delta)).map_err(|_| MALFORMED)?;
            earliest = u32::from(offset) + 1;
            Ok(Self { offset, locals, stack })
        })
    }

    /// Writes a table of frames, whose offsets must increase.
    pub fn write_all(frames: &[Self], out: &mut Vec<u8>) -> Result<(), Error> {
        out.put_u16(method_limit(frames.len())?);
        let mut earliest = 0;
        for frame in frames {
            frame.write(frame.offset - earliest, out)?;
            earliest = frame.offset + 1;
        }
        Ok(())
    }

    fn write(&self, delta: u16, out: &mut Vec<u8>) -> Result<(), Error> {
        let is_near = delta < SAME_WITH_ITEM.into();
        let tag = match &self.locals {
            Locals::Same if self.stack.is_empty() && is_near => delta as u8,
            Locals::Same if self.stack.is_empty() => SAME_EXTENDED,
            Locals::Same if is_near => SAME_WITH_ITEM + delta as u8,
            Locals::Same => SAME_WITH_ITEM_EXTENDED,
            Locals::Chop(count) => SAME_EXTENDED - count,
            Locals::Append(added) => SAME_EXTENDED + added.len() as u8,
            Locals::Full(_) => FULL,
        };
        out.push(tag);
        if tag >= RESERVED {
            out.put_u16(delta);
        }
        for items in [self.locals.listed(), &self.stack] {
            if tag == FULL {
                out.put_u16(method_limit(items.len())?);
            }
            items.iter().for_each(|item| item.write(out));
        }
        Ok(())
    }

    /// The items that the frame spells out, which leaves out the locals that it inherits.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.locals.listed().iter().chain(&self.stack)
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        let locals: &mut [Item] = match &mut self.locals {
            Locals::Append(items) | Locals::Full(items) => items,
            Locals::Same | Locals::Chop(_) => &mut [],
        };
        locals.iter_mut().chain(&mut self.stack)
    }
}

impl Locals {
    /// Turns the previous frame's locals into this frame's.
    pub fn apply(&self, locals: &mut Vec<Item>) -> Result<(), Error> {
        match self {
            Self::Same => {}
            Self::Chop(count) => locals.truncate(locals.len().checked_sub((*count).into()).ok_or(MALFORMED)?),
            Self::Append(added) => locals.extend(added),
            Self::Full(all) => locals.clone_from(all),
        }
        Ok(())
    }

    fn listed(&self) -> &[Item] {
        match self {
            Self::Append(items) | Self::Full(items) => items,
            Self::Same | Self::Chop(_) => &[],
        }
    }
}

impl Item {
    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(match reader.u8()? {
            0 => Self::Top,
            1 => Self::Integer,
            2 => Self::Float,
            3 => Self::Double,
            4 => Self::Long,
            5 => Self::Null,
            6 => Self::UninitialisedThis,
            7 => Self::Object(reader.u16()?),
            8 => Self::Uninitialised(reader.u16()?),
            _ => return Err(MALFORMED),
        })
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(match self {
            Self::Top => 0,
            Self::Integer => 1,
            Self::Float => 2,
            Self::Double => 3,
            Self::Long => 4,
            Self::Null => 5,
            Self::UninitialisedThis => 6,
            Self::Object(_) => 7,
            Self::Uninitialised(_) => 8,
        });
        if let Self::Object(operand) | Self::Uninitialised(operand) = self {
            out.put_u16(operand);
        }
    }
}
