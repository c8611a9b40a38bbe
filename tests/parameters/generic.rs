use shader_runtime::prelude::*;
use shader_runtime::{DeviceCopy, Instance};

use crate::Outcome;
use crate::support::{self, gpu};

mod library {
    use shader_runtime::prelude::*;

    pub trait Step: Copy {
        const WIDTH: u32;
        fn step(self, by: u32) -> Self;
    }

    impl Step for u32 {
        const WIDTH: u32 = 4;

        fn step(self, by: u32) -> Self {
            self + by
        }
    }

    #[shader]
    pub struct Steps<'a> {
        pub each: &'a [u32],
        pub more: usize,
    }

    /// Its helper is private, and its workgroup's size is the type's.
    #[shader(compute, workgroup_size(T::WIDTH * 2), instances(<u32, 1>))]
    pub fn advance<T: Step, const TIMES: usize>(
        #[builtin(workgroup_id)] group: UVec3,
        steps: Steps,
        #[each(chunks(TIMES))] values: &mut [T],
    ) {
        values.iter_mut().for_each(|value| *value = value.step(amount(&steps, group.x)));
    }

    fn amount(steps: &Steps, group: u32) -> u32 {
        steps.each[group as usize] + steps.more as u32
    }
}

use library::{Step, advance};

#[shader]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Meters(f32);

impl Step for Meters {
    const WIDTH: u32 = 1;

    fn step(self, by: u32) -> Self {
        Self(self.0 - by as f32)
    }
}

#[shader(instance)]
type AdvanceMeters = advance<Meters, 1>;

const PAIR: usize = 2;

#[shader(instance)]
type AdvancePairs = library::advance<u32, PAIR>;

fn advanced<T: Step + DeviceCopy, const TIMES: usize, S>(
    gpu: &Device,
    values: &[T],
) -> Result<Vec<T>, shader_runtime::Error>
where
    advance<T, TIMES>: Instance<S>,
{
    support::validate(advance::<T, TIMES>::SPIRV);
    let (mut values, grid) = (gpu.buffer(values)?, values.len().div_ceil(TIMES));
    advance::<T, TIMES>::dispatch(gpu, grid, (&gpu.buffer(&[10, 20])?, 1), &mut values)?;
    values.to_vec()
}

#[test]
fn generic_code_dispatches_any_instance() -> Outcome {
    let gpu = gpu();
    assert_eq!(advanced::<_, 1, _>(&gpu, &[0u32; 9])?[7..], [11, 21]);
    assert_eq!(advanced::<_, 2, _>(&gpu, &[0u32; 17])?[15..], [11, 21]);
    let mut meters = [Meters(0.0); 3];
    let got = advanced::<_, 1, _>(&gpu, &meters)?;
    AdvanceMeters::run_on_cpu(3, library::Steps { each: &[10, 20], more: 1 }, &mut meters);
    assert_eq!((got, meters[2]), (meters.to_vec(), Meters(-21.0)));
    assert_eq!([AdvanceMeters::WORKGROUP_SIZE, AdvancePairs::WORKGROUP_SIZE], [[2, 1, 1], [8, 1, 1]]);
    Ok(())
}

#[shader(compute, workgroup_size(N, 2), instances(<4, usize>, <8, u32>))]
fn sized<const N: usize, T: TryInto<u32>>(first: T, #[each] out: &mut UVec3) {
    *out = shader_runtime::gpu::workgroup_size() + first.try_into().unwrap_or(0);
}

#[test]
fn instances_may_differ_in_how_they_are_passed() -> Outcome {
    validate!(sized<4, usize>, sized<8, u32>);
    let gpu = gpu();
    let (mut out, mut want) = (gpu.zeros(2)?, [UVec3::ZERO]);
    sized::<4, usize>::dispatch(&gpu, 1, 10, &mut out)?;
    sized::<8, u32>::dispatch(&gpu, 1, 20, out.slice_mut(1..))?;
    sized::<4, usize>::run_on_cpu(1, 10, &mut want);
    assert_eq!(out.to_vec()?, [want[0], uvec3(28, 22, 21)]);
    Ok(())
}

#[shader(fragment, instances())]
fn paint<T: Into<f32>>(red: T) -> Vec4 {
    vec4(red.into(), 0.0, 0.0, 1.0)
}

#[shader(instance)]
type PaintFlag = paint<bool>;

#[test]
fn any_stage_can_leave_its_instances_to_others() -> Outcome {
    let gpu = gpu();
    assert_eq!(PaintFlag::run_on_cpu([1, 1], true), [Some(vec4(1.0, 0.0, 0.0, 1.0))]);
    if !shader_runtime::testing::is_simulator(&gpu) {
        let mut target = gpu.image::<Rgba8Unorm>([1, 1])?;
        PaintFlag::draw(&gpu, &mut target, true)?;
        assert_eq!(target.to_vec()?, [[255, 0, 0, 255]]);
    }
    Ok(())
}
