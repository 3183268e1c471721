//! Edits to a method, and the new `Code` attribute that they make.
//!
//! The [`layout`] decides where everything goes; then the [`bytecode`], the [`tables`] and the
//! [`frames`] are written to match it.

mod bytecode;
mod edit;
mod frames;
mod layout;
mod limits;
mod tables;

use crate::attribute::Attribute;
use crate::bytes::Put;
use crate::opcode::{ACONST_NULL, NEW, NOP};
use crate::{ClassFile, Code, Error, Snippet, Type};
use edit::{Edit, Place};
use layout::Layout;

const FIRST_VERSION_WITH_CLASS_CONSTANTS: u16 = 49;

/// The edits to one method. Snippets given for the same place run in the order of the calls.
///
/// Together, the snippets must leave the stack and the original locals as the frames expect them.
#[derive(Clone, Debug, Default)]
pub struct Splice {
    entry: Snippet,
    edits: Vec<Edit>,
    /// Each added handler's first covered instruction, and its code.
    catchers: Vec<(usize, Snippet)>,
    /// How many locals past the method's own the frames are to have.
    kept: u16,
}

impl Splice {
    /// Runs `snippet` once, when the method is entered: branches to the first instruction skip it.
    /// It lies outside every handler's range, and has the method's first line number.
    pub fn at_entry(&mut self, snippet: Snippet) {
        self.entry = std::mem::take(&mut self.entry).append(snippet);
    }

    /// Runs `snippet` before an instruction, however that is reached.
    pub fn before(&mut self, index: usize, snippet: Snippet) {
        self.edits.push(Edit { index, place: Place::Before, snippet });
    }

    /// Runs `snippet` when an instruction falls through, on its line and in its exception ranges.
    pub fn after(&mut self, index: usize, snippet: Snippet) {
        self.edits.push(Edit { index, place: Place::After, snippet });
    }

    /// Like [`after`](Self::after), and later than that, but in the exception ranges of the next
    /// instruction. The JIT refuses methods in which a call can throw past a held monitor, or into
    /// the handler that releases a monitor no longer held: use this after `monitorenter` and
    /// `monitorexit`.
    pub fn after_in_next_range(&mut self, index: usize, snippet: Snippet) {
        self.edits.push(Edit { index, place: Place::AfterInNextRange, snippet });
    }

    /// Runs `snippet` instead of an instruction, which must not transfer control or be a `new`.
    pub fn replace(&mut self, index: usize, snippet: Snippet) {
        // Frames and exception ranges need every instruction to keep an offset of its own.
        let snippet = if snippet.is_empty() { snippet.op(NOP) } else { snippet };
        self.edits.push(Edit { index, place: Place::Instead, snippet });
    }

    /// Runs `snippet` when an exception from the instruction `from_index` or a later one is about to
    /// leave the method. The exception is on the stack and must stay there, to be thrown again.
    ///
    /// The snippet can read no locals. In a constructor, `from_index` must lie beyond
    /// [`ClassFile::this_initialised_at`]. A further handler encloses the earlier ones.
    pub fn on_throw(&mut self, from_index: usize, snippet: Snippet) {
        self.catchers.push((from_index, snippet));
    }

    /// Makes the first `count` scratch locals last through branches and handlers. They are `Object`s, and start as
    /// null.
    pub fn keep_references(&mut self, count: u16) {
        self.kept = count;
    }

    /// Whether there are no edits.
    pub fn is_empty(&self) -> bool {
        self.entry.is_empty() && self.edits.is_empty() && self.catchers.is_empty()
    }

    fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        let edits = self.edits.iter().map(|edit| &edit.snippet);
        edits.chain(self.catchers.iter().map(|(_, snippet)| snippet)).chain([&self.entry])
    }

    fn check(&self, code: &Code, major_version: u16) -> Result<(), Error> {
        for snippet in self.snippets() {
            if let Some(mistake) = &snippet.mistake {
                return Err(Error::clone(mistake));
            }
            if snippet.loads_class && major_version < FIRST_VERSION_WITH_CLASS_CONSTANTS {
                return Err(Error::ClassConstantUnsupported);
            }
        }
        let instruction = |index| code.instructions().get(index).copied().ok_or(Error::NoSuchInstruction(index));
        for &Edit { index, place, .. } in &self.edits {
            let instruction = instruction(index)?;
            let is_fixed = !instruction.falls_through() || instruction.is_branch() || instruction.opcode == NEW;
            match place {
                Place::Instead if is_fixed => return Err(Error::Irreplaceable(index)),
                Place::After | Place::AfterInNextRange if !instruction.falls_through() => {
                    return Err(Error::NoFallThrough(index));
                }
                _ => {}
            }
        }
        self.catchers.iter().try_for_each(|&(from_index, _)| instruction(from_index).map(drop))
    }
}

impl ClassFile<'_> {
    /// Applies `splice` to the method's original `code`, in place of any earlier splice, and returns
    /// the new length of the bytecode. On error the class stays as it was.
    ///
    /// Type annotations and unknown attributes within the code are dropped, as their offsets would
    /// be stale. The JVM reads neither.
    pub fn splice(&mut self, method_index: usize, code: &Code, mut splice: Splice) -> Result<usize, Error> {
        let original = self
            .code_attribute(method_index)?
            .filter(|attribute| code.method_index == method_index && self.bytes[attribute.body.clone()] == code.bytes)
            .ok_or(Error::ForeignCode(method_index))?;
        let (name, extent) = (original.name, original.extent());
        splice.check(code, self.major_version())?;
        let kept = code.max_locals()..code.max_locals().checked_add(splice.kept).ok_or(Error::MethodTooLarge)?;
        if !kept.is_empty() {
            let cleared = kept.fold(Snippet::new(), |code, local| code.op(ACONST_NULL).store(Type::Reference, local));
            splice.entry = cleared.append(splice.entry);
        }
        // Edits usually come in order, and sorting would allocate even then.
        if !splice.edits.is_sorted_by_key(Edit::order) {
            splice.edits.sort_by_key(Edit::order);
        }

        let layout = Layout::new(code, &splice)?;
        let mut out = Vec::with_capacity(extent.len() + layout.length + 64 - code.length());
        self.atomically(|class| Attribute::write(&mut out, name, |out| write_code(class, &layout, out)))?;
        self.spliced.insert((extent.start, extent.end), out);
        Ok(layout.length)
    }
}

fn write_code(class: &mut ClassFile, layout: &Layout, out: &mut Vec<u8>) -> Result<(), Error> {
    out.put_u16(limits::max_stack(layout.code, layout.splice, &class.pool)?);
    out.put_u16(limits::max_locals(layout.code, layout.splice)?);
    out.put_u32(layout.length as u32);
    bytecode::write(layout, &mut class.symbols, out)?;
    tables::write_handlers(layout, out)?;
    tables::write_attributes(class, layout, out)
}
