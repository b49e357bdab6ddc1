//! The progress bar, on indicatif.

use super::ProgressReport;
use crate::sys::sync::lock;
use indicatif::{ProgressBar, ProgressStyle};
use std::mem;
use std::sync::Mutex;

pub(super) struct Bar(Mutex<BarState>);

enum BarState {
    Hidden,
    Shown(ProgressBar),
    Removed,
}

impl Bar {
    #[expect(clippy::unnecessary_wraps, reason = "without the feature there is no bar")]
    pub(super) fn new() -> Option<Self> {
        Some(Self(Mutex::new(BarState::Hidden)))
    }

    pub(super) fn show(&self, report: &ProgressReport) {
        let mut state = lock(&self.0);
        if let BarState::Hidden = *state {
            *state = BarState::Shown(ProgressBar::no_length());
        }
        let BarState::Shown(bar) = &*state else { return };
        let template = match (report.done, report.total) {
            (_, Some(_)) => "{bar:12} {pos}/{len} {wide_msg}",
            (0, None) => "{spinner} {wide_msg}",
            (_, None) => "{spinner} {pos} {wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.update(|state| {
            state.set_len(report.total.unwrap_or(0));
            state.set_pos(report.done);
        });
        bar.set_message(report.message.clone());
    }

    pub(super) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*lock(&self.0) {
            BarState::Shown(bar) => bar.suspend(write),
            BarState::Hidden | BarState::Removed => write(),
        }
    }

    /// Takes the bar away until the next `show`.
    pub(super) fn hide(&self) {
        self.clear(BarState::Hidden);
    }

    pub(super) fn remove(&self) {
        self.clear(BarState::Removed);
    }

    fn clear(&self, next: BarState) {
        if let BarState::Shown(bar) = mem::replace(&mut *lock(&self.0), next) {
            bar.finish_and_clear();
        }
    }
}
