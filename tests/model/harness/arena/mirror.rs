//! An arena that takes its handles from another, as a client does from a server.

use std::collections::BTreeSet;

use spawnpool::{Arena, Handle, InsertAtCause};

use super::super::copies::CopyBy;
use super::super::lives::Lives;

pub struct Mirror<Tag> {
    pub arena: Arena<u32, Tag>,
    spare: Arena<u32, Tag>,
    /// The handles that it was given, and has not been told to remove.
    held: BTreeSet<Handle<Tag>>,
    removed: Vec<Handle<Tag>>,
}

impl<Tag> Mirror<Tag> {
    pub fn new() -> Self {
        let (arena, spare, held, removed) = Default::default();
        Self { arena, spare, held, removed }
    }

    pub fn copy(&mut self, by: CopyBy) {
        by.swap(&mut self.arena, &mut self.spare);
    }

    pub fn update(&mut self, source: &Lives<Handle<Tag>>, removes_ended: bool) {
        let Self { arena, held, removed, .. } = self;
        held.retain(|&handle| {
            if source.detached.contains_key(&handle) {
                arena.detach(handle);
            } else if removes_ended && !source.live.contains_key(&handle) {
                arena.remove(handle);
                removed.push(handle);
                return false;
            }
            true
        });
        for (&handle, life) in &source.live {
            let occupant = arena.get_by_index(handle.index()).map(|(_, &id)| id);
            let replaced = arena.insert_at(handle, life.id).map_err(|error| error.cause);
            assert_eq!(replaced, Ok(occupant), "the mirror must accept {handle:?}");
            held.insert(handle);
        }
        if removes_ended {
            let expected = source.live.iter().map(|(&handle, life)| (handle, &life.id));
            assert!(arena.iter().eq(expected));
        }
        for &late in removed.iter() {
            let refusal = arena.insert_at(late, 0).map_err(|error| error.cause);
            assert_eq!(refusal, Err(InsertAtCause::Ended), "the mirror revived {late:?}");
        }
        arena.check_invariants();
    }
}
