//! Optional features that join the containers to other crates.

#[cfg(feature = "bitvec")]
mod bitvec;
#[cfg(feature = "rayon")]
mod rayon;
#[cfg(feature = "slotmap")]
mod slotmap;
