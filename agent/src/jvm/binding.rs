//! Binds Rust functions to the runtime's native methods.

use std::ffi::{CString, c_void};

use jvmti_bindings::sys::jni::JNINativeMethod;

use super::env::{Env, Object};
use crate::runtime::Hook;

/// Declares the native methods of a class. Each body gets the session, and gives `None` for the result's default.
macro_rules! natives {
    (in $class:ident; $(
        $name:ident => |$env:pat_param, $session:pat_param $(, $parameter:ident: $kind:ty)*| -> $result:ty $body:block
    )*) => {
        fn methods() -> Vec<($crate::runtime::Hook, *mut std::ffi::c_void)> {
            vec![$({
                extern "system" fn native(env: Env, _: Object $(, $parameter: $kind)*) -> $result {
                    let body = |$env: Env, $session: &Session| -> Option<$result> { $body };
                    guard(|| body(env, session()?)).unwrap_or_default()
                }
                ($crate::runtime::$class::$name, native as *mut std::ffi::c_void)
            },)*]
        }

        #[test]
        fn each_function_has_the_shape_of_its_java_method() {
            use $crate::jvm::binding::tests::{JavaType, shape};
            $(
                let own = [$(<$kind>::LETTER,)* <$result>::LETTER];
                assert_eq!(shape($crate::runtime::$class::$name), own, stringify!($name));
            )*
        }
    };
}
pub(super) use natives;

pub fn register(env: Env, class: Object, methods: Vec<(Hook, *mut c_void)>) {
    let texts = |(hook, _): &(Hook, _)| [hook.name, hook.descriptor()].map(|it| CString::new(it).unwrap_or_default());
    let texts: Vec<_> = methods.iter().map(texts).collect();
    let entry = |([name, descriptor], &(_, function)): (&[CString; 2], _)| JNINativeMethod {
        name: name.as_ptr(),
        signature: descriptor.as_ptr(),
        fnPtr: function,
    };
    let entries: Vec<_> = texts.iter().zip(&methods).map(entry).collect();
    // SAFETY: a test holds each function's parameters to its descriptor. A failure leaves an exception for the caller.
    let _ = unsafe { env.jni().register_natives(class.raw(), &entries) };
}

#[cfg(test)]
pub mod tests {
    use racewit_classfile::descriptor;

    use super::*;

    pub trait JavaType {
        const LETTER: char;
    }

    macro_rules! letters {
        ($($kind:ty: $letter:literal),*) => { $(impl JavaType for $kind { const LETTER: char = $letter; })* };
    }
    letters!((): 'V', bool: 'Z', u8: 'Z', u16: 'C', i32: 'I', u32: 'I', i64: 'J', u64: 'J', Object: 'L');

    /// The letters of its parameters and its result.
    pub fn shape(hook: Hook) -> Vec<char> {
        let types = descriptor::parameters(hook.descriptor()).unwrap().into_iter();
        let types = types.chain([descriptor::result(hook.descriptor())]);
        types.map(|it| it.replace('[', "L").chars().next().unwrap()).collect()
    }
}
