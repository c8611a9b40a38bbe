//! Prints one statistic of each workload, as ratios to GLSL's.

use crate::cases::{Case, Group, Version};

/// Each is a title, one of our versions, and its peer.
const COLUMNS: [(&str, Version, Version); 5] = [
    ("Unchecked", Version::Unchecked, Version::Glsl),
    ("`SPIRV`", Version::Spirv, Version::Glsl),
    ("`dispatch`", Version::Twin, Version::Glsl),
    ("Ordered `SPIRV`", Version::OrderedSpirv, Version::PreciseGlsl),
    ("Ordered `dispatch`", Version::OrderedTwin, Version::PreciseGlsl),
];

/// `value` gives the statistic for a version of the case at an index.
pub fn print(title: &str, cases: &[&Case], value: impl Fn(usize, Version) -> f64) {
    let titles = COLUMNS.map(|(title, ..)| title).join(" | ");
    println!("\n| {title} | GLSL's | {titles} |\n|{}", "---|".repeat(COLUMNS.len() + 2));
    let show = |ratios: &[f64]| ratios.iter().map(|ratio| format!("{ratio:.2}")).collect::<Vec<_>>().join(" | ");
    for group in [Group::Kernels, Group::Idioms, Group::Portions] {
        let mut rows = Vec::new();
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.group == group) {
            let ratios = COLUMNS.map(|(_, ours, peer)| value(index, ours) / value(index, peer));
            println!("| {} | {} | {} |", case.name, value(index, Version::Glsl), show(&ratios));
            rows.push(ratios);
        }
        if rows.len() > 1 {
            let mean = |column: usize| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp();
            println!("| **{group:?}** | | {} |", show(&(0..COLUMNS.len()).map(mean).collect::<Vec<_>>()));
        }
    }
}
