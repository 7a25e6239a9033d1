//! A pool as a bevy `Resource`: the guns are entities, and their many bullets are not.

use bevy_ecs::prelude::*;
use spawnpool::{Handle, Pool};

#[derive(Clone)]
struct Bullet {
    frames_left: u32,
}

#[derive(Resource)]
struct Bullets(Pool<Bullet>);

/// Fires again once its last shot is gone, which it learns from the handle going stale.
#[derive(Component, Default)]
struct Gun {
    last_shot: Handle<Bullet>,
    fired: u32,
}

fn fire(mut guns: Query<&mut Gun>, mut bullets: ResMut<Bullets>) -> Result {
    for mut gun in &mut guns {
        if !bullets.0.contains_key(gun.last_shot) {
            gun.last_shot = bullets.0.acquire()?.0;
            gun.fired += 1;
        }
    }
    Ok(())
}

fn fly(mut bullets: ResMut<Bullets>) {
    bullets.0.retain(|_, bullet| {
        bullet.frames_left -= 1;
        bullet.frames_left > 0
    });
}

fn main() {
    let mut world = World::new();
    world.insert_resource(Bullets(Pool::from_prefab(Bullet { frames_left: 10 }, 8)));
    world.spawn_batch((0..8).map(|_| Gun::default()));

    let mut frame = Schedule::default();
    frame.add_systems((fire, fly).chain());
    (0..100).for_each(|_| frame.run(&mut world));

    let fired: u32 = world.query::<&Gun>().iter(&world).map(|gun| gun.fired).sum();
    let built = world.resource::<Bullets>().0.capacity();
    assert_eq!((fired, built), (80, 8));
    println!("{fired} shots came from {built} bullets");
}
