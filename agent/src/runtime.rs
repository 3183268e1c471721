//! The Java runtime, as it is defined in the JVM. `build.rs` makes a module here for each class of hooks or natives.

use racewit_classfile::Snippet;

include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

/// A static method of the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hook {
    pub class: &'static str,
    pub name: &'static str,
    descriptors: &'static [&'static str],
}

impl Hook {
    pub fn descriptor(self) -> &'static str {
        assert!(self.descriptors.len() == 1, "{} is overloaded", self.name);
        self.descriptors[0]
    }

    /// The overload with this descriptor, if there is one.
    pub fn overload(self, descriptor: &str) -> Option<Self> {
        let index = self.descriptors.iter().position(|known| *known == descriptor)?;
        Some(Self { descriptors: &self.descriptors[index..=index], ..self })
    }

    /// Calls it with what `arguments` pushes.
    pub fn call(self, arguments: Snippet) -> Snippet {
        arguments.invoke_static(self.class, self.name, self.descriptor())
    }
}

/// Each class's name and bytes, those that others build on first.
pub fn classes(explores: bool) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    ALWAYS.iter().chain(if explores { FOR_EXPLORING } else { &[] }).copied()
}

#[cfg(test)]
mod tests {
    use racewit_java_tests::{Jdk, Program, Scratch, programs};

    #[test]
    fn each_layer_uses_only_those_below_it() {
        let scratch = Scratch::default();
        let mut java = Program::new(&programs("tools/Layers.java")).compile(&Jdk::new(17), &scratch);
        java.push(concat!(env!("OUT_DIR"), "/classes").to_owned());
        scratch.run(&java).has_status(0);
    }
}
