//! What every layer needs to describe itself to a save. `save` puts the records together.

mod error;
mod list;

pub use error::LoadError;
pub(crate) use error::{corrupt, ensure};
pub(crate) use list::{List, Streamed, Text};

/// The format version that this release writes. It also reads every earlier one.
pub const FORMAT_VERSION: u32 = 2;
