//! Loops, labels, early exits, and blocks as values.

use shader_runtime::shader;

use crate::note;

cases!(labels, exits_from_a_match, exits_inside_expressions, rotating_variables);

// Lavapipe 22 gets these loops wrong, and only the twin has a way around that.
same_as_cpu!(variables_can_be_set_late, late_initialization, portable: false);
same_as_cpu!(values_outlive_their_loop, values_that_outlive_a_loop, portable: false);

#[shader]
fn labels(n: u32) -> u32 {
    let mut hash = 0;
    let found = 'search: loop {
        'rows: for y in 0..4 {
            let mut x = 0;
            while x < 4 {
                x += 1;
                match (n >> (x + 4 * y)) & 7 {
                    0 => continue 'rows,
                    1 => break 'rows,
                    2 => break 'search x * y,
                    3 => continue,
                    4 => break,
                    5 if y == 2 => return hash,
                    other => note(&mut hash, other),
                }
            }
            note(&mut hash, y);
        }
        if hash & 3 != 1 {
            break 77;
        }
        note(&mut hash, 9);
    };
    hash ^ found
}

#[shader]
fn exits_from_a_match(n: u32) -> u32 {
    'block: {
        match n % 4 {
            0 => break 'block 1,
            1 => {
                for i in 0..n % 7 {
                    if i * i > n % 11 {
                        break 'block i + 10;
                    }
                }
            }
            _ if n > 1000 => return 5,
            _ => {}
        }
        n % 100 + 100
    }
}

#[shader]
fn late_initialization(n: u32) -> u32 {
    let (low, high);
    let pair;
    if n > 100 {
        (low, high) = (n % 10, n / 10);
        pair = [low, 1];
    } else {
        low = 3;
        high = n;
        pair = [2, high];
    }
    let mut last;
    let mut rest = high;
    loop {
        last = rest % 7;
        rest /= 7;
        if rest == 0 {
            break;
        }
    }
    pair[last as usize % 2] + low + last
}

#[shader]
fn exits_inside_expressions(n: u32) -> u32 {
    let mut sum = 0;
    for i in 0..6 {
        let pair = (i + 1, if (n >> i) & 3 == 0 { continue } else { i * 2 });
        sum += pair.0 + if sum > 20 { break } else { pair.1 };
    }
    sum + if n == 7 { return 1 } else { n % 3 }
}

#[shader]
fn rotating_variables(n: u32) -> u32 {
    let (mut a, mut b, mut c) = (1u32, n, 5);
    let mut before = 0;
    for _ in 0..n % 9 {
        before = a;
        (a, b, c) = (b, c, a);
    }
    a ^ b.rotate_left(3) ^ c.rotate_left(9) ^ before.rotate_left(17)
}

/// Lanes leave these loops at different times, and each must keep the values that it left with.
#[shader]
fn values_that_outlive_a_loop(n: u32) -> u32 {
    let pair = [n, n];
    let kept = pair[n as usize % 2..].iter().skip_while(|&&item| item > 3).count();
    let mut rest = n;
    let top = loop {
        let digit = rest % 10;
        rest /= 10;
        if rest == 0 {
            break digit;
        }
    };
    top * 10 + kept as u32
}
