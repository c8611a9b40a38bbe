//~ overflow evaluating the requirement
use shader_runtime::prelude::*;

#[shader]
mod endless {
    trait One {}
    impl<T> One for T where (T,): One, [T; 1]: One {}

    trait Two {}
    impl<T> Two for (T,) where ((T,),): Two, [(T,); 1]: Two {}
    impl<T> Two for [T; 1] where ([T; 1],): Two, [[T; 1]; 1]: Two {}
    trait Never {}
    struct Local<T>(T);
    trait Three<T> {}
    impl<T: Never> Three<T> for u8 {}
    impl<T> Three<Local<T>> for u8 where u8: Three<Local<(T,)>> + Three<Local<[T; 1]>> {}

    fn one(_: impl One) {}
    fn two(_: impl Two) {}
    fn three(_: impl Three<Local<u32>>) {}

    fn first() {
        one(1u32);
    }

    fn second() {
        two((1u32,));
    }

    fn third() {
        three(1u8);
    }
}

fn main() {}
