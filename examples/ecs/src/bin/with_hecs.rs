//! Entities live in hecs; the buffers they borrow live in a pool. A handle is just a component.

use std::error::Error;

use hecs::World;
use spawnpool::{Handle, Pool};

struct Height(f32);
struct Trail(Handle<Vec<f32>>);

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let mut trails = Pool::from_fn(|| Vec::with_capacity(16), Vec::clear, 10);

    for _frame in 0..100 {
        world.spawn((Height(0.0), Trail(trails.acquire()?.0)));

        let mut burnt_out = Vec::new();
        for (rocket, height, trail) in world.query_mut::<(hecs::Entity, &mut Height, &Trail)>() {
            height.0 += 1.0;
            trails[trail.0].push(height.0);
            if height.0 >= 10.0 {
                trails.release(trail.0);
                burnt_out.push(rocket);
            }
        }
        burnt_out.into_iter().try_for_each(|rocket| world.despawn(rocket))?;
    }

    assert_eq!((trails.len(), trails.capacity()), (world.len() as usize, 10));
    println!("100 rockets shared {} trail buffers", trails.capacity());
    Ok(())
}
