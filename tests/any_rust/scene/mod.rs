//! Modules in files, which use each other in a cycle, beside code that no shader could have.

#[path = "../elsewhere/tuning.rs"]
mod knobs;
mod shapes;

use shader_runtime::glam::IVec2;
use shader_runtime::{DeviceCopy, shader};

use self::shapes::*;
use crate::support;

include!("../elsewhere/reach.rs");

impl Shape {
    /// Hides `Measure::gap`.
    fn gap(&self, point: IVec2) -> i32 {
        Measure::gap(self, point).max(knobs::least_gap())
    }

    #[allow(dead_code, reason = "it only has to be passed over")]
    fn parse_all(text: &str) -> Result<Vec<Box<dyn Measure>>, std::num::ParseIntError> {
        text.split(' ').map(|size| Ok(Box::new(Self::Diamond(size.parse()?)) as _)).collect()
    }
}

fn nearest(n: u32) -> u32 {
    let point = IVec2::new(n as i32 & 63, (n as i32 >> 6) & 63);
    SCENE.iter().map(|shape| shape.gap(point)).min().unwrap() as u32
}

cases!(nearest);

#[derive(Clone, Copy, Debug, PartialEq, DeviceCopy)]
#[repr(u8)]
enum Mood {
    Calm = 2,
    Wild(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceCopy)]
#[repr(C)]
struct Visitor {
    mood: Mood,
    gap: u32,
}

#[shader(compute, workgroup_size(1))]
fn visit(visitors: &mut [Visitor]) {
    for visitor in visitors {
        if let Mood::Wild(place) = visitor.mood {
            *visitor = Visitor { mood: Mood::Calm, gap: nearest(place.into()) };
        }
    }
}

#[test]
fn a_type_that_derives_device_copy_crosses() -> Result<(), shader_runtime::Error> {
    let mut visitors = [Mood::Wild(3000), Mood::Calm, Mood::Wild(20)].map(|mood| Visitor { mood, gap: 77 });
    let gpu = support::gpu();
    let mut buffer = gpu.buffer(&visitors)?;
    visit::dispatch(&gpu, 1, &mut buffer)?;
    visit::run_on_cpu(1, &mut visitors);
    assert_eq!(buffer.to_vec()?, visitors);
    Ok(())
}
