//! Runs `kernels.cl` on Oclgrind, with its race checks and one thread.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::Result;

pub struct Job<'a> {
    pub kernel: &'a str,
    pub workgroup_size: [usize; 2],
    /// The first parameter, with its type.
    pub scalar: (&'a str, usize),
    /// The last is the result.
    pub buffers: &'a [&'a [f32]],
}

impl Job<'_> {
    /// The time of a grid, less that of one workgroup, which has the cost of starting, compiling and reading.
    pub fn time(&self, grid: [usize; 2]) -> Result<Duration> {
        let least =
            |grid| (0..3).try_fold(Duration::MAX, |least, _| self.run(grid, "").map(|(time, _)| least.min(time)));
        Ok(least(grid)?.saturating_sub(least(self.workgroup_size)?))
    }

    pub fn result(&self, grid: [usize; 2]) -> Result<Vec<f32>> {
        let (_, printed) = self.run(grid, "dump")?;
        Ok(printed
            .lines()
            .filter_map(|line| line.split_once("] = "))
            .map(|(_, it)| it.parse())
            .collect::<Result<_, _>>()?)
    }

    fn run(&self, [width, height]: [usize; 2], result_option: &str) -> Result<(Duration, String)> {
        let Self { kernel, workgroup_size: [x, y], scalar: (ty, value), buffers } = self;
        let mut job = format!("kernels.cl\n{kernel}\n{width} {height} 1\n{x} {y} 1\n<size=4 {ty}> {value}\n");
        for (index, buffer) in buffers.iter().enumerate() {
            let option = if index + 1 == buffers.len() { result_option } else { "" };
            let numbers: Vec<_> = buffer.iter().map(f32::to_string).collect();
            job += &format!("<size={} float {option}> {}\n", size_of_val(*buffer), numbers.join(" "));
        }
        let file = env::current_exe()?.with_extension("sim");
        fs::write(&file, job)?;
        let mut command = Command::new("oclgrind-kernel");
        command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        command.args(["--data-races", "--num-threads", "1"]).arg(file);
        let start = Instant::now();
        let output =
            command.output().map_err(|error| format!("this needs Oclgrind (`apt install oclgrind`): {error}"))?;
        if !output.status.success() || !output.stderr.is_empty() {
            return Err(format!("Oclgrind said: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok((start.elapsed(), String::from_utf8(output.stdout)?))
    }
}
