//! The actions that start lives.

use spawnpool::AcquireError;

use super::super::ledger;
use super::super::runner::Calls;
use super::super::values::Value;
use super::Checked;
use super::actions::Order;

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Checked<V, HOOK, OVERWRITES> {
    pub(super) fn acquire(&mut self, order: Order) {
        let Self { pool, model, .. } = self;
        let (kinds, mut draws) = (model.stock.odds.kinds(), Vec::new());
        let acquired = match order {
            Order::Packed => pool.acquire(),
            Order::RoundRobin => pool.acquire_next(),
            Order::Kind(kind) if kind >= kinds => {
                let error = pool.acquire_kind(kind).err();
                return assert_eq!(
                    error,
                    Some(AcquireError::UnknownKind { kind: kind as u32, kinds: kinds as u32 })
                );
            }
            Order::Kind(kind) => pool.acquire_kind(kind),
            Order::Random(mut dice) => {
                let salt = model.lives.next_id();
                pool.acquire_random_with(|sides| {
                    ledger::user_code();
                    let answer = dice.number().wrapping_mul(salt | 1) % sides;
                    draws.push((answer, sides));
                    answer
                })
            }
        };
        assert_eq!(acquired.as_ref().err(), model.make_room().as_ref().err());
        let Ok((handle, object)) = acquired else { return };
        let idle = model.stock.idle.as_ref().expect("it was read after the last change").counts();
        let kind = model.begin((handle, object), order, OVERWRITES);
        assert_eq!(pool.kind(handle), Some(kind));
        if let Order::Random(_) = order {
            let (_, offered) = draws.pop().unwrap();
            assert_eq!(offered as usize, idle[kind].max(1), "the idle objects of kind {kind}");
            match draws[..] {
                [] => assert_eq!(kinds, 1, "a mix draws the kind first"),
                [(answer, sides)] if model.stock.odds.has_been_mix => {
                    model.stock.odds.check_drawn(kind, answer, sides)
                }
                _ => panic!("too many draws"),
            }
        }
        self.find_idle();
    }

    pub(super) fn pick_badly(&mut self, draws_kind_well: bool) {
        let Self { pool, model, .. } = self;
        let mut is_good = draws_kind_well && model.stock.odds.kinds() > 1;
        let pick = |sides| if std::mem::take(&mut is_good) { 0 } else { sides };
        let error = pool.acquire_random_with(pick).err();
        if model.lives.live.len() >= model.stock.limit && model.next_recycled().is_none() {
            assert_eq!(error, Some(model.stock.full()));
        } else {
            assert!(matches!(error, Some(AcquireError::BadPick { pick, idle }) if pick == idle));
        }
    }

    pub(super) fn acquire_many(&mut self, count: usize) {
        let Self { pool, model, .. } = self;
        let (limit, first) = (model.stock.limit, model.lives.history.len());
        let fits = count <= limit.saturating_sub(model.lives.live.len())
            || (model.stock.ages.is_some() && limit > 0);
        if self.calls == Calls::Single && fits {
            return (0..count).for_each(|_| self.acquire(Order::Packed));
        }
        let result = pool.acquire_many(count, |handle, object| {
            model.make_room().unwrap();
            model.begin((handle, object), Order::Packed, OVERWRITES);
            ledger::user_code();
        });
        assert_eq!(result, if fits { Ok(()) } else { Err(model.stock.full()) });
        assert_eq!(model.lives.history.len() - first, if fits { count } else { 0 });
    }
}
