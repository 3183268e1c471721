//! Rewrites a class so that it calls the hooks.

mod accesses;
mod arguments;
mod calls;
mod class;
mod collections;
mod editor;
mod fields;
mod indirect;
mod jdk;
mod loops;
mod methods;
mod modelled;
mod passing;
mod patches;
mod runners;
mod scope;
mod system_calls;
#[cfg(test)]
mod tests;
mod uses;

pub use class::{Host, Instrumented};
use editor::ClassEditor;
use racewit_classfile::{ClassFile, Error, access, rename_classes};
use racewit_protocol::name::SHADOW_FIELD;
use scope::may_be_jdk;
pub use scope::{Scope, Treatment};

/// The class file version of Java 25.
const NEWEST_VERSION: u16 = 69;

/// Whether there is anything to do to a class, as far as its name tells. The initialisers of the JDK's classes are
/// hidden, but those that load while the JVM boots run before anything is seen.
pub fn concerns(class: &str, treatment: Treatment, is_booting: bool) -> bool {
    match treatment {
        Treatment::Ignored => false,
        Treatment::Patched => !is_booting || patches::concern(class) || collections::concern(class),
        _ => true,
    }
}

/// Whether `java.lang.reflect.Proxy` has made a class. Its name varies by run, and it only passes calls on.
pub fn is_proxy(class: &str, bytes: &[u8]) -> bool {
    class.contains("$Proxy")
        && ClassFile::parse(bytes).is_ok_and(|it| it.super_name() == Some("java/lang/reflect/Proxy"))
}

/// Rewrites a class, numbering its sites from `first_site`. `marked` says whether its objects get a
/// [mark](fields), if that is settled.
pub fn instrument(
    bytes: &[u8],
    treatment: Treatment,
    first_site: u32,
    marked: Option<bool>,
) -> Result<Instrumented, Error> {
    let mut editor = ClassEditor::new(ClassFile::parse(bytes)?, treatment, first_site, None);
    if matches!(treatment, Treatment::Patched | Treatment::Synchronisation) {
        jdk::instrument_all(&mut editor)?;
        return editor.finish();
    }
    let version = editor.class.major_version();
    let is_known = version <= NEWEST_VERSION;
    // Such a class may forbid more fields or give instructions new meanings, but its locks still order the others.
    if !is_known && treatment == Treatment::Checked {
        editor.treatment = Treatment::Excluded;
        let name = editor.class.name().replace('/', ".");
        editor.omissions.push(format!("class {name} has version {version}, which is too new: it was not checked"));
    }
    let class = &editor.class;
    let extends_jdk = class.super_name().is_some_and(|parent| may_be_jdk(parent) && parent != "java/lang/Record");
    let has_shadow = class.fields().iter().any(|field| field.name == SHADOW_FIELD);
    if is_known && extends_jdk && !has_shadow && class.access() & access::INTERFACE == 0 {
        fields::add_shadow(&mut editor.class)?;
        fields::add_mark(&mut editor.class, if treatment.is_of_jdk() { Some(false) } else { marked })?;
    }
    // A debugger or another agent may hand back a class that has been rewritten already.
    if !has_shadow {
        methods::instrument_all(&mut editor)?;
    }
    editor.finish()
}

/// Rewrites the class that the JVM makes for a method reference, such as `latch::countDown`. Such classes do not
/// pass the load hook.
pub fn instrument_lambda(
    bytes: &[u8],
    treatment: Treatment,
    first_site: u32,
    host: Host,
) -> Result<Instrumented, Error> {
    let mut editor = ClassEditor::new(ClassFile::parse(bytes)?, treatment, first_site, Some(host));
    methods::instrument_all(&mut editor)?;
    Ok(Instrumented { is_checked: false, is_immutable: false, ..editor.finish()? })
}

/// What the copies of a lambda's class have in common. JDK 17 gives each a number of its own in its name.
pub fn without_name(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    rename_classes(bytes, ClassFile::parse(bytes)?.name(), "")
}

/// Whether the class of a lambda calls anything but the lambda's own body, which is instrumented with its host.
pub fn is_worth_a_host(bytes: &[u8]) -> bool {
    !bytes.windows(7).any(|window| window == b"lambda$")
}
