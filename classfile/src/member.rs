//! Fields and methods.

use crate::Error;
use crate::attribute::Attribute;
use crate::bytes::Reader;
use crate::pool::{Pool, TextBudget};

/// A field or method that a class declares.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its flags; see [`access`](crate::access).
    pub access: u16,
    /// Its name.
    pub name: String,
    /// Its descriptor.
    pub descriptor: String,
    pub(crate) attributes: Vec<Attribute>,
}

impl Member {
    pub(crate) fn parse_all(reader: &mut Reader, pool: &Pool, budget: &mut TextBudget) -> Result<Vec<Self>, Error> {
        reader.list(|reader| {
            Ok(Self {
                access: reader.u16()?,
                name: budget.own(pool.text(reader.u16()?)?)?,
                descriptor: budget.own(pool.text(reader.u16()?)?)?,
                attributes: Attribute::parse_all(reader, pool)?,
            })
        })
    }
}
