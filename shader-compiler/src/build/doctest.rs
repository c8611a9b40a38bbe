//! A doctest that is compiled by itself reaches rustc on standard input, so its text is taken from the comment.

use std::path::PathBuf;

/// The file that holds the doctest being compiled, and that file with all but the doctest's code left out. `line` is
/// one of its lines, roughly.
pub fn source(line: u32) -> Option<(PathBuf, String)> {
    let path = PathBuf::from(std::env::var_os("UNSTABLE_RUSTDOC_TEST_PATH")?);
    let text = std::fs::read_to_string(&path).ok()?;
    let lines: Vec<_> = text.lines().map(uncommented).collect();
    let is_fence = |index: &usize| ["```", "~~~"].iter().any(|fence| lines[*index].trim_start().starts_with(fence));
    let fences: Vec<_> = (0..lines.len()).filter(is_fence).collect();
    let line = line as usize;
    let distance = |[open, close]: &&[usize; 2]| open.saturating_sub(line) + line.saturating_sub(*close);
    let [open, close] = *fences.as_chunks().0.iter().min_by_key(distance)?;
    let code: Vec<_> = lines[open + 1..close].iter().map(|line| unhidden(line)).collect();
    Some((path, "\n".repeat(open + 1) + &code.join("\n")))
}

fn uncommented(line: &str) -> &str {
    let marker = ["///", "//!", "* "].iter().find_map(|marker| line.trim_start().strip_prefix(marker));
    marker.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}

/// rustdoc hides a line that starts with `# `, and `##` stands for `#`.
fn unhidden(line: &str) -> &str {
    match line.trim_start().strip_prefix('#') {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '#']) => rest,
        _ => line,
    }
}
