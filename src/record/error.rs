use alloc::string::String;
use core::fmt;

use super::FORMAT_VERSION;
use crate::error::CapacityError;

/// A save that parsed could not be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// It has this format version, which this release cannot read.
    Version(u32),
    /// It contradicts itself or its recipe; the text says how.
    Corrupt(String),
    /// There is no room for it.
    Capacity(CapacityError),
}

/// A [`LoadError::Corrupt`] with this message.
macro_rules! corrupt {
    ($($message:tt)*) => {
        $crate::record::LoadError::Corrupt(alloc::format!($($message)*))
    };
}

/// Returns [`LoadError::Corrupt`] with the message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::record::corrupt!($($message)*));
        }
    };
}

pub(crate) use {corrupt, ensure};

impl From<CapacityError> for LoadError {
    fn from(error: CapacityError) -> Self {
        Self::Capacity(error)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(found) => {
                let age = if *found > FORMAT_VERSION { "newer" } else { "unknown" };
                write!(
                    f,
                    "the save has the {age} format version {found}; \
                     this release reads versions 1 to {FORMAT_VERSION}"
                )
            }
            Self::Corrupt(cause) => write!(f, "corrupt save: {cause}"),
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for LoadError {}
