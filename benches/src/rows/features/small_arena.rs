//! An arena that lives for a moment, as one inside a function or a short-lived node does.

use std::array;
use std::hint::black_box;

use crate::peers::{Container, Value};
use crate::{Contender, Row, contender, for_each_arena, timed};

const ARENAS_PER_RUN: usize = 1024;

pub fn rows() -> Vec<Row> {
    let work = "new arena, six inserts, drop, 32 B".into();
    vec![Row { group: "Small arenas", work, contenders: for_each_arena!(six_inserts::<_, 4>()) }]
}

fn six_inserts<C: Container<Value<WORDS>>, const WORDS: usize>() -> Contender {
    contender(C::NAME, || {
        || {
            timed(ARENAS_PER_RUN, &mut (), |()| {
                for _ in 0..ARENAS_PER_RUN {
                    let mut arena = C::new();
                    let keys: [_; 6] = array::from_fn(|n| arena.insert([n as u64; WORDS]));
                    black_box((&mut arena, &keys));
                }
            })
        }
    })
}
