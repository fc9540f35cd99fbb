//! Properties: the tables that describe them, the typed values that they hold, and how they are inherited.
//!
//! A table here drives the reader, the checks, the editor's sheets and the manual's reference alike.

pub(crate) mod kind;
mod meaning;
mod record;
mod resolve;
mod shape;
mod tables;
mod value;

use std::marker::PhantomData;
use std::ops::Deref;

pub use kind::{Kind, Referent};
#[doc(hidden)]
pub use meaning::Meaning;
pub use record::Properties;
pub use resolve::{Resolver, Source, TileTraits, Traits};
#[doc(hidden)]
pub use shape::{Entry, Shape};
pub use tables::{actor, game, layer, map, tile};
pub use value::{FromValue, Value};

/// One row of a property table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: &'static str,
    pub group: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    /// What the value is measured in. It is empty where there is no unit.
    pub unit: &'static str,
}

impl Property {
    /// The first format that has it.
    pub fn format(&self) -> crate::Format {
        if tables::format_2().any(|row| row == self) {
            crate::Format::Two
        } else {
            crate::Format::One
        }
    }
}

/// A property whose values have the type `T`.
#[derive(Debug)]
pub struct Key<T> {
    property: Property,
    value_type: PhantomData<fn() -> T>,
}

impl<T: FromValue> Key<T> {
    pub(crate) const fn new(property: Property) -> Self {
        Self {
            property,
            value_type: PhantomData,
        }
    }

    #[doc(hidden)]
    pub const fn row(&self) -> Property {
        self.property
    }

    pub fn default(&self) -> T {
        self.kind
            .default_value()
            .as_ref()
            .and_then(T::from_value)
            .unwrap_or_default()
    }
}

impl<T> Deref for Key<T> {
    type Target = Property;

    fn deref(&self) -> &Property {
        &self.property
    }
}

/// Declares a typed [`Key`] for each row, and `ALL`, the table in the order in which files and sheets list it.
macro_rules! table {
    ($(group $group:literal { $($key:ident: $type:ty = $name:literal, $kind:expr, $help:literal $(, unit $unit:literal)?;)* })*) => {
        $($(
            #[doc = $help]
            pub const $key: Key<$type> =
                Key::new(Property { name: $name, group: $group, kind: $kind, help: $help, unit: concat!("" $(, $unit)?) });
        )*)*
        pub const ALL: &[Property] = &[$($($key.row(),)*)*];
    };
}
pub(crate) use table;
