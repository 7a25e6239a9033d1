//! Ways to damage a save.

use serde_json::{Value as Json, json};

use super::super::dice::Dice;

/// Damage to one byte, which mostly tests the parser.
#[derive(Clone, Copy)]
enum ByteDamage {
    CutOff,
    Remove,
    Repeat,
    Overwrite,
    FlipLowBit,
}

pub fn damage_bytes(save: &[u8], dice: &mut Dice) -> Vec<u8> {
    use ByteDamage::*;
    let (mut save, place) = (save.to_vec(), dice.below(save.len()));
    match dice.choose(&[CutOff, Remove, Repeat, Overwrite, FlipLowBit, FlipLowBit, FlipLowBit]) {
        CutOff => save.truncate(place),
        Remove => drop(save.remove(place)),
        Repeat => save.insert(place, save[place]),
        Overwrite => save[place] = dice.number() as u8,
        FlipLowBit => save[place] ^= 1 << dice.below(3),
    }
    save
}

/// Damage that leaves a save well formed, so that it reaches the checks behind the parser. Every
/// field is as likely as any other, however short it is.
pub fn damage_field(save: &mut Json, dice: &mut Dice) {
    let mut fields = Vec::new();
    list_fields(save, "", &mut fields);
    let path = dice.choose(&fields);
    let field = save.pointer_mut(&path).unwrap();
    match invented(path.rsplit('/').next().unwrap(), dice) {
        Some(invention) if field.is_null() || dice.one_in(2) => *field = invention,
        _ => alter(field, dice),
    }
}

fn list_fields(json: &Json, path: &str, fields: &mut Vec<String>) {
    match json {
        Json::Object(object) => object.iter().for_each(|(name, field)| {
            fields.push(format!("{path}/{name}"));
            list_fields(field, &format!("{path}/{name}"), fields);
        }),
        Json::Array(items) => (items.iter().enumerate())
            .filter(|(_, item)| !item.is_number())
            .for_each(|(index, item)| list_fields(item, &format!("{path}/{index}"), fields)),
        _ => {}
    }
}

/// Plausible contents for the fields that are often empty.
fn invented(field: &str, dice: &mut Dice) -> Option<Json> {
    let slots: Vec<_> = (0..dice.below(4)).map(|_| dice.below(8)).collect();
    Some(match field {
        "floors" => {
            let (end, lives) = (64 * dice.below(4) + dice.below(3), edge_number(dice) & !1);
            json!([[end, lives], [dice.choose(&[end + 1, end + 70, 1 << 30]), 2]])
        }
        "mix" => json!({
            "recipe_kinds": dice.below(4),
            "weights": dice.one_in(2).then_some(&slots),
            "dealt": edge_number(dice),
            "listed_words": dice.choose(&[0, 1, 1 << 24]),
            "listed": (0..dice.below(4)).collect::<Vec<_>>(),
            "turns": slots,
        }),
        "random_order" | "listed" | "ages" | "weights" | "closed" | "hand" => json!(slots),
        "timers" => json!([[dice.below(8), edge_number(dice)]]),
        _ => return None,
    })
}

fn edge_number(dice: &mut Dice) -> u64 {
    let limit = dice.choose(&[1, 2, 64, 1 << 30, 1 << 31, 1 << 32, u64::MAX]);
    limit - dice.choose(&[0, 1, 2]).min(limit)
}

#[derive(Clone, Copy)]
enum ListDamage {
    AlterItem,
    Remove,
    Repeat,
    Swap,
    Empty,
}

fn alter(json: &mut Json, dice: &mut Dice) {
    use ListDamage::*;
    match json {
        Json::Bool(flag) => *flag = !*flag,
        Json::Number(number) => {
            let old = number.as_u64().unwrap_or(0);
            let choices = [old.wrapping_add(1), old.wrapping_add(2), old / 2, edge_number(dice)];
            *json = dice.choose(&choices).into();
        }
        Json::String(name) => *name = dice.choose(&["", "bat", "hud", "cave"]).into(),
        Json::Array(items) if !items.is_empty() => {
            let (one, other) = (dice.below(items.len()), dice.below(items.len()));
            match dice.choose(&[AlterItem, AlterItem, AlterItem, Remove, Repeat, Swap, Empty]) {
                AlterItem => alter(&mut items[one], dice),
                Remove => drop(items.remove(one)),
                Repeat => items.push(items[one].clone()),
                Swap => items.swap(one, other),
                Empty => items.clear(),
            }
        }
        _ => *json = Json::Null,
    }
}
