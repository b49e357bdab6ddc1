//! `notifications/progress`, for a call that came with a token.

use crate::call::ProgressReport;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use std::pin::pin;
use std::time::Duration;
use tokio::sync::watch;
use tokio::{select, time};

/// Some hosts give up on a call that is silent for long.
const BEAT: Duration = Duration::from_secs(10);
/// The protocol wants each notification to show more progress than the last.
const LEAST_STEP: f64 = 0.001;

/// Tells `client` of each report, and of the latest again after a silence, until `answered`.
pub(crate) async fn notify(
    client: &Peer<RoleServer>,
    token: ProgressToken,
    mut reports: watch::Receiver<ProgressReport>,
    answered: impl Future,
) {
    let (mut answered, mut last) = (pin!(answered), None);
    loop {
        select! {
            biased;
            Ok(()) = reports.changed() => {}
            _ = &mut answered => return,
            () = time::sleep(BEAT) => {}
        }
        let ProgressReport { done, total, message } = reports.borrow_and_update().clone();
        #[expect(clippy::cast_precision_loss, reason = "the protocol's numbers are floats")]
        let (done, total) = (done as f64, total.map(|total| total as f64));
        let progress = match last {
            Some(last) if done <= last => f64::next_up(last).max(last + LEAST_STEP),
            _ => done,
        };
        last = Some(progress);
        let mut notification = ProgressNotificationParam::new(token.clone(), progress);
        notification.total = total.filter(|total| *total >= progress);
        notification.message =
            Some(if message.is_empty() { "running".to_owned() } else { message });
        if client.notify_progress(notification).await.is_err() {
            return;
        }
    }
}
