//! The instrumented instructions. Code passes a site's number to the hooks, which look the rest up here once.

pub use racewit_protocol::site as traits;
use std::sync::Arc;

use racewit_trace::recorded::Frame;

/// This leaves the last class plenty of numbers.
pub const LAST_FIRST_SITE: u32 = 1 << (traits::NUMBER_BITS - 1);

/// What an instruction names: a field, a method, or with neither name nor descriptor, a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    /// In internal form, such as `java/util/Map`.
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

/// What a method's sites have in common.
#[derive(Debug)]
pub struct Method {
    /// Tells it from every other method that is loaded.
    pub id: u32,
    pub class: Arc<str>,
    pub file: Arc<str>,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub method: Arc<Method>,
    pub target: Arc<Target>,
    /// The same in every run, and after edits elsewhere in the method.
    pub key: i64,
    pub line: u16,
    pub traits: u16,
    /// The field that holds the array or the JDK object that it works on, such as `shop.Cart.lines`.
    pub holder: Option<Box<str>>,
}

impl Site {
    pub fn frame(&self) -> Frame {
        Frame {
            class: self.method.class.replace('/', "."),
            method: self.method.name.clone(),
            file: self.method.file.to_string(),
            line: self.line.into(),
        }
    }
}

/// FNV-1a. Witnesses hold these keys, so the function must never change.
pub fn stable_key(parts: &[&str], ordinal: u32) -> i64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0])).chain(ordinal.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)) as i64
}

/// The sites of every loaded class, each class with a handle `L` on its loader.
pub struct Sites<L> {
    /// In the order of their numbers.
    classes: Vec<Loaded<L>>,
    /// By the hash of a class file: the classes that were made from it.
    by_content: rustc_hash::FxHashMap<u64, Vec<usize>>,
    next: u32,
}

struct Loaded<L> {
    first: u32,
    sites: Vec<Site>,
    loader: L,
}

/// Where a class's sites will be numbered from.
pub struct Reservation {
    pub first: u32,
    /// How many sites of an unloaded class had these numbers.
    pub reused: Option<usize>,
}

impl<L> Default for Sites<L> {
    fn default() -> Self {
        // Site 0 stands for none.
        Self { classes: Vec::new(), by_content: Default::default(), next: 1 }
    }
}

impl<L> Sites<L> {
    /// Takes over the numbers of an unloaded copy of the same class file, so that a program which keeps making
    /// class loaders does not make the tables grow.
    pub fn reserve(&self, content: u64, is_gone: impl Fn(&L) -> bool) -> Reservation {
        let copies = self.by_content.get(&content).into_iter().flatten().map(|&index| &self.classes[index]);
        match copies.into_iter().find(|class| is_gone(&class.loader)) {
            Some(class) => Reservation { first: class.first, reused: Some(class.sites.len()) },
            None => Reservation { first: self.next, reused: None },
        }
    }

    /// Gives back the handle that the new class's replaces.
    pub fn add(&mut self, content: u64, first: u32, sites: Vec<Site>, loader: L) -> Option<L> {
        if first < self.next {
            let index = self.index_of(first)?;
            return Some(std::mem::replace(&mut self.classes[index].loader, loader));
        }
        if sites.is_empty() {
            return Some(loader);
        }
        self.next += sites.len() as u32;
        self.by_content.entry(content).or_default().push(self.classes.len());
        self.classes.push(Loaded { first, sites, loader });
        None
    }

    pub fn get(&self, id: u32) -> Option<(&Site, &L)> {
        let class = &self.classes[self.index_of(id)?];
        Some((class.sites.get((id - class.first) as usize)?, &class.loader))
    }

    /// The first site of the method that begins at this frame.
    pub fn entry(&self, frame: &Frame) -> Option<u32> {
        let class = frame.class.replace('.', "/");
        let copies = self.classes.iter().filter(|loaded| *loaded.sites[0].method.class == *class);
        let sites = copies.flat_map(|loaded| &loaded.sites).filter(|site| site.method.name == frame.method);
        sites.min_by_key(|site| u32::from(site.line).abs_diff(frame.line)).map(|site| site.method.id)
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        self.classes.partition_point(|class| class.first <= id).checked_sub(1)
    }
}
