//! Raw pointers, as far as they mean the same as references. `M` is `true` for `*mut T`.

struct RawPointer<T, const M: bool>(&T);
impl<T, const M: bool> Clone for RawPointer<T, M> {
    fn clone(&self) -> Self { *self }
}
impl<T, const M: bool> Deref for RawPointer<T, M> {
    type Target = T;
    fn deref(&self) -> &T { self.0 }
}
impl<T, const M: bool> DerefMut for RawPointer<T, M> {
    fn deref_mut(&mut self) -> &mut T { same_value(self.0) }
}
impl<T, const M: bool> RawPointer<T, M> {
    // The view notices if a pointer to one value is moved past it.
    fn add(self, count: usize) -> Self { RawPointer(element_after(view::<&T, &T>(self.0), count)) }
    fn byte_add(self, count: usize) -> Self { self.cast::<u8>().add(count).cast() }
    fn offset(self, count: isize) -> Self {
        if count < 0 { compile_error!("a shader can move a pointer only forward; use `add`, or an index") }
        self.add(count as usize)
    }
    fn cast<U>(self) -> RawPointer<U, M> { cast_pointer(self) }
    fn cast_const(self) -> *const T { same_value(self) }
    fn cast_mut(self) -> *mut T { same_value(self) }
    fn read(self) -> T { *self.0 }
    fn read_unaligned(self) -> T { *self.0 }
    fn write(self, value: T) { *self.0 = value }
    fn write_unaligned(self, value: T) { *self.0 = value }
    fn as_ref(self) -> Option<&T> { Some(self.0) }
    fn as_mut(self) -> Option<&mut T> { Some(same_value(self.0)) }
    fn copy_to_nonoverlapping(self, to: *mut T, count: usize) { copy_nonoverlapping(same_value(self), to, count) }
    fn copy_from_nonoverlapping(self, from: *const T, count: usize) { copy_nonoverlapping(from, same_value(self), count) }
    fn is_null(self) -> bool { false }
    fn addr(self) -> usize { address_of(self) }
    fn align_offset(self, align: usize) -> usize { address_of(self) }
}
impl<T> [T] {
    fn as_ptr(&self) -> *const T { RawPointer(slice_start(self)) }
    fn as_mut_ptr(&mut self) -> *mut T { RawPointer(slice_start(self)) }
}

// The compiler's casts call these three.
fn pointer_from<R, P>(place: R) -> P { cast_pointer(pointer_to(&*place)) }
fn cast_pointer<A, B>(pointer: A) -> B {
    let mut cast: B = zeroed();
    cast.0 = view(pointer.0);
    cast
}
fn address_of<P, N>(pointer: P) -> N {
    compile_error!("a shader has no addresses to compare or to align; use an index, or cast each value of `as_chunks`")
}

fn pointer_to<T>(value: &T) -> *const T { RawPointer(value) }
fn pointer_to_mut<T>(place: &mut T) -> *mut T { RawPointer(place) }

// module: core::ptr
pub fn from_ref<T>(value: &T) -> *const T { RawPointer(value) }
pub fn from_mut<T>(place: &mut T) -> *mut T { RawPointer(place) }
pub fn read<T>(from: *const T) -> T { from.read() }
pub fn read_unaligned<T>(from: *const T) -> T { from.read() }
pub fn read_volatile<T>(from: *const T) -> T { from.read() }
pub fn write<T>(to: *mut T, value: T) { to.write(value) }
pub fn write_unaligned<T>(to: *mut T, value: T) { to.write(value) }
pub fn copy_nonoverlapping<T>(from: *const T, to: *mut T, count: usize) {
    if count == 1 { to.write(from.read()) } else { for at in 0..count { to.add(at).write(from.add(at).read()); } }
}

// module: core::slice
pub fn from_raw_parts<T>(start: *const T, len: usize) -> &[T] { slice_from(view::<&T, &T>(start.0), len) }
pub fn from_raw_parts_mut<T>(start: *mut T, len: usize) -> &mut [T] { slice_from(view::<&T, &T>(start.0), len) }
