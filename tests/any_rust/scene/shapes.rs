use shader_runtime::glam::IVec2;

use crate::scene::REACH;

pub enum Shape {
    Diamond(i32),
    #[cfg(any())]
    Missing,
    Square {
        corner: IVec2,
    },
}

pub const SCENE: [Shape; 2] = [Shape::Diamond(REACH), Shape::Square { corner: IVec2::splat(40) }];

pub trait Measure {
    fn gap(&self, point: IVec2) -> i32;
}

impl Measure for Shape {
    fn gap(&self, point: IVec2) -> i32 {
        use Shape::*;
        match *self {
            Diamond(size) => point.abs().element_sum() - size,
            Square { corner } => (point - corner).abs().max_element() - REACH,
        }
    }
}
