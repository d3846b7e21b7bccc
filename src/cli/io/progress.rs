//! The progress bar of a long command.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Work that is over sooner shows no progress bar.
const LONG_WORK: Duration = Duration::from_millis(500);

/// A progress bar. It draws on standard error, only if that is a terminal, and clears itself when dropped.
pub struct Progress {
    started: Instant,
    last_text: Instant,
    total: u64,
    unit: &'static str,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let started = Instant::now();
        Self { started, last_text: started, total, unit, bar: None }
    }

    pub fn show(&mut self, done: u64) {
        let begin = || {
            let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {}, {{eta}} left{{msg}}", self.unit);
            let style = ProgressStyle::with_template(&template).expect("the template is valid");
            let bar = ProgressBar::new(self.total).with_style(style).with_position(done);
            bar.reset_eta();
            bar
        };
        if self.started.elapsed() >= LONG_WORK {
            self.bar.get_or_insert_with(begin).set_position(done);
        }
    }

    /// Puts a text under the bar, in place of the last one. It is only made if it is seen, and not too often to read.
    pub fn show_below(&mut self, text: impl FnOnce() -> String) {
        if let Some(bar) = self.bar.as_ref().filter(|bar| !bar.is_hidden() && self.last_text.elapsed() >= LONG_WORK) {
            bar.set_message(format!("\n{}", text()));
            self.last_text = Instant::now();
        }
    }
}
