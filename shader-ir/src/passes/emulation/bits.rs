//! A bit cast between types whose lanes are now held in others. It goes through words.

use super::retype::PAIR;
use super::term::Term;
use crate::*;

const HALVES: Type = Type::Vector(Scalar::F16, 2);

/// `from` and `to` are the former types, and `held` stands for `to`. A narrow lane's upper bits may come out as anything.
pub fn bitcast<'s>(value: Term<'s>, from: &Type, to: &Type, held: Type) -> Term<'s> {
    let words = words_of(value, from);
    let lane = |index: u32, held: Type| {
        let first_bit = index * to.lane().bits();
        let words = &words[first_bit as usize / 32..];
        let bits = words[0] >> u64::from(first_bit % 32);
        match to.lane() {
            Scalar::F16 => bits.bitcast(HALVES).extract(0),
            lane if lane.bits() == 64 => Term::construct(&words[..2], PAIR).bitcast(held),
            _ => bits.bitcast(held),
        }
    };
    if to.parts() == 0 {
        return lane(0, held);
    }
    let lanes: Vec<_> = (0..to.parts()).map(|index| lane(index, held.part(index))).collect();
    Term::construct(&lanes, held)
}

fn words_of<'s>(value: Term<'s>, ty: &Type) -> Vec<Term<'s>> {
    let scalar = ty.lane();
    let mut words: Vec<Term> = Vec::new();
    for index in 0..ty.parts().max(1) {
        let lane = if ty.parts() == 0 { value } else { value.extract(index) };
        if scalar.bits() == 64 {
            let pair = lane.bitcast(PAIR);
            words.extend([pair.extract(0), pair.extract(1)]);
            continue;
        }
        let word = if scalar == Scalar::F16 { Term::construct(&[lane, lane], HALVES) } else { lane };
        let bits = word.bitcast(Type::U32) & scalar.mask();
        match (index * scalar.bits() % 32, words.last_mut()) {
            (first_bit @ 1.., Some(word)) => *word = *word | bits << u64::from(first_bit),
            _ => words.push(bits),
        }
    }
    words
}
