use shader_runtime::prelude::*;

#[shader]
struct Guard<'a, T: Default>(&'a mut T);

impl<T: Default> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        *self.0 = T::default();
    }
}

fn main() {}
