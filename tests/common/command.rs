//! The real binary, as a command in a folder.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::server::BINARY;

/// The exit status, and what it printed.
pub fn biotope(folder: &Path, words: &str) -> (i32, String) {
    let output = command(folder, words).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The bytes of a zip file that holds these files.
pub fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The binary with these arguments. Spaces part them, except in a last one that stands in single quotes.
pub fn command(folder: &Path, words: &str) -> Command {
    let quoted = words.strip_suffix('\'').and_then(|words| words.split_once(" '"));
    let mut command = Command::new(BINARY);
    command.args(quoted.map_or(words, |(plain, _)| plain).split(' ')).args(quoted.map(|(_, last)| last));
    command.current_dir(folder);
    command
}

/// The standard output of a command that succeeds.
#[track_caller]
pub fn output(folder: &Path, words: &str) -> String {
    let output = command(folder, words).output().unwrap();
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each row of a CSV file, by its columns' names.
pub fn rows(csv: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}
