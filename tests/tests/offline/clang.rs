//! clang's preprocessor, as the judge of what a text means.

use std::path::Path;
use std::process::Command;

pub fn clang() -> Result<String, String> {
    let names = std::iter::once("clang".to_owned())
        .chain((13..25).map(|version| format!("clang-{version}")));
    let mut found = names.filter(|name| Command::new(name).arg("--version").output().is_ok());
    found
        .next()
        .ok_or_else(|| "clang is not installed".to_owned())
}

/// What clang makes of `file`, or its errors.
pub fn preprocess(clang: &str, file: &Path, arguments: &[String]) -> Result<String, String> {
    let output = Command::new(clang)
        .args(["-cc1", "-x", "cl", "-E", "-P", "-w"])
        .args(arguments)
        .arg(file)
        .output()
        .unwrap();
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

/// The text without its layout.
pub fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
