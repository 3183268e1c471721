//! A class and a method as they are being rewritten.

use std::cell::OnceCell;
use std::sync::Arc;

use racewit_classfile::{ClassFile, Code, Error, Member, Snippet, Splice, access, opcode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::class::{Host, Instrumented};
use super::scope::Treatment;
use crate::runtime::{Hook, hooks, jdk_hooks};
use crate::sites::{Method, Site, Target, stable_key, traits};
use racewit_protocol::name::{FIELDS, MARK_FIELD, SHADOW_FIELD};

/// The simple names of the annotations that accept races.
const ACCEPTING: [&str; 2] = ["/LazyInit;", "/AcceptRace;"];

/// How much of a method is hooked. One that grows too large is tried again with less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// Monitors, waits, the class's own volatile fields, and calls to threads and `java.util.concurrent`.
    Synchronisation,
    /// Also the fields of other classes, which may be volatile.
    Fields,
    Everything,
}

pub(super) struct ClassEditor<'a> {
    pub class: ClassFile<'a>,
    pub treatment: Treatment,
    pub host: Option<Host>,
    pub omissions: Vec<String>,
    pub field_owners: FxHashSet<String>,
    name: Arc<str>,
    file: Arc<str>,
    first_site: u32,
    sites: Vec<Site>,
    targets: FxHashSet<Arc<Target>>,
}

pub(super) struct MethodEditor<'e, 'a> {
    pub class: &'e mut ClassEditor<'a>,
    pub member: Member,
    pub code: &'e Code,
    pub splice: Splice,
    /// What runs as the method ends, by a return or an exception.
    on_exit: Snippet,
    /// Whether the method makes modelled calls, whose ends by exception the hooks must hear of.
    pub makes_calls: bool,
    /// Whether the first local past its own is kept for an array loop's token.
    pub loops: bool,
    index: usize,
    method: Arc<Method>,
    sites: Vec<Site>,
    /// By instruction, once a site has needed them.
    holders: OnceCell<Vec<Option<u16>>>,
    /// How many sites of each role and target there have been.
    ordinals: FxHashMap<(&'static str, Arc<Target>), u32>,
}

impl<'a> ClassEditor<'a> {
    pub fn new(class: ClassFile<'a>, treatment: Treatment, first_site: u32, host: Option<Host>) -> Self {
        let name = host.as_ref().map_or(class.name(), |host| &host.class).into();
        let file = host.as_ref().map_or(class.source_file().unwrap_or_default(), |host| &host.file).into();
        let (omissions, field_owners, sites, targets) = Default::default();
        Self { class, treatment, host, omissions, field_owners, name, file, first_site, sites, targets }
    }

    /// Edits one method. If that fails, the class stays as it was.
    pub fn edit(
        &mut self,
        index: usize,
        code: &Code,
        edit: impl FnOnce(&mut MethodEditor<'_, 'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let member = self.class.methods()[index].clone();
        let method = Arc::new(Method {
            id: self.first_site + self.sites.len() as u32,
            class: Arc::clone(&self.name),
            file: Arc::clone(&self.file),
            name: self.host.as_ref().map_or(&member.name, |host| &host.method).clone(),
        });
        let (splice, on_exit, sites, ordinals, holders) = Default::default();
        let mut editor = MethodEditor {
            class: self,
            member,
            code,
            splice,
            on_exit,
            makes_calls: false,
            loops: false,
            index,
            method,
            sites,
            ordinals,
            holders,
        };
        edit(&mut editor)?;
        editor.commit()
    }

    /// Whether any of its methods has a hook with a site.
    pub fn has_sites(&self) -> bool {
        !self.sites.is_empty()
    }

    pub fn finish(self) -> Result<Instrumented, Error> {
        let program = matches!(self.treatment, Treatment::Checked | Treatment::Excluded);
        Ok(Instrumented {
            name: self.class.name().to_owned(),
            bytes: self.class.to_bytes()?,
            is_checked: self.treatment == Treatment::Checked,
            has_initialiser: program && self.class.methods().iter().any(|method| method.name == "<clinit>"),
            has_shadow: self.class.fields().iter().any(|field| field.name == SHADOW_FIELD),
            has_mark: self.class.fields().iter().any(|field| field.name == MARK_FIELD),
            is_immutable: program && self.is_immutable(),
            annotations: if program { self.accepting_annotations() } else { Vec::new() },
            sites: self.sites,
            omissions: self.omissions,
            field_owners: self.field_owners,
        })
    }

    fn is_immutable(&self) -> bool {
        let mut fields = self.class.fields().iter().filter(|field| !field.name.starts_with(FIELDS));
        self.class.access() & (access::ABSTRACT | access::INTERFACE) == 0
            && matches!(self.class.super_name(), Some("java/lang/Object" | "java/lang/Record"))
            && fields.all(|field| field.access & (access::FINAL | access::STATIC) != 0)
    }

    fn accepting_annotations(&self) -> Vec<(String, String)> {
        let class = self.class.name().replace('/', ".");
        let members = self.class.fields().iter().chain(self.class.methods());
        let on_members =
            members.flat_map(|member| self.class.annotations(member).into_iter().map(move |a| (Some(member), a)));
        (on_members.chain(self.class.class_annotations().into_iter().map(|annotation| (None, annotation))))
            .filter(|(_, annotation)| ACCEPTING.iter().any(|name| annotation.ends_with(name)))
            .map(|(member, annotation)| {
                let target = member.map_or(class.clone(), |member| format!("{class}.{}", member.name));
                (target, annotation.trim_start_matches('L').trim_end_matches(';').replace('/', "."))
            })
            .collect()
    }
}

impl MethodEditor<'_, '_> {
    /// Of a hook that the JIT inlines and its twin that stays a call, the one for this method.
    pub fn pick(&self, inlined: Hook, small: Hook) -> Hook {
        if self.class.treatment.is_of_jdk() { small } else { inlined }
    }

    /// What the method does is not the program's behaviour.
    pub fn hide(&mut self) {
        self.bracket(jdk_hooks::HIDE.call(Snippet::new()), jdk_hooks::SHOW.call(Snippet::new()));
    }

    /// Adds a site at an instruction, and gives the code that pushes its number. `role` tells apart the sites that
    /// name the same target.
    pub fn site(&mut self, instruction: usize, role: &'static str, target: Target, own_traits: u16) -> Snippet {
        let target = self.class.targets.get(&target).cloned().unwrap_or_else(|| Arc::new(target));
        self.class.targets.insert(Arc::clone(&target));
        let ordinal = self.ordinals.entry((role, Arc::clone(&target))).or_default();
        *ordinal += 1;
        let Method { class, name, .. } = &*self.method;
        let parts: [&str; 7] =
            [class, name, &self.member.descriptor, role, &target.owner, &target.name, &target.descriptor];
        let inherited = match self.class.treatment {
            Treatment::Checked => 0,
            Treatment::Excluded => traits::SILENT,
            Treatment::Synchronisation => traits::SILENT | traits::LIBRARY | traits::SYNCHRONISATION_ONLY,
            _ => traits::SILENT | traits::LIBRARY,
        };
        let line = self.class.host.as_ref().map(|host| host.line).or(self.code.line(instruction)).unwrap_or(0);
        // The references of one method to one target are told apart only by their lines.
        let ordinal = if self.class.host.is_some() { line.into() } else { *ordinal };
        let (key, method) = (stable_key(&parts, ordinal), Arc::clone(&self.method));
        let holder = self.holder(instruction, role, &target);
        self.sites.push(Site { key, method, target, line, traits: own_traits | inherited, holder });
        Snippet::new().int((self.method.id + self.sites.len() as u32 - 1) as i32)
    }

    /// A handle's own field says nothing of the variable that it reaches.
    fn holder(&self, instruction: usize, role: &str, target: &Target) -> Option<Box<str>> {
        let is_handle =
            ["/VarHandle", "/Unsafe", "reflect/Field", "FieldUpdater"].iter().any(|it| target.owner.ends_with(it));
        let is_wanted =
            self.class.treatment == Treatment::Checked && ["load", "store", "call"].contains(&role) && !is_handle;
        let find = || self.class.class.holders(self.code).unwrap_or_default();
        let field = (*is_wanted.then(|| self.holders.get_or_init(find))?.get(instruction)?)?;
        let field = self.class.class.member_ref(field).ok()?;
        Some(format!("{}.{}", field.owner.replace('/', "."), field.name).into())
    }

    /// A site that stands for the method itself.
    pub fn own_site(&mut self, instruction: usize, role: &'static str, own_traits: u16) -> Snippet {
        let Member { name, descriptor, .. } = self.member.clone();
        self.site(instruction, role, Target { owner: self.class.class.name().to_owned(), name, descriptor }, own_traits)
    }

    /// Runs `enter` as the method begins and `exit` however it ends. Later calls nest inside earlier ones.
    pub fn bracket(&mut self, enter: Snippet, exit: Snippet) {
        self.splice.at_entry(enter);
        self.on_exit = exit.append(std::mem::take(&mut self.on_exit));
    }

    /// The local for an array loop's token, if the method has array loops.
    pub fn loop_token(&self) -> u16 {
        self.code.max_locals()
    }

    /// The first local that a hook may use around one instruction.
    pub fn scratch(&self) -> u16 {
        self.code.max_locals().saturating_add(self.loops.into())
    }

    pub fn is(&self, flag: u16) -> bool {
        self.member.access & flag != 0
    }

    /// Pushes `this`, or null in a static method.
    pub fn this_or_null(&self) -> Snippet {
        Snippet::new().op(if self.is(access::STATIC) { opcode::ACONST_NULL } else { opcode::ALOAD_0 })
    }

    /// The first instruction at which `this` can be handed to a hook.
    pub fn body_start(&self) -> usize {
        self.class.class.this_initialised_at(self.code).map_or(0, |call| call + 1)
    }

    fn commit(mut self) -> Result<(), Error> {
        let caught = match self.makes_calls {
            true => hooks::CAUGHT.call(Snippet::new().op(opcode::DUP).int(self.method.id as i32)),
            false => Snippet::new(),
        };
        if self.makes_calls {
            self.hook_handlers(&caught);
        }
        for (index, instruction) in self.code.instructions().iter().enumerate() {
            if !self.on_exit.is_empty() && (opcode::IRETURN..=opcode::RETURN).contains(&instruction.opcode) {
                self.splice.before(index, self.on_exit.clone());
            }
        }
        let (on_throw, start) = (caught.append(self.on_exit.clone()), self.body_start());
        if !on_throw.is_empty() && start < self.code.instructions().len() {
            self.splice.on_throw(start, on_throw);
        }
        if !self.splice.is_empty() {
            self.class.class.splice(self.index, self.code, self.splice)?;
            self.class.sites.append(&mut self.sites);
        }
        Ok(())
    }

    /// A handler that covers itself only releases a monitor and throws again, and the JIT wants no call in it.
    fn hook_handlers(&mut self, caught: &Snippet) {
        let handlers = self.code.handlers();
        let releases_monitor = |start: usize| {
            let mut first = self.code.instructions()[start..].iter().take(3);
            first.any(|instruction| instruction.opcode == opcode::MONITOREXIT)
        };
        let starts: FxHashSet<usize> = handlers.iter().map(|handler| handler.handler).collect();
        for start in starts.into_iter().filter(|&start| !releases_monitor(start)) {
            // A `finally` covers its own first instruction, which stores the exception.
            if handlers.iter().any(|handler| handler.handler == start && (handler.start..handler.end).contains(&start))
            {
                let store = self.code.instructions()[start];
                if matches!(store.opcode, opcode::ASTORE | opcode::ASTORE_0..=opcode::ASTORE_3) {
                    let load = Snippet::new().load(racewit_classfile::Type::Reference, store.operand as u16);
                    self.splice.after_in_next_range(start, load.append(caught.clone()).op(opcode::POP));
                }
            } else {
                self.splice.before(start, caught.clone());
            }
        }
    }
}
