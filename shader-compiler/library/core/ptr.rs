//! Raw pointers, as far as they mean the same as references. `M` is `true` for `*mut T`.

// Only one of the references is in use. The flags are constants wherever a pointer is followed.
struct RawPointer<T, const M: bool> { value: &T, byte: &u8, is_in_slice: bool, is_in_bytes: bool }
impl<T, const M: bool> Clone for RawPointer<T, M> {
    fn clone(&self) -> Self { *self }
}
impl<T, const M: bool> Deref for RawPointer<T, M> {
    type Target = T;
    fn deref(&self) -> &T {
        if self.is_in_bytes { compile_error!("a shader can't borrow bytes as another type; use `read_unaligned`") }
        self.value
    }
}
impl<T, const M: bool> DerefMut for RawPointer<T, M> {
    fn deref_mut(&mut self) -> &mut T { same_value(Self::deref(self)) }
}
impl<T, const M: bool> RawPointer<T, M> {
    fn add(self, count: usize) -> Self {
        if !self.is_in_slice { compile_error!("a shader can move only a pointer that a slice gave; use `as_ptr`") }
        if self.is_in_bytes { after_bytes(self, count) } else { RawPointer { value: element_after(self.value, count), ..self } }
    }
    fn read(self) -> T { if self.is_in_bytes { read_bytes(self.byte) } else { *self.value } }
    fn read_unaligned(self) -> T { self.read() }
    fn write(self, value: T) { if self.is_in_bytes { write_bytes(self.byte, value) } else { *self.value = value } }
    fn write_unaligned(self, value: T) { self.write(value) }
    fn cast_const(self) -> *const T { same_value(self) }
    fn cast_mut(self) -> *mut T { same_value(self) }
    fn is_null(self) -> bool { false }
}
impl<const M: bool> RawPointer<u8, M> {
    fn cast<U>(self) -> RawPointer<U, M> { pointer_into_bytes(self) }
}
impl<T> [T] {
    fn as_ptr(&self) -> *const T { RawPointer { is_in_slice: true, ..pointer_to(slice_start::<&[T], &T>(self)) } }
    fn as_mut_ptr(&mut self) -> *mut T { same_value(self.as_ptr()) }
}

// The compiler's casts call these three.
fn pointer_from<R, P>(place: R) -> P { same_value(pointer_to(&*place)) }
fn same_pointer<A, B>(pointer: A) -> B { same_value(pointer) }
fn pointer_into_bytes<A, B>(pointer: A) -> B {
    if !pointer.is_in_slice { compile_error!("a shader can see bytes as another type only if a slice gave the pointer") }
    let byte = if pointer.is_in_bytes { pointer.byte } else { pointer.value };
    let mut cast: B = zeroed();
    (cast.byte, cast.is_in_slice, cast.is_in_bytes) = (byte, true, true);
    cast
}

fn pointer_to<T>(value: &T) -> *const T { RawPointer { value, byte: zeroed(), is_in_slice: false, is_in_bytes: false } }
fn pointer_to_mut<T>(place: &mut T) -> *mut T { same_value(pointer_to(place)) }
fn after_bytes<T, const M: bool>(pointer: RawPointer<T, M>, count: usize) -> RawPointer<T, M> {
    RawPointer { byte: element_after(pointer.byte, count * bytes_of::<T>()), ..pointer }
}
fn read_bytes<T>(first: &u8) -> T { reinterpret(*array_from::<&u8, &Bytes<T>>(first)) }
fn write_bytes<T>(first: &u8, value: T) { *array_from::<&u8, &Bytes<T>>(first) = reinterpret(value); }

fn copy_into_number<T>(from: *const u8, to: *mut T, count: usize) {
    let mut bytes: Bytes<T> = reinterpret(to.read());
    'unroll: for at in 0..bytes_of::<T>() { if at < count { bytes[at] = from.add(at).read(); } }
    to.write(reinterpret(bytes));
}

// module: core::ptr
pub fn read<T>(from: *const T) -> T { from.read() }
pub fn read_unaligned<T>(from: *const T) -> T { from.read() }
pub fn read_volatile<T>(from: *const T) -> T { from.read() }
pub fn write<T>(to: *mut T, value: T) { to.write(value) }
pub fn write_unaligned<T>(to: *mut T, value: T) { to.write(value) }
pub fn copy_nonoverlapping<T>(from: *const T, to: *mut T, count: usize) {
    if count == 1 { to.write(from.read()) } else { for at in 0..count { to.add(at).write(from.add(at).read()); } }
}

// module: core::slice
pub fn from_raw_parts<T>(start: *const T, len: usize) -> &[T] { slice_from(&*start.add(0), len) }
pub fn from_raw_parts_mut<T>(start: *mut T, len: usize) -> &mut [T] { slice_from(&*start.add(0), len) }
