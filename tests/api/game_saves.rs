//! One whole game through each format. The samples in `tests/saves/v2` must never change: they
//! stand for what players have on disk.

use spawnpool::{Handle, Pool, SceneKey, Stats};

use crate::forge;
use crate::formats::Format::{self, Postcard};
use crate::game::{Game, Unit};

#[test]
fn a_loaded_game_goes_on_as_the_original_does() {
    for format in Format::ALL {
        for saved_at in [0, 5] {
            let mut original = Game::new();
            (0..saved_at).for_each(|frame| drop(original.play(frame)));
            let mut loaded: Game = format.convert(&original);
            loaded.scenes.resume();
            for frame in saved_at..12 {
                assert_eq!(loaded.play(frame), original.play(frame), "{format:?}, frame {frame}");
            }
            assert_eq!(Postcard.write(&loaded), Postcard.write(&original), "{format:?}");
        }
    }
}

fn in_each_sample(check: impl Fn(Game)) {
    Format::ALL.into_iter().for_each(|format| check(format.read(&format.sample(2)).unwrap()));
}

#[test]
fn every_sample_saves_again_as_the_postcard_sample() {
    in_each_sample(|game| assert_eq!(Postcard.write(&game), Postcard.sample(2)));
}

#[test]
fn the_samples_keep_the_games_own_handles() {
    in_each_sample(|Game { links, .. }| {
        assert_eq!(format!("{:?}", links.scores), "{0v1: 10, 1v3: 20, 99v1: 30}");
        assert_eq!(format!("{:?}", links.budgets), "{0v1: 5, 1v1: 6}");
        assert_eq!(format!("{:?}", links.volumes), "{0v1/0v1: 3, 1v1/0v1: 11, null/null: 0}");
    });
}

#[test]
fn the_samples_keep_the_arena_with_its_detached_handle_floor_and_side_table() {
    in_each_sample(|Game { mut units, poison, links, .. }| {
        let expected = [
            (forge(0, 1), "hero", Handle::null()),
            (forge(1, 3), "veteran", forge(2, 1)),
            (forge(3, 1), "imp", forge(99, 1)),
        ];
        assert!(units.iter().map(|(handle, unit)| (handle, &*unit.name, unit.target)).eq(expected));
        assert_eq!(format!("{poison:?}"), "{1v3: 4, 2v1: 6}");

        units.insert_many(97, |target| Unit { name: "new".into(), target });
        assert!(units.keys().skip(97).eq([forge(98, 3), forge(99, 3), forge(100, 1)]));
        assert!(links.detached == forge(2, 1) && units.is_detached(links.detached));
        units.check_invariants();
    });
}

#[test]
fn the_samples_keep_the_mix_with_its_weights_timers_and_ages() {
    in_each_sample(|Game { mut enemies, .. }| {
        enemies.check_invariants();
        assert_eq!(format!("{enemies:?}"), "{0v1: 300, 2v1: 201, 3v1: 102, 7v1: 100}");
        assert!(enemies.keys().filter_map(|handle| enemies.kind(handle)).eq([2, 1, 0, 0]));
        let Stats { peak, grown, .. } = enemies.stats();
        assert_eq!((peak, grown, enemies.limit(), enemies.weights()), (4, 0, 8, &[1, 2, 1][..]));

        let mut timed = enemies.clone();
        assert_eq!([2, 1, 994, 1].map(|ticks| timed.tick_by(ticks)), [0, 1, 0, 1]);
        assert!(timed.keys().eq([forge(2, 1), forge(3, 1)]));

        enemies.acquire_many(4, |_, _| {}).unwrap();
        for oldest in [0, 7, 2, 3] {
            assert_eq!(enemies.next_recycled(), Some(forge(oldest, 1)));
            enemies.acquire().unwrap();
        }
    });
}

#[test]
fn the_samples_keep_the_order_of_random_picks() {
    in_each_sample(|Game { shots, .. }| {
        assert_eq!(format!("{shots:?}"), "{0v1: 73, 5v1: 72, 6v1: 70}");
        let pick = |answer| Pool::clone(&shots).acquire_random_with(|_| answer).unwrap().0;
        assert_eq!(format!("{:?}", [0, 1, 2, 3, 4].map(pick)), "[1v1, 3v1, 2v1, 4v1, 7v3]");
    });
}

#[test]
fn the_samples_keep_the_pools_with_closures_and_hooks() {
    in_each_sample(|Game { mut buffers, mut voices, .. }| {
        buffers.acquire().unwrap();
        assert_eq!(format!("{buffers:?}"), "{0v1: [0, 1], 1v3: [0, 9, 0]}");
        voices.acquire().unwrap();
        assert_eq!(format!("{voices:?}"), "{0v1: 51, 1v1: 51}");
    });
}

#[test]
fn the_samples_keep_the_manager() {
    in_each_sample(|Game { mut effects, .. }| {
        assert_eq!(format!("{effects:?}"), r#"{"sparks": {0v1: 2}, "boss": {0v1: 900}}"#);
        assert_eq!(effects.pool("sparks").unwrap().limit(), 5);
        assert_eq!([3, 1].map(|ticks| effects.tick_by(ticks)), [0, 1]);
        // The boss is unpooled, so its release destroys it.
        assert_eq!((effects.recall_all(), effects.pool("boss").unwrap().capacity()), (1, 0));
    });
}

#[test]
fn the_samples_keep_the_scenes_in_order() {
    in_each_sample(|Game { scenes, .. }| {
        let (town, cave) = (SceneKey::merged("town", ["hud"]), SceneKey::merged("cave", [""; 0]));
        assert!(scenes.iter().map(|(key, level)| (key, level.visits)).eq([(&town, 1), (&cave, 1)]));
        assert_eq!((scenes.active_key(), scenes.suspended_key()), (None, Some(&cave)));
        assert_eq!(scenes.capacity(), 3);
    });
}
