//! Hashing, which feeds a hasher just what std does.

// module: core::hash
pub trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { for item in data { Self::hash(item, state); } }
}
pub trait Hasher {
    fn finish(&self) -> u64;
    fn write(&mut self, bytes: &[u8]);
    fn write_u8(&mut self, value: u8) { self.write(&value.to_ne_bytes()) }
    fn write_u16(&mut self, value: u16) { self.write(&value.to_ne_bytes()) }
    fn write_u32(&mut self, value: u32) { self.write(&value.to_ne_bytes()) }
    fn write_u64(&mut self, value: u64) { self.write(&value.to_ne_bytes()) }
    fn write_i8(&mut self, value: i8) { self.write_u8(value as u8) }
    fn write_i16(&mut self, value: i16) { self.write_u16(value as u16) }
    fn write_i32(&mut self, value: i32) { self.write_u32(value as u32) }
    fn write_i64(&mut self, value: i64) { self.write_u64(value as u64) }
    fn write_u128(&mut self, value: u128) { self.write(&value.to_ne_bytes()) }
    fn write_i128(&mut self, value: i128) { self.write_u128(value as u128) }
    fn write_usize(&mut self, value: usize) { needs_host_size(); self.write(&value.to_ne_bytes()) }
    fn write_isize(&mut self, value: isize) { needs_host_size(); self.write_usize(value as usize) }
}
impl<H: Hasher> Hasher for &mut H {
    fn finish(&self) -> u64 { H::finish(*self) }
    fn write(&mut self, bytes: &[u8]) { H::write(*self, bytes) }
    fn write_u8(&mut self, value: u8) { H::write_u8(*self, value) }
    fn write_u16(&mut self, value: u16) { H::write_u16(*self, value) }
    fn write_u32(&mut self, value: u32) { H::write_u32(*self, value) }
    fn write_u64(&mut self, value: u64) { H::write_u64(*self, value) }
    fn write_i8(&mut self, value: i8) { H::write_i8(*self, value) }
    fn write_i16(&mut self, value: i16) { H::write_i16(*self, value) }
    fn write_i32(&mut self, value: i32) { H::write_i32(*self, value) }
    fn write_i64(&mut self, value: i64) { H::write_i64(*self, value) }
    fn write_u128(&mut self, value: u128) { H::write_u128(*self, value) }
    fn write_i128(&mut self, value: i128) { H::write_i128(*self, value) }
    fn write_usize(&mut self, value: usize) { H::write_usize(*self, value) }
    fn write_isize(&mut self, value: isize) { H::write_isize(*self, value) }
}
pub trait BuildHasher {
    type Hasher: Hasher;
    fn build_hasher(&self) -> Self::Hasher;
    fn hash_one<T: Hash>(&self, value: T) -> u64 {
        let mut hasher = self.build_hasher();
        T::hash(&value, &mut hasher);
        hasher.finish()
    }
}
#[derive(Clone, Default)]
pub struct BuildHasherDefault<H>(PhantomData<H>);
impl<H> BuildHasherDefault<H> {
    fn new() -> Self { BuildHasherDefault(PhantomData) }
}
impl<H> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;
    fn build_hasher(&self) -> H { H::default() }
}

fn tag_of<E, T>(value: &E) -> T { *value as T }

// std writes all of a slice's bytes at once, and a hasher can tell.
fn hash_numbers() { compile_error!("a shader can hash a slice or an array of numbers only if they are `u8`s; hash them one by one") }

impl Hash for u8 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u8(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { state.write(data) }
}
impl Hash for u16 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u16(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for u32 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u32(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for u64 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u64(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for u128 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u128(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for usize {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_usize(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for i8 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_i8(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for i16 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_i16(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for i32 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_i32(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for i64 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_i64(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for i128 {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_i128(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for isize {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_isize(*self) }
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H) { hash_numbers() }
}
impl Hash for bool {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u8(*self as u8) }
}
impl Hash for str {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write(self.as_bytes()); state.write_u8(0xFF) }
}
impl Hash for char {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_u32(*self as u32) }
}
impl<T: Hash> Hash for [T] {
    fn hash<H: Hasher>(&self, state: &mut H) { state.write_usize(self.len()); T::hash_slice(self, state) }
}
impl<T: Hash, const N: usize> Hash for [T; N] {
    fn hash<H: Hasher>(&self, state: &mut H) { <[T]>::hash(self, state) }
}
impl<T: Hash> Hash for &T {
    fn hash<H: Hasher>(&self, state: &mut H) { T::hash(*self, state) }
}
impl<T: Hash> Hash for &mut T {
    fn hash<H: Hasher>(&self, state: &mut H) { T::hash(*self, state) }
}
impl<T: Int, const N: usize> Hash for Vector<T, N, false> {
    fn hash<H: Hasher>(&self, state: &mut H) { 'unroll: for i in 0..N { T::hash(&self[i], state); } }
}
impl<T> Hash for PhantomData<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {}
}
impl<T: Hash> Hash for Option<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_isize(self.is_some() as isize);
        if let Some(value) = self { T::hash(value, state); }
    }
}
