//! glam 0.30, with `scalar-math` and `cuda`.

use glam_with_features as glam;

mod cases;
