//! A client of the Language Server Protocol, with one file open in rust-analyzer.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};

/// The first answer waits for Cargo to build the macro.
const PATIENCE: Duration = Duration::from_secs(600);
/// The codes of the errors that mean "ask again".
const CANCELLED: [i64; 3] = [-32800, -32801, -32802];

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    /// Counts the requests and the file's versions.
    counter: u64,
    uri: String,
    /// The file's contents, in ASCII.
    text: String,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub offset: usize,
    pub message: String,
}

fn uri(path: &Path) -> String {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.to_str().unwrap().bytes().map(escape).collect::<String>())
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut headers = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    headers.for_each(drop);
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Editor {
    /// Opens a package's `src/lib.rs`, and waits until the server has loaded the package.
    pub fn open(package: &Path) -> Self {
        let program = env::var_os("RUST_ANALYZER").unwrap_or("rust-analyzer".into());
        let version = Command::new(&program).arg("--version").output();
        assert!(
            version.is_ok_and(|output| output.status.success()),
            "{program:?} doesn't run; use scripts/test, or `rustup component add rust-analyzer rust-src`"
        );
        let mut command = Command::new(program);
        command.current_dir(package).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("CARGO_TARGET_DIR", package.join("target")).env("CARGO_PROFILE_DEV_DEBUG", "0");
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let file = package.join("src/lib.rs");
        let mut editor =
            Self { server, messages, counter: 0, uri: uri(&file), text: fs::read_to_string(file).unwrap() };

        // With `additionalTextEdits`, completion also offers what is not yet imported.
        let capabilities = json!({
            "textDocument": {
                "completion": { "completionItem": { "resolveSupport": { "properties": ["additionalTextEdits"] } } },
                "diagnostic": {},
                "hover": { "contentFormat": ["markdown"] },
            },
            "experimental": { "serverStatusNotification": true },
        });
        let options = json!({
            "cachePriming": { "enable": false },
            "checkOnSave": false,
            "diagnostics": { "experimental": { "enable": true } },
        });
        let params = json!({ "rootUri": uri(package), "capabilities": capabilities, "initializationOptions": options });
        editor.request("initialize", params);
        editor.send(json!({ "method": "initialized", "params": {} }));
        let status = editor.wait_for(|message| message["params"]["quiescent"] == true);
        assert_eq!(status["params"]["health"], "ok", "{status}");
        let document = json!({ "uri": editor.uri, "languageId": "rust", "version": 0, "text": editor.text });
        editor.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Any request of the server's own gets an empty answer meanwhile.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("rust-analyzer answers");
            if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({ "id": message["id"], "result": null }));
            } else if is_wanted(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        loop {
            self.counter += 1;
            let id = self.counter;
            self.send(json!({ "id": id, "method": method, "params": params }));
            let mut answer = self.wait_for(|message| message["id"] == id);
            match answer["error"]["code"].as_i64() {
                None => return answer["result"].take(),
                Some(code) => assert!(CANCELLED.contains(&code), "{method}: {answer}"),
            }
        }
    }

    fn request_at(&mut self, method: &str, offset: usize) -> Value {
        let before = &self.text[..offset];
        let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1);
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        self.request(method, json!({ "textDocument": { "uri": self.uri }, "position": position }))
    }

    fn start_of(&self, range: &Value) -> usize {
        let [line, column] = ["line", "character"].map(|key| range["start"][key].as_u64().unwrap() as usize);
        self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
    }

    /// Replaces the text, without saving it.
    pub fn set_text(&mut self, text: &str) {
        self.counter += 1;
        self.text = text.into();
        let document = json!({ "uri": self.uri, "version": self.counter });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.send(json!({ "method": "textDocument/didChange", "params": params }));
    }

    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        let report = self.request("textDocument/diagnostic", json!({ "textDocument": { "uri": self.uri } }));
        let read = |it: &Value| Diagnostic { offset: self.start_of(&it["range"]), message: it["message"].to_string() };
        report["items"].as_array().unwrap().iter().map(read).collect()
    }

    /// The label of each completion, and all that is shown with it.
    pub fn completions(&mut self, offset: usize) -> Vec<(String, String)> {
        let list = self.request_at("textDocument/completion", offset);
        let read =
            |it: &Value| (it["filterText"].as_str().unwrap().into(), format!("{} {}", it["label"], it["detail"]));
        list["items"].as_array().into_iter().flatten().map(read).collect()
    }

    pub fn hover(&mut self, offset: usize) -> String {
        self.request_at("textDocument/hover", offset)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Each must be in the open file.
    pub fn definitions(&mut self, offset: usize) -> Vec<usize> {
        let places = self.request_at("textDocument/definition", offset);
        let read = |place: &Value| {
            assert_eq!(place["uri"], self.uri);
            self.start_of(&place["range"])
        };
        places.as_array().into_iter().flatten().map(read).collect()
    }
}

impl Drop for Editor {
    /// The server ends when its input does, and takes its own processes with it. Without being asked, it complains.
    fn drop(&mut self) {
        if !thread::panicking() {
            self.request("shutdown", Value::Null);
            self.send(json!({ "method": "exit" }));
        }
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}
