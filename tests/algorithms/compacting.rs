use shader_algorithms::{self as algorithms, Predicate};
use shader_runtime::prelude::*;

use crate::support::gpu;
use crate::{Outcome, assert_refused, everywhere, random};

#[shader]
struct MultipleOf(u32);

impl Predicate<UVec3> for MultipleOf {
    fn keeps(&self, value: &UVec3) -> bool {
        value.y.is_multiple_of(self.0)
    }
}

#[shader]
struct IsOdd;

impl Predicate<u8> for IsOdd {
    fn keeps(&self, value: &u8) -> bool {
        value % 2 == 1
    }
}

algorithms::compile_predicate!(MultipleOf, UVec3);
algorithms::compile_predicate!(IsOdd, u8);

#[test]
fn the_kept_values_stay_in_order() -> Outcome {
    everywhere(|gpu, len| {
        let vectors: Vec<_> = (0..).zip(random(len)).map(|(at, bits)| uvec3(at, bits as u32, !at)).collect();
        for divisor in [1, 3, u32::MAX] {
            let want: Vec<_> = vectors.iter().copied().filter(|it| it.y % divisor == 0).collect();
            assert!(algorithms::filter(gpu, &gpu.buffer(&vectors)?, MultipleOf(divisor))?.to_vec()? == want);
        }

        let bytes: Vec<_> = random(len).into_iter().map(|bits| bits as u8).collect();
        let (mut kept, mut count) = (gpu.buffer(&vec![2; len])?, gpu.buffer(&[7])?);
        algorithms::filter_into(gpu, &gpu.buffer(&bytes)?, IsOdd, &mut kept, &mut count)?;
        let mut want: Vec<_> = bytes.into_iter().filter(|byte| byte % 2 == 1).collect();
        assert_eq!(count.to_vec()?, [want.len() as u32]);
        want.resize(len, 2);
        assert!(kept.to_vec()? == want);
        Ok(())
    })
}

#[test]
fn lengths_must_match() -> Outcome {
    let gpu = gpu();
    let (values, flags) = (gpu.buffer(&[1u32, 2, 3])?, gpu.buffer(&[true; 3])?);
    assert_refused(algorithms::compact(&gpu, &values, flags.slice(1..)), "`flags` of `compact` has 2 elements");
    let into =
        |kept, count| algorithms::compact_into(&gpu, &values, &flags, &mut gpu.zeros(kept)?, &mut gpu.zeros(count)?);
    assert_refused(into(2, 1), "`kept`");
    assert_refused(into(3, 0), "`count`");
    Ok(())
}

#[test]
fn a_histogram_counts_what_has_a_bin() -> Outcome {
    everywhere(|gpu, len| {
        let indices: Vec<_> = random(len).into_iter().map(|bits| (bits >> 8) as u16 >> (bits & 15)).collect();
        for count in [0, 5, 3000] {
            let (mut want, mut bins) = (vec![0; 1 << 16], gpu.buffer(&vec![9; count])?);
            indices.iter().for_each(|index| want[usize::from(*index)] += 1);
            algorithms::histogram(gpu, &gpu.buffer(&indices)?, &mut bins)?;
            assert!(bins.to_vec()? == want[..count]);
        }
        let mut bins = gpu.zeros(2)?;
        algorithms::histogram(gpu, &gpu.buffer(&vec![1u8; len])?, &mut bins)?;
        assert_eq!(bins.to_vec()?, [0, len as u32]);
        algorithms::histogram(gpu, &gpu.buffer(&[0u32, !0])?, &mut bins)?;
        assert_eq!(bins.to_vec()?, [1, 0]);
        Ok(())
    })
}
