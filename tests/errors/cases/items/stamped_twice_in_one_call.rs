use shader_runtime::prelude::*;

macro_rules! each {
    () => {};
    ($value:literal $($rest:literal)*) => {
        each!($($rest)*);
        const _: () = {
            const VALUE: u32 = $value;
            #[shader(compute, workgroup_size(64))]
            fn kernel(out: &mut [u32]) {
                out[0] = VALUE;
            }
        };
    };
}

each!(1 2);

fn main() {}
