//! Replacing some lanes of a vector.

impl<T: Number, const N: usize, const A: bool> Vector<T, N, A> {
    fn with_x(self, x: T) -> Self { with_lane(self, 0, x) }
    fn with_y(self, y: T) -> Self { with_lane(self, 1, y) }
}

impl<T: Number, const A: bool> Vector<T, 3, A> {
    fn with_z(self, z: T) -> Self { with_lane(self, 2, z) }
    fn with_xy(self, rhs: Vector<T, 2, false>) -> Self { self.with_x(rhs.x).with_y(rhs.y) }
    fn with_xz(self, rhs: Vector<T, 2, false>) -> Self { self.with_x(rhs.x).with_z(rhs.y) }
    fn with_yx(self, rhs: Vector<T, 2, false>) -> Self { self.with_y(rhs.x).with_x(rhs.y) }
    fn with_yz(self, rhs: Vector<T, 2, false>) -> Self { self.with_y(rhs.x).with_z(rhs.y) }
    fn with_zx(self, rhs: Vector<T, 2, false>) -> Self { self.with_z(rhs.x).with_x(rhs.y) }
    fn with_zy(self, rhs: Vector<T, 2, false>) -> Self { self.with_z(rhs.x).with_y(rhs.y) }
}

impl<T: Number, const A: bool> Vector<T, 4, A> {
    fn with_z(self, z: T) -> Self { with_lane(self, 2, z) }
    fn with_w(self, w: T) -> Self { with_lane(self, 3, w) }
    fn with_xy(self, rhs: Vector<T, 2, false>) -> Self { self.with_x(rhs.x).with_y(rhs.y) }
    fn with_xz(self, rhs: Vector<T, 2, false>) -> Self { self.with_x(rhs.x).with_z(rhs.y) }
    fn with_xw(self, rhs: Vector<T, 2, false>) -> Self { self.with_x(rhs.x).with_w(rhs.y) }
    fn with_yx(self, rhs: Vector<T, 2, false>) -> Self { self.with_y(rhs.x).with_x(rhs.y) }
    fn with_yz(self, rhs: Vector<T, 2, false>) -> Self { self.with_y(rhs.x).with_z(rhs.y) }
    fn with_yw(self, rhs: Vector<T, 2, false>) -> Self { self.with_y(rhs.x).with_w(rhs.y) }
    fn with_zx(self, rhs: Vector<T, 2, false>) -> Self { self.with_z(rhs.x).with_x(rhs.y) }
    fn with_zy(self, rhs: Vector<T, 2, false>) -> Self { self.with_z(rhs.x).with_y(rhs.y) }
    fn with_zw(self, rhs: Vector<T, 2, false>) -> Self { self.with_z(rhs.x).with_w(rhs.y) }
    fn with_wx(self, rhs: Vector<T, 2, false>) -> Self { self.with_w(rhs.x).with_x(rhs.y) }
    fn with_wy(self, rhs: Vector<T, 2, false>) -> Self { self.with_w(rhs.x).with_y(rhs.y) }
    fn with_wz(self, rhs: Vector<T, 2, false>) -> Self { self.with_w(rhs.x).with_z(rhs.y) }
    fn with_xyz(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_y(rhs.y).with_z(rhs.z) }
    fn with_xyw(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_y(rhs.y).with_w(rhs.z) }
    fn with_xzy(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_z(rhs.y).with_y(rhs.z) }
    fn with_xzw(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_z(rhs.y).with_w(rhs.z) }
    fn with_xwy(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_w(rhs.y).with_y(rhs.z) }
    fn with_xwz(self, rhs: Vector<T, 3, false>) -> Self { self.with_x(rhs.x).with_w(rhs.y).with_z(rhs.z) }
    fn with_yxz(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_x(rhs.y).with_z(rhs.z) }
    fn with_yxw(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_x(rhs.y).with_w(rhs.z) }
    fn with_yzx(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_z(rhs.y).with_x(rhs.z) }
    fn with_yzw(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_z(rhs.y).with_w(rhs.z) }
    fn with_ywx(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_w(rhs.y).with_x(rhs.z) }
    fn with_ywz(self, rhs: Vector<T, 3, false>) -> Self { self.with_y(rhs.x).with_w(rhs.y).with_z(rhs.z) }
    fn with_zxy(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_x(rhs.y).with_y(rhs.z) }
    fn with_zxw(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_x(rhs.y).with_w(rhs.z) }
    fn with_zyx(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_y(rhs.y).with_x(rhs.z) }
    fn with_zyw(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_y(rhs.y).with_w(rhs.z) }
    fn with_zwx(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_w(rhs.y).with_x(rhs.z) }
    fn with_zwy(self, rhs: Vector<T, 3, false>) -> Self { self.with_z(rhs.x).with_w(rhs.y).with_y(rhs.z) }
    fn with_wxy(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_x(rhs.y).with_y(rhs.z) }
    fn with_wxz(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_x(rhs.y).with_z(rhs.z) }
    fn with_wyx(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_y(rhs.y).with_x(rhs.z) }
    fn with_wyz(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_y(rhs.y).with_z(rhs.z) }
    fn with_wzx(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_z(rhs.y).with_x(rhs.z) }
    fn with_wzy(self, rhs: Vector<T, 3, false>) -> Self { self.with_w(rhs.x).with_z(rhs.y).with_y(rhs.z) }
}

fn with_lane<T, const N: usize, const A: bool>(vector: Vector<T, N, A>, index: usize, value: T) -> Vector<T, N, A> {
    let mut changed = vector;
    changed[index] = value;
    changed
}
