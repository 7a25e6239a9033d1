//! The programs that fixed the crate's names.

#[test]
#[rustfmt::skip]
fn run_as_written() -> Result<(), Box<dyn std::error::Error>> {
    use spawnpool::{Arena, Handle, Pool, PoolManager, Scene, SceneCache};
    let mut rng = rand::rng();

    // Arena: slotmap's method names and signatures wherever slotmap has the method.
    let mut arena = Arena::new();
    let a: Handle<&str> = arena.insert("a");
    assert_eq!(arena.remove(a), Some("a"));
    assert_eq!(arena.get(a), None);
    assert_eq!((Handle::from_bits(a.to_bits()), a.index()), (Some(a), 0));

    // Pool: a reused object never shows its last life.
    #[derive(Clone, Default)]
    struct Bullet { ttl: u32 }
    let mut bullets = Pool::from_prefab(Bullet::default(), 64);      // 64 built now, more on demand
    let (shot, bullet) = bullets.acquire()?;
    bullet.ttl = 90;
    bullets.acquire_next()?;                                         // round robin
    bullets.acquire_random(&mut rng)?;                               // uniform over idle objects
    bullets.retain(|_, b| b.ttl > 0);
    assert!(bullets.release(shot) && !bullets.release(shot));
    assert_eq!(bullets.recall_all(), 0);                             // how many came back
    assert_eq!((bullets.len(), bullets.idle_len()), (0, 64));

    // Enemies: an even mix of prefabs, replaced at each stage.
    let mut enemies = Pool::from_prefabs(["bat", "imp"], 10)?;
    let (veteran, _) = enemies.acquire_random(&mut rng)?;
    enemies.rebuild(Pool::from_prefabs(["bat", "imp", "ogre"], 30)?);
    enemies.acquire()?;
    assert!(enemies.get(veteran).is_none());

    // Objects that own buffers or cannot be cloned: say how to build one and how to reset one.
    let mut trails = Pool::from_fn(|| Vec::<f32>::with_capacity(256), Vec::clear, 2).with_limit(2);
    trails.acquire()?;
    trails.acquire()?;
    assert!(trails.acquire().is_err());

    // Manager: by name, or by the id that `register` returns.
    let mut pools = PoolManager::new();
    let fast = pools.register("bullets/fast", Bullet { ttl: 30 })?;
    let (h, _) = pools.acquire("bullets/fast")?;
    pools.acquire(fast)?;
    assert_eq!(pools.get(h).map(|b| b.ttl), Some(30));
    assert!(pools.release(h));                                       // finds its own pool
    assert_eq!(pools.recall_all(), 1);
    pools.clear();

    // Scenes: leave one, come back, and it is as it was left.
    struct Menu { cursor: u8 }
    impl Scene for Menu {}   // Scene<C = ()> may define on_enable(&mut self, &mut C), on_disable(..), cacheable(&self) -> bool
    let load = |_name: &str| Ok::<_, std::io::Error>(Menu { cursor: 0 });
    let mut scenes = SceneCache::new(3);                             // counts the active scene
    scenes.switch_to("roster", load)?.cursor = 4;
    scenes.switch_to("stages", load)?;
    assert_eq!(scenes.switch_to("roster", load)?.cursor, 4);
    assert!(scenes.contains("stages"));
    Ok(())
}

#[test]
#[rustfmt::skip]
fn odds_and_endings_run_as_written() -> Result<(), Box<dyn std::error::Error>> {
    use spawnpool::{Pool, Prefab};
    let mut rng = rand::rng();

    // Weights are spawn odds, however few objects are built.
    let mut enemies = Pool::from_recipe(Prefab::weighted([("bat", 70), ("imp", 25), ("ogre", 5)])?, 5);
    enemies.acquire_random(&mut rng)?;
    let (boss, _) = enemies.acquire_kind(2)?;
    enemies.set_weights(&[0, 0, 1])?;                     // the next wave; live objects stay
    *enemies.prefab_mut(2).unwrap() = "troll";            // a hot reload, for lives that start from now on
    assert_eq!(*enemies.acquire_random(&mut rng)?.1, "troll");
    assert_eq!((enemies[boss], enemies.kind(boss)), ("ogre", Some(2)));

    // The caller sees every life end, with its own state at hand.
    let mut stopped = Vec::new();
    let mut voices = Pool::from_prefab("hum", 2).with_recycling(2);
    let (oldest, _) = voices.acquire()?;
    assert_eq!(voices.next_recycled(), None);
    let (brief, _) = voices.acquire()?;
    assert_eq!(voices.next_recycled(), Some(oldest));     // what any acquire would end now
    voices.release_after(brief, 3);
    assert_eq!(voices.tick_with(3, |handle, _voice| stopped.push(handle)), 1);
    assert_eq!(stopped, [brief]);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn side_tables_undo_and_mirrors_run_as_written() {
    use spawnpool::{Arena, Handle, SecondaryMap};

    // A side table takes handles as they are, and joins 64 slots at a time.
    let mut health = Arena::new();
    let (bat, imp) = (health.insert(10), health.insert(20));
    let mut poison: SecondaryMap<Handle<i32>, i32> = SecondaryMap::new();
    *poison.entry(bat).unwrap().or_insert(0) += 3;
    for (_handle, points, damage) in health.join_mut(&poison) {
        *points -= damage;
    }
    assert_eq!((health[bat], health[imp]), (7, 20));

    // Undo: a detached value leaves, but its life goes on, so links to it work again.
    let points = health.detach(bat).unwrap();
    assert_eq!((health.get(bat), health.len()), (None, 1));
    health.reattach(bat, points);
    let later = health.reserve_key();
    assert!(health.insert_at(later, 30).is_ok());

    // A client mirrors the server's handles. One whose life has ended is refused.
    let mut mirror = Arena::new();
    assert!(mirror.insert_at(imp, 20).is_ok());
    mirror.remove(imp);
    assert!(mirror.insert_at(imp, 20).is_err());
}
