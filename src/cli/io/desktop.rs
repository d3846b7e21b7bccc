//! What a start by a double click needs: a browser, and a window that stays open for an error.

use std::io::{self, IsTerminal};

/// Whether biotope was started with no argument, in a terminal. That is what a double click does on Windows and macOS.
/// A script or a service has no terminal.
fn is_plain_start() -> bool {
    std::env::args_os().len() == 1 && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Opens a page in the user's browser, after a plain start. A machine without one still shows the printed address.
pub fn open_browser(page: String) {
    if is_plain_start() {
        // Some ways to open a page last for as long as the browser runs.
        std::thread::spawn(|| open::that(page).inspect_err(|why| tracing::debug!("no browser was opened: {why}")));
    }
}

/// Waits for Enter after a plain start on Windows, which would otherwise close the window with the error in it.
pub fn keep_window_open() {
    if cfg!(windows) && is_plain_start() {
        eprintln!("Press Enter to close.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}
