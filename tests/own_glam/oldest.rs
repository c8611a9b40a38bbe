//! glam 0.29, as it comes.

use glam_oldest as glam;

mod cases;
