//! The JNI and JVMTI calls that the agent makes, behind safe signatures.

use crate::runtime::Hook;
use std::ptr::null_mut;

use jvmti_bindings::env::{JniEnv, Jvmti};
use jvmti_bindings::sys::jni::{self, jvalue};

/// A reference that the JVM gave the current native call, or null. Only this module and the JVM make them.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object(jni::jobject);

impl Default for Object {
    fn default() -> Self {
        Self(null_mut())
    }
}

impl Object {
    /// # Safety
    /// `raw` is null or a reference that is valid until the current native call returns.
    pub unsafe fn from_raw(raw: jni::jobject) -> Self {
        Self(raw)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub(super) fn raw(self) -> jni::jobject {
        self.0
    }
}

/// A reference that lasts, but does not keep its object alive.
pub struct Weak(jni::jweak);

// SAFETY: a weak global reference is valid on every thread.
unsafe impl Send for Weak {}
// SAFETY: as above, and the JVM synchronises its use.
unsafe impl Sync for Weak {}

/// An argument to a Java method.
#[derive(Clone, Copy)]
pub enum Argument {
    Bool(bool),
    Int(i32),
    Long(i64),
    Object(Object),
}

/// The current thread's way into the JVM. It is also what a native method gets first.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Env(*mut jni::JNIEnv);

impl Env {
    pub fn new(jni: &JniEnv) -> Self {
        Self(jni.raw())
    }

    pub(super) fn jni(self) -> JniEnv {
        // SAFETY: an `Env` is the current thread's environment, and cannot be sent to another.
        unsafe { JniEnv::from_raw(self.0) }
    }

    pub(super) fn jvmti(self) -> Jvmti {
        // SAFETY: the address is set before any event is enabled, and the environment is never disposed of.
        unsafe { Jvmti::from_raw(super::JVMTI.load(std::sync::atomic::Ordering::Relaxed)) }
    }

    pub fn text(self, string: Object) -> String {
        // SAFETY: the callers' Java signatures make it a string or null, and null gives `None`.
        unsafe { self.jni().get_string_lossy(string.0) }.unwrap_or_default()
    }

    /// The strings of a `String[]` that is not null.
    pub fn texts(self, array: Object) -> Vec<String> {
        let text = |index| {
            // SAFETY: the index is within the array.
            let string = Object(unsafe { self.jni().get_object_array_element(array.0, index) });
            let text = self.text(string);
            self.release(string);
            text
        };
        (0..self.length(array)).map(text).collect()
    }

    /// The numbers of an `int[]` that is not null.
    pub fn ints(self, array: Object) -> Vec<i32> {
        let mut numbers = vec![0; self.length(array) as usize];
        // SAFETY: the buffer has the array's length.
        unsafe { self.jni().get_int_array_region(array.0, 0, numbers.len() as i32, &mut numbers) };
        numbers
    }

    fn length(self, array: Object) -> i32 {
        // SAFETY: the callers' Java signatures make it an array.
        unsafe { self.jni().get_array_length(array.0) }
    }

    pub fn string(self, text: &str) -> Object {
        Object(self.jni().new_string(text).unwrap_or(null_mut()))
    }

    pub fn strings(self, texts: &[impl AsRef<str>]) -> Object {
        let array = self.jni().find_class("java/lang/String").and_then(|class| {
            // SAFETY: `class` is a class that was just found.
            unsafe { self.jni().new_object_array(texts.len() as i32, class, null_mut()) }
        });
        let array = Object(array.unwrap_or(null_mut()));
        self.fill(array, texts);
        array
    }

    /// Stores strings in the first elements of a `String[]` that has room for them.
    pub fn fill(self, array: Object, texts: &[impl AsRef<str>]) {
        for (index, text) in texts.iter().enumerate().filter(|_| !array.is_null()) {
            let string = self.string(text.as_ref());
            // SAFETY: both references are valid, and the JVM checks the index and the type.
            unsafe { self.jni().set_object_array_element(array.0, index as i32, string.0) };
            self.release(string);
        }
    }

    pub fn longs(self, values: &[i64]) -> Object {
        let Some(array) = self.jni().new_long_array(values.len() as i32) else { return Object::default() };
        // SAFETY: the array was just made with this length.
        unsafe { self.jni().set_long_array_region(array, 0, values.len() as i32, values) };
        Object(array)
    }

    pub fn byte_array(self, bytes: &[u8]) -> Object {
        let Some(array) = self.jni().new_byte_array(bytes.len() as i32) else { return Object::default() };
        let signed: Vec<i8> = bytes.iter().map(|&byte| byte as i8).collect();
        // SAFETY: the array was just made with this length.
        unsafe { self.jni().set_byte_array_region(array, 0, signed.len() as i32, &signed) };
        Object(array)
    }

    /// A range of a `byte[]`; none if it is out of bounds.
    pub fn bytes(self, array: Object, start: i32, length: i32) -> Option<Vec<u8>> {
        let mut signed = vec![0; usize::try_from(length).ok().filter(|_| !array.is_null())?];
        // SAFETY: the buffer has that length, and the JVM checks the range.
        unsafe { self.jni().get_byte_array_region(array.0, start, length, &mut signed) };
        self.succeeded().then(|| signed.into_iter().map(|byte| byte as u8).collect())
    }

    /// Defines a class in the boot loader, and gives whether that worked.
    pub fn define(self, name: &str, bytes: &[u8]) -> bool {
        // SAFETY: a null loader is the boot loader.
        let class = unsafe { self.jni().define_class(name, null_mut(), bytes) };
        class.inspect(|&class| self.release(Object(class)));
        self.succeeded() && class.is_some()
    }

    /// Calls a method of the runtime whose result is a reference or nothing. None if it threw.
    pub fn call_hook(self, hook: Hook, arguments: &[Argument]) -> Option<Object> {
        self.call_static(hook.class, hook.name, hook.descriptor(), arguments)
    }

    /// Calls a static method of a boot class whose result is a reference or nothing. None if it threw.
    pub fn call_static(self, class: &str, name: &str, descriptor: &str, arguments: &[Argument]) -> Option<Object> {
        let jni = self.jni();
        let call = |class| {
            // SAFETY: the method is looked up in the class that it is called on, and by the descriptor that both
            // the arguments and the kind of call are chosen for.
            unsafe {
                let method = jni.get_static_method_id(class, name, descriptor)?;
                Some(Object(match descriptor.ends_with('V') {
                    true => {
                        jni.call_static_void_method(class, method, &values(arguments));
                        null_mut()
                    }
                    false => jni.call_static_object_method(class, method, &values(arguments)),
                }))
            }
        };
        let result = jni.find_class(class).and_then(call);
        self.succeeded().then_some(result).flatten()
    }

    /// Calls a method of an object that is not null. A reference that it returns is dropped, and gives 0.
    pub fn call(self, object: Object, name: &str, descriptor: &str, arguments: &[Argument]) -> Option<i64> {
        let (jni, arguments) = (self.jni(), values(arguments));
        // SAFETY: as in `call_static`.
        let result = unsafe {
            jni.get_method_id(jni.get_object_class(object.0), name, descriptor).map(|method| {
                match descriptor.chars().last() {
                    Some('I') => jni.call_int_method(object.0, method, &arguments).into(),
                    Some('J') => jni.call_long_method(object.0, method, &arguments),
                    _ => {
                        jni.delete_local_ref(jni.call_object_method(object.0, method, &arguments));
                        0
                    }
                }
            })
        };
        self.succeeded().then_some(result).flatten()
    }

    /// Whether no exception is pending. One that is, is cleared: the program must not get the agent's.
    fn succeeded(self) -> bool {
        let failed = self.jni().exception_check();
        if failed {
            self.jni().exception_clear();
        }
        !failed
    }

    pub fn downgrade(self, object: Object) -> Weak {
        // SAFETY: the reference is valid or null.
        Weak(if object.is_null() { null_mut() } else { unsafe { self.jni().new_weak_global_ref(object.0) } })
    }

    /// Null if the object is gone, or was null.
    pub fn upgrade(self, weak: &Weak) -> Object {
        // SAFETY: a `Weak` is valid until `forget` takes it.
        Object(unsafe { self.jni().new_local_ref(weak.0) })
    }

    pub fn is_gone(self, weak: &Weak) -> bool {
        // SAFETY: as in `upgrade`.
        !weak.0.is_null() && unsafe { self.jni().is_same_object(weak.0, null_mut()) }
    }

    pub fn forget(self, weak: Weak) {
        if !weak.0.is_null() {
            // SAFETY: this takes the only copy.
            unsafe { self.jni().delete_weak_global_ref(weak.0) };
        }
    }

    pub(super) fn release(self, object: Object) {
        // SAFETY: callers do not use the reference again.
        unsafe { self.jni().delete_local_ref(object.0) };
    }
}

impl Weak {
    pub const NULL: Self = Self(null_mut());
}

fn values(arguments: &[Argument]) -> Vec<jvalue> {
    let value = |argument: &Argument| match *argument {
        Argument::Bool(flag) => jvalue { z: flag.into() },
        Argument::Int(i) => jvalue { i },
        Argument::Long(j) => jvalue { j },
        Argument::Object(object) => jvalue { l: object.0 },
    };
    arguments.iter().map(value).collect()
}
