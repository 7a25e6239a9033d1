mod cache;
mod key;
mod lru;
mod no_context;
mod preload;
mod switch;
mod ticket;

use alloc::boxed::Box;

pub use cache::SceneCache;
pub use key::{SceneKey, SceneName};
pub use preload::PreloadError;
pub use ticket::{Superseded, SwitchTicket};

/// What a [`SceneCache`] holds. `C` is a context that the caller passes to each event, such as an
/// audio mixer or an ECS world.
pub trait Scene<C = ()> {
    /// The scene becomes the active one, fresh from its load, out of the cache or resumed
    /// from a save.
    fn on_enable(&mut self, _context: &mut C) {}

    /// The scene stops being the active one. Runs exactly once for each `on_enable`.
    fn on_disable(&mut self, _context: &mut C) {}

    /// The cache is about to drop this disabled scene: it was least recently used, uncacheable,
    /// replaced by a reload, or cleared.
    fn on_evict(&mut self, _key: &SceneKey, _context: &mut C) {}

    /// Whether to keep the scene, asked each time it is left.
    fn cacheable(&self) -> bool {
        true
    }
}

impl<C, S: Scene<C> + ?Sized> Scene<C> for Box<S> {
    fn on_enable(&mut self, context: &mut C) {
        (**self).on_enable(context);
    }

    fn on_disable(&mut self, context: &mut C) {
        (**self).on_disable(context);
    }

    fn on_evict(&mut self, key: &SceneKey, context: &mut C) {
        (**self).on_evict(key, context);
    }

    fn cacheable(&self) -> bool {
        (**self).cacheable()
    }
}
