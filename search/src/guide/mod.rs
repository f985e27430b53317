//! What orders the search of normal Sprouts. It never decides a value.

pub(crate) mod features;
mod memory;
mod model;
mod policy;
mod train;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

pub(crate) use memory::Hunch;
pub(crate) use model::Model;
pub(crate) use policy::Policy;
pub use train::{Fitted, Training};

/// Keeps the model's rows on cache lines.
#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

static BUILTIN_FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("builtin.model"));

/// A model, or none. Cheap to clone.
#[derive(Clone)]
pub struct Guide(pub(crate) Option<Arc<Model>>);

/// Bytes that are not a model that this version can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadModel {
    /// They do not start as a model does.
    #[error("this is not a sprouts model; `sprouts train` writes one")]
    NotAModel,
    /// They are of a later format.
    #[error("this model is of a newer format; use the sprouts that wrote it, or train it again")]
    Version,
    /// They are cut off, or have something after the end.
    #[error("this model is damaged: its {0} bytes are not as many as its header says")]
    Size(usize),
}

impl Guide {
    /// The model that ships with the program.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Guide> = LazyLock::new(|| {
            Guide(
                Model::read(Cow::Borrowed(&BUILTIN_FILE.0))
                    .ok()
                    .map(Arc::new),
            )
        });
        BUILTIN.clone()
    }

    /// No model: the search learns its move order from nothing as it goes.
    pub fn none() -> Self {
        Self(None)
    }

    /// Reads a model's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadModel> {
        Ok(Self(Some(Arc::new(Model::read(bytes.to_vec().into())?))))
    }

    /// The model's file, unless there is no model.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.0.as_ref().map(|model| &*model.bytes)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl std::fmt::Debug for Guide {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.0.is_some() {
            "Guide(model)"
        } else {
            "Guide(none)"
        })
    }
}
