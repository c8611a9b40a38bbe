//! A program that is running, and what it says.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::project::Project;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// It answers each line of its input with one that starts with `= `, and ends when its input does.
pub struct Running {
    program: Child,
    /// Of both its outputs.
    lines: Receiver<String>,
}

impl Running {
    pub fn start(project: &Project) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = project.program();
        let program = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { program, lines }
    }

    /// All that it says, up to a line that has this text.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("the program didn't say `{text}`, but:\n{said}")
            };
            said += &(line + "\n");
        }
        said
    }

    /// All that it says, up to the end of a refusal that has this text. If rustc is slow, the compiler's comes first.
    #[track_caller]
    pub fn refusal(&self, text: &str) -> String {
        self.until(text) + &self.until("the last good shaders stay")
    }

    /// All that it says up to its answer.
    #[track_caller]
    pub fn ask(&mut self) -> String {
        writeln!(self.program.stdin.as_ref().unwrap()).unwrap();
        self.until("= ").trim_end().into()
    }

    /// The validation layers have their say when the device is dropped.
    pub fn finish(mut self) {
        drop(self.program.stdin.take());
        let status = self.program.wait().unwrap();
        let said: Vec<_> = self.lines.iter().collect();
        assert!(status.success() && said.is_empty(), "{status}: {said:#?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.program.kill();
    }
}
