//! Euler angles. Turns about fixed axes (`Ex`) are the same turns about the moving axes, in reverse.

// module: glam
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EulerRot {
    ZYX,
    ZXY,
    YXZ,
    YZX,
    XYZ,
    XZY,
    ZYZ,
    ZXZ,
    YXY,
    YZY,
    XYX,
    XZX,
    ZYXEx,
    ZXYEx,
    YXZEx,
    YZXEx,
    XYZEx,
    XZYEx,
    ZYZEx,
    ZXZEx,
    YXYEx,
    YZYEx,
    XYXEx,
    XZXEx,
}

impl Default for EulerRot {
    fn default() -> Self { EulerRot::YXZ }
}

fn is_extrinsic(order: EulerRot) -> bool { order as u32 >= EulerRot::ZYXEx as u32 }

// The moving axes, in the order of their turns.
fn euler_axes(order: EulerRot) -> (usize, usize, usize) {
    match order {
        EulerRot::ZYX | EulerRot::XYZEx => (2, 1, 0),
        EulerRot::ZXY | EulerRot::YXZEx => (2, 0, 1),
        EulerRot::YXZ | EulerRot::ZXYEx => (1, 0, 2),
        EulerRot::YZX | EulerRot::XZYEx => (1, 2, 0),
        EulerRot::XYZ | EulerRot::ZYXEx => (0, 1, 2),
        EulerRot::XZY | EulerRot::YZXEx => (0, 2, 1),
        EulerRot::ZYZ | EulerRot::ZYZEx => (2, 1, 2),
        EulerRot::ZXZ | EulerRot::ZXZEx => (2, 0, 2),
        EulerRot::YXY | EulerRot::YXYEx => (1, 0, 1),
        EulerRot::YZY | EulerRot::YZYEx => (1, 2, 1),
        EulerRot::XYX | EulerRot::XYXEx => (0, 1, 0),
        EulerRot::XZX | EulerRot::XZXEx => (0, 2, 0),
    }
}

fn euler_rotation<T>(order: EulerRot, a: T, b: T, c: T) -> Quaternion<T> {
    let (first, second, third) = euler_axes(order);
    let (a, c) = if is_extrinsic(order) { (c, a) } else { (a, c) };
    turn_about_axis(first, a) * turn_about_axis(second, b) * turn_about_axis(third, c)
}

// Shoemake's method, on `m[column][row]`. In gimbal lock the first turn takes the last one's share.
fn euler_angles<T>(m: [[T; 3]; 3], order: EulerRot) -> (T, T, T) {
    let (i, j, third) = euler_axes(order);
    let (k, repeats) = (3 - i - j, third == i);
    let (first, last): ([T; 2], [T; 2]) = if repeats {
        ([m[i][j], m[i][k]], [m[j][i], -m[k][i]])
    } else {
        ([m[k][j], m[k][k]], [m[j][i], m[i][i]])
    };
    let leaning = if repeats { first } else { last };
    let spread = gpu_sqrt(leaning[0] * leaning[0] + leaning[1] * leaning[1]);
    let is_free = spread > T::EPSILON * 16.0;

    let a = gpu_select(is_free, first[0], -m[j][k]).atan2(gpu_select(is_free, first[1], m[j][j]));
    let b = gpu_select(repeats, spread, -m[k][i]).atan2(gpu_select(repeats, m[i][i], spread));
    let c = gpu_select(is_free, last[0].atan2(last[1]), 0.0);
    let (a, b, c) = if j == (i + 1) % 3 { (-a, -b, -c) } else { (a, b, c) };
    if is_extrinsic(order) { (c, b, a) } else { (a, b, c) }
}
