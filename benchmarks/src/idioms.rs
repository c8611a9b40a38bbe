//! Iterator chains, closures and `Option`, against the loops that one would write in their place.

use shader_runtime::prelude::*;

use crate::Result;
use crate::kernels::Workload;
use crate::timing::Table;

const ROWS: u32 = 4096;
const ROW_LEN: u32 = 256;

/// Makes a kernel of each function, which it calls on one row of the source. All have the default options.
macro_rules! pairs {
    ($($name:ident($title:literal, $row:ident): $idiom:block == $plain:block)*) => {
        $(mod $name {
            use super::*;
            pairs!(@kernel idiom, $row, $idiom);
            pairs!(@kernel plain, $row, $plain);
        })*

        const PAIRS: &[(&str, [&[u32]; 2])] = &[$(($title, [$name::idiom::SPIRV, $name::plain::SPIRV])),*];
    };
    (@kernel $name:ident, $row:ident, $body:block) => {
        #[shader(compute, workgroup_size(64))]
        pub fn $name(#[builtin(global_invocation_id)] id: UVec3, n: u32, source: &[u32], target: &mut [u32]) {
            #[allow(clippy::needless_range_loop, clippy::manual_find)]
            fn digest($row: &[u32]) -> u32 $body
            let start = (id.x * n) as usize;
            target[id.x as usize] = digest(&source[start..start + n as usize]);
        }
    };
}

fn repeat(times: usize, mut action: impl FnMut(usize)) {
    (0..times).for_each(&mut action);
}

fn halved(value: u32) -> Option<u32> {
    (value & 1 == 0).then_some(value / 2)
}

pairs! {
    summed("`map`, `sum`", row): {
        row.iter().map(|value| value >> 12).sum()
    } == {
        let mut sum = 0;
        for i in 0..row.len() {
            sum += row[i] >> 12;
        }
        sum
    }

    zipped("`zip`, `rev`, `fold`", row): {
        row.iter().zip(row.iter().rev()).fold(0, |hash, (a, b)| hash.wrapping_add(a.wrapping_mul(*b)))
    } == {
        let mut hash = 0u32;
        for i in 0..row.len() {
            hash = hash.wrapping_add(row[i].wrapping_mul(row[row.len() - 1 - i]));
        }
        hash
    }

    filtered("`filter`, `count`", row): {
        row.iter().filter(|value| *value % 4 == 1).count() as u32
    } == {
        let mut count = 0;
        for i in 0..row.len() {
            if row[i] % 4 == 1 {
                count += 1;
            }
        }
        count
    }

    stepped("`enumerate`, `skip`, `step_by`", row): {
        row.iter().enumerate().skip(1).step_by(2).fold(0, |hash, (i, value)| hash ^ value.wrapping_mul(i as u32))
    } == {
        let (mut hash, mut i) = (0, 1);
        while i < row.len() {
            hash ^= row[i].wrapping_mul(i as u32);
            i += 2;
        }
        hash
    }

    windowed("`windows`, `max`", row): {
        row.windows(2).map(|pair| pair[0] ^ pair[1]).max().unwrap_or(0)
    } == {
        let mut most = 0;
        for i in 1..row.len() {
            most = most.max(row[i - 1] ^ row[i]);
        }
        most
    }

    chunked("`chunks_exact`, `take`", row): {
        row.chunks_exact(4).take(100).fold(0, |hash, chunk| hash ^ chunk[0].wrapping_mul(chunk[3]))
    } == {
        let mut hash = 0;
        for i in 0..(row.len() / 4).min(100) {
            hash ^= row[4 * i].wrapping_mul(row[4 * i + 3]);
        }
        hash
    }

    searched("`position`", row): {
        row.iter().position(|value| value >> 24 == 7).map_or(u32::MAX, |at| at as u32)
    } == {
        for i in 0..row.len() {
            if row[i] >> 24 == 7 {
                return i as u32;
            }
        }
        u32::MAX
    }

    called("a closure as `impl FnMut`", row): {
        let mut hash = 0u32;
        repeat(row.len(), |i| hash = hash.rotate_left(5) ^ row[i]);
        hash
    } == {
        let mut hash = 0u32;
        for i in 0..row.len() {
            hash = hash.rotate_left(5) ^ row[i];
        }
        hash
    }

    optional("`filter_map`, `and_then`", row): {
        row.iter().filter_map(|value| halved(*value).and_then(halved)).fold(0, |hash, quarter| hash ^ quarter)
    } == {
        let mut hash = 0;
        for i in 0..row.len() {
            if row[i] & 1 == 0 && (row[i] / 2) & 1 == 0 {
                hash ^= row[i] / 2 / 2;
            }
        }
        hash
    }
}

pub fn run(gpu: &Device) -> Result {
    let mut table = Table::new("Idiom", ["Time / the loop's", "Size / the loop's"]);
    for &(name, [idiom, plain]) in PAIRS {
        let lens = [ROWS * ROW_LEN, ROWS].map(|len| len as usize);
        let workload = Workload { name, n: ROW_LEN, grid: [ROWS, 1], lens };
        let [ours, theirs] = workload.measure::<u32, 2>(gpu, &[(idiom, "idiom"), (plain, "plain")], &[])?;
        table.row(name, [ours / theirs, idiom.len() as f64 / plain.len() as f64]);
    }
    table.end_with_mean();
    Ok(())
}
