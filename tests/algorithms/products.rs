use shader_algorithms::__private::{Layout, multiply_cooperatively};
use shader_algorithms::{self as algorithms, Factor, Product};
use shader_runtime::prelude::*;
use shader_runtime::{Error, Simulator};

use crate::support::{gpu, ran_with_own_integers};
use crate::{Outcome, assert_refused, random};

/// Small whole numbers, so that every sum is exact.
struct Case {
    size: [usize; 3],
    batch: usize,
    transposed: [bool; 2],
}

impl Case {
    fn check<T: Factor + Copy + From<i8> + Into<f32>>(
        &self,
        gpu: &Device,
        multiply: impl FnOnce(&Buffer<T>, &Buffer<T>, &mut Buffer<T>) -> Outcome,
    ) -> Outcome {
        let Self { size: [m, n, k], batch, transposed } = *self;
        let numbers =
            |len| Vec::from_iter(random(len + 1).into_iter().skip(1).map(|bits| T::from((bits % 7) as i8 - 3)));
        let (a, mut b) = (numbers(batch * m * k), numbers(batch * k * n));
        b.reverse();
        let mut c = gpu.buffer(&vec![T::from(99); batch * m * n])?;
        multiply(&gpu.buffer(&a)?, &gpu.buffer(&b)?, &mut c)?;
        for (at, got) in c.to_vec()?.into_iter().enumerate() {
            let (matrix, row, column) = (at / n / m, at / n % m, at % n);
            let left = |step: usize| a[matrix * m * k + if transposed[0] { step * m + row } else { row * k + step }];
            let right =
                |step: usize| b[matrix * k * n + if transposed[1] { column * k + step } else { step * n + column }];
            let want: f32 = (0..k).map(|step| left(step).into() * right(step).into()).sum();
            assert_eq!(got.into(), want, "at {at} of {:?}, transposed {transposed:?}", self.size);
        }
        Ok(())
    }

    fn check_matmul<T: Factor + Copy + From<i8> + Into<f32>>(&self, gpu: &Device) -> Outcome {
        let mut product = Product::new(self.size).batch(self.batch);
        product = if self.transposed[0] { product.transpose_a() } else { product };
        product = if self.transposed[1] { product.transpose_b() } else { product };
        self.check::<T>(gpu, |a, b, c| algorithms::matmul(gpu, product, a, b, c))
    }

    fn check_cooperatively(&self, gpu: &Device, tile: u32) -> Outcome {
        let [m, n, depth] = self.size.map(|len| len as u32);
        let grid = Workgroups([n.div_ceil(4 * tile), m.div_ceil(4 * tile), self.batch as u32]);
        self.check::<f16>(gpu, |a, b, c| {
            let (a, b) = ((Layout { lines: m, depth }, a), (Layout { lines: n, depth }, b));
            let [a_is_deep, b_is_deep] = [!self.transposed[0], self.transposed[1]];
            // SAFETY: the buffers have these sizes.
            unsafe {
                match tile {
                    8 => OnSmallUnits::dispatch(gpu, grid, a_is_deep, b_is_deep, a, b, c),
                    _ => multiply_cooperatively::<16, 32>::dispatch(gpu, grid, a_is_deep, b_is_deep, a, b, c),
                }
            }
        })
    }
}

/// The size that lavapipe has.
#[shader(instance)]
type OnSmallUnits = multiply_cooperatively<8, 8>;

fn cases() -> Vec<Case> {
    let sizes = [
        ([65, 3, 17], 2),
        ([2, 67, 33], 1),
        ([1, 1, 1], 3),
        ([33, 9, 0], 1),
        ([9, 34, 40], 2),
        ([0, 5, 5], 1),
        ([4, 4, 4], 0),
    ];
    let case = |(turn, (size, batch)): (usize, _)| Case { size, batch, transposed: [turn & 1 != 0, turn & 2 != 0] };
    sizes.into_iter().chain([sizes[0]]).enumerate().map(case).collect()
}

#[test]
fn products_of_any_size_and_layout() -> Outcome {
    let gpu = gpu();
    let large = Case { size: [130, 129, 200], batch: 2, transposed: [false; 2] };
    for case in cases().into_iter().chain([large]) {
        case.check_matmul::<f32>(&gpu)?;
        ran_with_own_integers(&gpu, case.check_matmul::<f16>(&gpu));
    }
    for (case, size) in cases().into_iter().zip([4, 8, 16, 32, 64, 128].into_iter().cycle()) {
        let simulator = Simulator::new().subgroup_size(size).smallest_limits().no_forward_progress().device()?;
        case.check_matmul::<f32>(&simulator)?;
        case.check_matmul::<f16>(&simulator)?;
    }
    Ok(())
}

#[test]
fn products_on_matrix_units() -> Outcome {
    let (gpu, simulator) = (gpu(), Simulator::new().smallest_limits().device()?);
    for case in cases().iter().filter(|case| case.size[0] * case.batch > 0) {
        case.check_cooperatively(&simulator, 16)?;
        for (tile, width) in [(8, 8), (16, 32)] {
            let has_units = gpu.has_cooperative_matrices::<f16, f32>([tile; 3]) && gpu.has_subgroup_size(width);
            match case.check_cooperatively(&gpu, tile) {
                Err(Error::Unsupported { .. }) if !has_units => {}
                result => result?,
            }
        }
    }
    Ok(())
}

#[test]
fn lengths_must_match() -> Outcome {
    let gpu = gpu();
    let (six, mut four) = (gpu.zeros::<f32>(6)?, gpu.zeros(4)?);
    algorithms::matmul(&gpu, [2, 2, 3], &six, &six, &mut four)?;
    let phrase = "`b` of `matmul` has 5 elements, and must have 6, for 1 of 3 by 2";
    assert_refused(algorithms::matmul(&gpu, [2, 2, 3], &six, six.slice(1..), &mut four), phrase);
    assert_refused(algorithms::matmul(&gpu, [3, 3, 2], &six, &six, &mut four), "`c`");
    assert_refused(algorithms::matmul(&gpu, [usize::MAX, 2, 3], &six, &six, &mut four), "`a`");
    Ok(())
}
