//! Splices code into Java class files, from Java 1.1 to 25.
//!
//! Inserted code has no branches, so a method's stack map frames only shift: none has to be
//! inferred, and no other class has to be loaded. Whatever is not edited is copied byte for byte.
//!
//! ```
//! use racewit_classfile::{ClassFile, Error, Snippet, Splice, opcode};
//!
//! /// Calls `Hooks.locking` with the monitor before every `monitorenter`.
//! fn watch_monitors(bytes: &[u8]) -> Result<Vec<u8>, Error> {
//!     let mut class = ClassFile::parse(bytes)?;
//!     let hook = Snippet::new().op(opcode::DUP).invoke_static("Hooks", "locking", "(Ljava/lang/Object;)V");
//!     for method in 0..class.methods().len() {
//!         let Some(code) = class.code(method)? else { continue };
//!         let mut splice = Splice::default();
//!         for (index, instruction) in code.instructions().iter().enumerate() {
//!             if instruction.opcode == opcode::MONITORENTER {
//!                 splice.before(index, hook.clone());
//!             }
//!         }
//!         class.splice(method, &code, splice)?;
//!     }
//!     class.to_bytes()
//! }
//! ```

pub mod access;
mod annotation;
mod attribute;
mod bytes;
mod class;
mod code;
mod constructor;
pub mod descriptor;
mod error;
mod flow;
mod frame;
mod holders;
mod instruction;
mod member;
mod mutf8;
pub mod opcode;
mod pool;
mod rename;
mod snippet;
mod splice;
mod stack;
mod symbol;

pub use class::ClassFile;
pub use code::{Code, Handler};
pub use descriptor::Type;
pub use error::Error;
pub use flow::Cases;
pub use instruction::Instruction;
pub use member::Member;
pub use pool::{DynamicRef, MemberRef};
pub use rename::rename_classes;
pub use snippet::Snippet;
pub use splice::Splice;
