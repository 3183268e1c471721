//! What JVMTI tells of classes, stacks and threads, without loading or initialising anything.

use jvmti_bindings::sys::jni::jmethodID;
use jvmti_bindings::sys::jvmti::{JVMTI_CLASS_STATUS_PREPARED, JVMTI_THREAD_STATE_IN_NATIVE};
use racewit_protocol::layout;
use racewit_trace::recorded::Frame;

use super::env::{Env, Object};

const MAX_FRAMES: i32 = 80;

/// A method and an offset in its code. The JVM never reuses a method's id, and checks those of unloaded classes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    method: usize,
    offset: i64,
}

impl Env {
    /// Each declared field's name, descriptor and modifiers. None if the class is not linked.
    pub fn fields(self, class: Object) -> Option<Vec<String>> {
        let (jvmti, class) = (self.jvmti(), class.raw());
        // SAFETY: JVMTI checks that it is a class, and the ids are that class's.
        unsafe {
            let describe = |field| {
                let (name, descriptor, _) = jvmti.get_field_name(class, field).ok()?;
                let mut texts = <[String; layout::TEXTS]>::default();
                (texts[layout::NAME], texts[layout::DESCRIPTOR]) = (name, descriptor);
                texts[layout::MODIFIERS] = jvmti.get_field_modifiers(class, field).ok()?.to_string();
                Some(texts)
            };
            Some(jvmti.get_class_fields(class).ok()?.into_iter().filter_map(describe).flatten().collect())
        }
    }

    /// Each declared method's name with its descriptor.
    pub fn methods(self, class: Object) -> Vec<String> {
        let jvmti = self.jvmti();
        // SAFETY: as in `fields`.
        unsafe {
            let methods = jvmti.get_class_methods(class.raw()).unwrap_or_default().into_iter();
            methods
                .filter_map(|method| jvmti.get_method_name(method).ok())
                .map(|(name, descriptor, _)| name + &descriptor)
                .collect()
        }
    }

    /// The internal name of an object's class.
    pub fn class_name_of(self, object: Object) -> String {
        // SAFETY: callers pass no null.
        let class = unsafe { Object::from_raw(self.jni().get_object_class(object.raw())) };
        let name = self.name_of(class);
        self.release(class);
        name
    }

    /// A class's internal name.
    pub fn name_of(self, class: Object) -> String {
        // SAFETY: JVMTI checks that it is a class.
        let (signature, _) = unsafe { self.jvmti().get_class_signature(class.raw()) }.unwrap_or_default();
        signature.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(&signature).to_owned()
    }

    /// The internal names of the classes that the boot loader has prepared from class files.
    pub fn boot_classes(self) -> Vec<String> {
        let name = |raw| {
            // SAFETY: JVMTI has just given these local references to classes.
            let (class, loader, status) = unsafe {
                (Object::from_raw(raw), self.jvmti().get_class_loader(raw), self.jvmti().get_class_status(raw))
            };
            let is_prepared = status.is_ok_and(|status| status & JVMTI_CLASS_STATUS_PREPARED != 0);
            let name = (is_prepared && loader.is_ok_and(|loader| loader.is_null())).then(|| self.name_of(class));
            self.release(class);
            name.filter(|name| !name.contains(['.', '[']) && !name.contains("$Proxy"))
        };
        self.jvmti().get_loaded_classes().unwrap_or_default().into_iter().filter_map(name).collect()
    }

    /// The current thread's innermost frames.
    pub fn stack(self) -> Vec<Position> {
        self.stack_of(Object::default())
    }

    /// A thread's innermost frames. Null is the current thread.
    pub fn stack_of(self, thread: Object) -> Vec<Position> {
        // SAFETY: JVMTI checks that it is a thread.
        let frames = unsafe { self.jvmti().get_stack_trace(thread.raw(), 0, MAX_FRAMES) }.unwrap_or_default();
        frames.iter().map(|frame| Position { method: frame.method as usize, offset: frame.location }).collect()
    }

    pub fn describe(self, position: Position) -> Option<Frame> {
        let (jvmti, method) = (self.jvmti(), position.method as jmethodID);
        // SAFETY: the id came from a stack trace.
        unsafe {
            let class = Object::from_raw(jvmti.get_method_declaring_class(method).ok()?);
            let lines = jvmti.get_line_number_table(method).unwrap_or_default();
            let line = lines
                .iter()
                .filter(|line| line.start_location <= position.offset.max(0))
                .max_by_key(|line| line.start_location);
            let frame = Frame {
                class: self.name_of(class).replace('/', "."),
                method: jvmti.get_method_name(method).ok()?.0,
                file: jvmti.get_source_file_name(class.raw()).unwrap_or_default(),
                line: line.map_or(0, |line| line.line_number as u32),
            };
            self.release(class);
            Some(frame)
        }
    }

    /// The binary name of a method's class.
    pub fn class_of_method(self, method: jmethodID) -> Option<String> {
        // SAFETY: JVMTI checks the id, and gives a local reference.
        let class = unsafe { Object::from_raw(self.jvmti().get_method_declaring_class(method).ok()?) };
        Some(self.name_of(class).replace('/', "."))
    }

    pub fn contended_monitor(self, thread: Object) -> Option<Object> {
        // SAFETY: JVMTI checks that it is a thread, and gives a local reference or null.
        unsafe { self.jvmti().get_current_contended_monitor(thread.raw()).ok().map(|raw| Object::from_raw(raw)) }
    }

    pub fn is_in_native(self, thread: Object) -> bool {
        // SAFETY: JVMTI checks that it is a thread.
        unsafe { self.jvmti().get_thread_state(thread.raw()) }
            .is_ok_and(|state| state & JVMTI_THREAD_STATE_IN_NATIVE != 0)
    }

    pub fn cpu_time(self, thread: Object) -> Option<i64> {
        // SAFETY: JVMTI checks that it is a thread.
        unsafe { self.jvmti().get_thread_cpu_time(thread.raw()) }.ok()
    }
}
