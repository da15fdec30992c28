//! As much of the Language Server Protocol as an editor uses to open a file and ask about it.

use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct LanguageServer {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl LanguageServer {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut server = Self { child, output };
        server.request("initialize", json!({ "capabilities": {} }));
        server.send(json!({ "method": "initialized", "params": {} }));
        server
    }

    /// Opens a file, and returns its errors and warnings as `line: message`.
    pub fn open(&mut self, file: &Path) -> Vec<String> {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        let document =
            json!({ "uri": uri_of(file), "languageId": "opencl", "version": 1, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        let published = self.wait_for(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["version"] == 1
        });
        let describe = |found: &Value| {
            let line = found["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!("{line}: {}", found["message"].as_str().unwrap())
        };
        let diagnostics = published["params"]["diagnostics"].as_array().unwrap();
        // Newer releases give advice on includes, which is no fault of the database.
        let is_fault = |found: &&Value| found["code"] != "unused-includes";
        diagnostics.iter().filter(is_fault).map(describe).collect()
    }

    /// Asks about the place where `word` first stands in an open file.
    pub fn ask(&mut self, method: &str, file: &Path, word: &str) -> Value {
        let text = fs::read_to_string(file).unwrap();
        let mut lines = text.lines().enumerate();
        let (line, column) = lines
            .find_map(|(number, line)| Some((number, line.find(word)?)))
            .unwrap();
        let place = json!({
            "textDocument": { "uri": uri_of(file) },
            "position": { "line": line, "character": column + 2 },
        });
        self.request(method, place)
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": method, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == method)["result"].take()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        let input = self.child.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                assert!(
                    self.output.read_line(&mut head).unwrap() > 0,
                    "it has ended"
                );
            }
            let length = head.trim().strip_prefix("Content-Length: ").unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Drop for LanguageServer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn uri_of(file: &Path) -> String {
    let escape = |byte: u8| match byte {
        b'/' => "/".to_owned(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = file.to_str().unwrap().bytes().map(escape).collect();
    format!("file://{path}")
}
