//! Times versions in turns, and prints their ratios.

use std::time::Instant;

use crate::Result;

pub const ROUNDS: usize = 31;

/// The seconds that `work` takes.
pub fn seconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Measures each version once a round, so that all meet the same noise, and keeps each one's least.
pub fn best_of<const N: usize>(rounds: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<[f64; N]> {
    let mut best = [f64::MAX; N];
    for version in (0..N).cycle().take(N * rounds) {
        best[version] = best[version].min(measure(version)?);
    }
    Ok(best)
}

/// A Markdown table of ratios.
pub struct Table<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> Table<N> {
    pub fn new(subject: &str, columns: [&str; N]) -> Self {
        println!("\n| {subject} | {} |\n|{}", columns.join(" | "), "---|".repeat(N + 1));
        Self(Vec::new())
    }

    pub fn row(&mut self, name: &str, ratios: [f64; N]) {
        println!("| {name} | {} |", ratios.map(|ratio| format!("{ratio:.2}")).join(" | "));
        self.0.push(ratios);
    }

    pub fn end_with_mean(mut self) {
        let mean = |column: usize| (self.0.iter().map(|row| row[column].ln()).sum::<f64>() / self.0.len() as f64).exp();
        self.row("**Geometric mean**", std::array::from_fn(mean));
    }
}
