//! A shader prints what the CPU would.

use std::process::Command;

use shader_runtime::prelude::*;
use shader_runtime::testing;

use crate::{Outcome, support};

const MARK: &str = "-- mark --\n";
const REFUSED: &str = "-- the device lacks a type of float --";
const ROLE: &str = "PRINTING_TEST_ROLE";

/// What each side prints, to standard output and to standard error.
///
/// A test can't read its own output, so it runs again in a child for each side, and gets `None` there.
fn printed(sides: [&dyn Fn() -> Outcome; 2]) -> Option<[[String; 2]; 2]> {
    if let Ok(side) = std::env::var(ROLE) {
        let mark = || (print!("{MARK}"), eprint!("{MARK}"));
        mark();
        sides[side.parse::<usize>().unwrap()]().unwrap();
        mark();
        return None;
    }
    Some(["0", "1"].map(|side| {
        let output = rerun(side, &["--nocapture"]);
        output.map(|text| text.split(MARK).nth(1).unwrap().to_owned())
    }))
}

fn rerun(role: &str, options: &[&str]) -> [String; 2] {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).args(options).env(ROLE, role);
    let output = command.output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}{}", texts[0], texts[1]);
    texts
}

fn assert_same_text(on_gpu: impl Fn(&Device) -> Outcome, on_cpu: impl Fn()) {
    let on_cpu = || {
        on_cpu();
        Ok(())
    };
    let on_gpu = || {
        let gpu = support::gpu();
        if !support::ran(&gpu, on_gpu(&gpu)) {
            print!("{REFUSED}");
        }
        gpu.finish()
    };
    if let Some([got, want]) = printed([&on_gpu, &on_cpu]).filter(|[[out, _], _]| out != REFUSED) {
        assert_ne!(want.concat(), "");
        assert_eq!(got, want);
    }
}

#[shader]
#[allow(dead_code, reason = "the fields are only printed")]
mod scene {
    use shader_runtime::prelude::*;

    #[derive(Clone, Copy, Debug)]
    pub struct Unit;

    #[derive(Clone, Copy, Debug)]
    pub struct Pair<T>(pub T, pub bool);

    #[derive(Clone, Copy, Debug)]
    pub enum Event {
        Miss,
        Glance(f32, i8),
        Hit { at: Vec2, faces: [Option<u8>; 2] },
    }
}
use scene::*;

/// Each body runs with `n` as 5, `x` as 1.5 and `data` as `[1, 2, 3]`, none of which the compiler knows.
macro_rules! prints {
    ([$n:ident, $x:ident, $data:ident] $($test:ident $body:block)*) => {$(
        #[test]
        fn $test() {
            #[shader(compute, workgroup_size(1))]
            #[allow(unused_variables, reason = "each case takes what it needs")]
            fn kernel($n: i32, $x: f32, $data: &[u32]) $body

            validate!(kernel);
            let data = [1, 2, 3];
            let on_gpu = |gpu: &Device| kernel::dispatch(gpu, 1, 5, 1.5, &gpu.buffer(&data)?);
            assert_same_text(on_gpu, || kernel(5, 1.5, &data));
        }
    )*};
}

prints! {
    [n, x, data]
    plain_text {
        print!("no end, ");
        println!("{{braces}}\t\"quotes\" ünïcode");
        println!();
        eprint!("to the other ");
        eprintln!("stream");
    }
    integers {
        println!("{n} {} {} {} {}", -n as i8, -n as u16, -n as u64, n as i64 - (1 << 40));
        println!("{n:x} {:#X} {n:#b} {n:o} {:#010x} {:x} {n:e}", n * 51, -n, -n as i8);
        println!("[{n:4}] [{n:<4}] [{n:^4}] [{n:*>4}] [{n:+}] [{:04}] {}", -n, data.len());
    }
    floats {
        println!("{x} {:?} {x:.3} {x:8.2} {x:+e} {x:.0} {}", x * 2.0, x as f64 + 0.1);
        println!("{} {:?} {:?} {}", x * 1e20, x * 1e20, x * 1e-9, f16::from_f32(x));
        println!("{} {} {:?}", f32::from_bits(0x7FC0_0000 + n as u32), f32::INFINITY.copysign(-x), 0f32.copysign(-x));
    }
    arguments_by_name_and_position {
        println!("{1} {0} {1:?} {twice}", n, x, twice = n * 2);
    }
    widths_and_precisions_from_arguments {
        let width = n as usize + 2;
        println!("[{x:width$}] [{:.*}] [{x:width$.digits$}]", 2, x, digits = data.len());
    }
    bools_characters_and_strings {
        let word = if n > 3 { "many" } else { "few" };
        println!("{} {:>6} {word:>6} {word:?} {} {:?}", n > 3, n < 3, (b'a' + n as u8) as char, '\n');
    }
    vectors_and_matrices {
        let (v, m) = (vec3(x, -2.0, 0.25), Mat2::from_diagonal(Vec2::splat(x)));
        println!("{v} {v:?} {v:.1} {v:.1?} {:?} {}", Vec3A::from(v), ivec2(n, -n));
        println!("{m} {m:?} {m:.2} {:?} {}", quat(x, 0.0, 0.0, 1.0), v.cmpgt(Vec3::ZERO));
        println!("{:?} {:#?} {:?}", v.cmpgt(Vec3::ZERO), uvec2(1, n as u32), Mat4::from_scale(v));
    }
    arrays_and_tuples {
        println!("{:?} {:02x?} {:.1?} {:?} {:?}", [n, 2], [[n * 3; 2]; 2], (x, [x]), (n,), ());
    }
    derived_debug {
        let hit = Event::Hit { at: Vec2::splat(x), faces: [None, Some(2)] };
        let events = [Event::Miss, Event::Glance(x, -n as i8), hit];
        for event in &events {
            println!("{event:?} {event:.2?}\n{event:#?}");
        }
        println!("{:?} {:#?}", Unit, Pair(Pair(n, false), true));
    }
    standard_types {
        println!("{:?} {:?} {:?}", data.first(), data.get(9).ok_or(x), n.cmp(&9));
    }
}

#[shader(compute, workgroup_size(1))]
fn inspect(n: u32) {
    let doubled = dbg!(n * 2) + 1;
    dbg!();
    let (pair, _) = dbg!(Pair(doubled, true), vec2(n as f32, 0.5));
    println!("{}", pair.0);
}

#[test]
fn dbg_has_its_place_and_gives_its_value() {
    validate!(inspect);
    assert_same_text(|gpu| inspect::dispatch(gpu, 1, 4), || inspect(4));
}

#[shader(vertex)]
fn chatty_corner(#[builtin(vertex_index)] index: u32) -> Vec4 {
    if index == 1 {
        println!("corner {index}");
    }
    vec4((index & 1) as f32 * 4.0 - 1.0, (index >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
}

#[shader(fragment)]
fn chatty_pixel(#[builtin(position)] at: Vec4) -> Vec4 {
    eprintln!("pixel {:.1}", at.xy());
    Vec4::splat(dpdx(at.x))
}

#[test]
fn graphics_stages_print_and_helper_invocations_do_not() {
    validate!(chatty_corner, chatty_pixel);
    let draw = |gpu: &Device| {
        let mut target = gpu.image::<Rgba8Unorm>([1, 1])?;
        gpu.render(&mut target).draw(0..3, chatty_corner::with(), chatty_pixel::with()).map(drop)
    };
    assert_same_text(draw, || _ = (chatty_corner(1), chatty_pixel(vec4(0.5, 0.5, 0.0, 1.0))));
}

#[shader(compute, workgroup_size(64))]
fn roll_call(#[builtin(global_invocation_id)] id: UVec3, last: u32) {
    println!("{} is here", id.x);
    assert!(id.x != last);
    println!("{} is gone", id.x);
}

#[shader(compute, workgroup_size(1), report = false)]
fn muted(n: u32) {
    println!("{n}");
}

#[test]
fn output_ends_at_a_panic_and_a_silent_shader_has_none() {
    let (loud, silent) = (
        || {
            let gpu = support::gpu();
            roll_call::dispatch(&gpu, 64, 7)?;
            assert!(gpu.finish().is_err());
            Ok(())
        },
        || {
            let gpu = support::gpu();
            muted::dispatch(&gpu, 1, 7).and_then(|()| gpu.finish())
        },
    );
    if let Some([[loud, _], [silent, _]]) = printed([&loud, &silent]) {
        let has = |wanted: &str| loud.lines().any(|line| line == wanted);
        assert!(loud.lines().count() == 127 && has("7 is here") && !has("7 is gone"), "{loud}");
        assert_eq!(silent, "");
    }
}

#[test]
fn too_much_output_is_cut_with_a_notice() {
    let call = |grid: u32| {
        let gpu = support::gpu();
        roll_call::dispatch(&gpu, grid, u32::MAX).and_then(|()| gpu.finish())
    };
    if let Some([[some, no_notice], [many, notice]]) = printed([&|| call(6400), &|| call(640_000)]) {
        assert_eq!((some.lines().count(), no_notice.contains("cut")), (12_800, false));
        assert!(many.lines().count() < 1_280_000 && notice.contains("cut"), "{notice}");
        assert!(many.lines().all(|line| line.ends_with(" is here") || line.ends_with(" is gone")));
    }
}

#[test]
fn the_test_harness_captures_output() -> Outcome {
    if std::env::var(ROLE).is_ok() {
        let gpu = support::gpu();
        return roll_call::dispatch(&gpu, 1, u32::MAX).and_then(|()| gpu.finish());
    }
    assert!(!rerun("child", &[]).concat().contains("is here"));
    assert!(rerun("child", &["--show-output"])[0].contains("63 is here"));
    Ok(())
}

#[test]
fn a_stage_that_cannot_store_draws_in_silence() {
    let draw = |options: testing::Options| {
        let gpu = options.open();
        let mut target = gpu.image::<R32Float>([1, 1])?;
        gpu.render(&mut target).draw(0..3, chatty_corner::with(), chatty_pixel::with())?;
        assert_eq!(target.to_vec()?, [1.0]);
        Ok(())
    };
    let options = testing::Options::default;
    if let Some([loud, silent]) = printed([&|| draw(options()), &|| draw(options().no_features())]) {
        assert_eq!(loud, ["corner 1\n", "pixel [0.5, 0.5]\n"]);
        assert_eq!(silent, ["", ""]);
    }
}

#[test]
fn a_panic_that_nobody_waited_for_is_logged() {
    let abandon = |last| roll_call::dispatch(&support::gpu(), 1, last);
    if let Some([[_, logged], [_, nothing]]) = printed([&|| abandon(7), &|| abandon(u32::MAX)]) {
        assert!(logged.contains("shader roll_call panicked") && nothing.is_empty(), "{logged}{nothing}");
    }
}
