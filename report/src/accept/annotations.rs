//! Races that the program itself declares to be intended.

use crate::{Acceptance, Acceptor};

const ACCEPT_RACE: &str = "dev.racewit.AcceptRace";

/// Error Prone's. Libraries that shade it keep the end of its name.
const LAZY_INIT: &str = "errorprone.annotations.concurrent.LazyInit";

/// Accepts a finding if one of the annotations on its field, methods or classes says so.
pub(crate) fn accept_by_annotation<'a>(mut annotations: impl Iterator<Item = &'a String>) -> Option<Acceptance> {
    let reason = annotations.find_map(|name| match name.as_str() {
        ACCEPT_RACE => Some("@AcceptRace"),
        name => name.ends_with(LAZY_INIT).then_some("@LazyInit"),
    })?;
    Some(Acceptance { by: Acceptor::Annotation, reason: reason.into() })
}
