//! `notifications/progress`, for a call that came with a progress token.

use crate::call::ProgressReport;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use std::time::Duration;
use tokio::sync::{oneshot, watch};
use tokio::{join, select, time};

/// Some hosts give up on a call that is silent for long.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
/// The protocol wants each notification to show more progress than the last.
const MIN_INCREASE: f64 = 0.001;

/// Awaits `work`, and meanwhile tells `client` of each of its `reports`. The notifications end
/// before this returns, so that none follows the call's result.
pub(crate) async fn notify_during<T>(
    work: impl Future<Output = T>,
    client: &Peer<RoleServer>,
    token: ProgressToken,
    reports: watch::Receiver<ProgressReport>,
) -> T {
    let (still_working, work_ended) = oneshot::channel();
    let work = async {
        let output = work.await;
        drop(still_working);
        output
    };
    let (output, ()) = join!(work, notify_until(work_ended, client, token, reports));
    output
}

/// Sends each report, and the latest one again after a silence.
async fn notify_until(
    mut work_ended: oneshot::Receiver<()>,
    client: &Peer<RoleServer>,
    token: ProgressToken,
    mut reports: watch::Receiver<ProgressReport>,
) {
    let mut last_progress = None;
    loop {
        select! {
            biased;
            Ok(()) = reports.changed() => {}
            _ = &mut work_ended => return,
            () = time::sleep(HEARTBEAT_INTERVAL) => {}
        }
        let report = reports.borrow_and_update().clone();
        let notification = notification(token.clone(), report, last_progress);
        last_progress = Some(notification.progress);
        if client.notify_progress(notification).await.is_err() {
            return;
        }
    }
}

#[expect(clippy::cast_precision_loss, reason = "the protocol's numbers are floats")]
fn notification(
    token: ProgressToken,
    report: ProgressReport,
    last_progress: Option<f64>,
) -> ProgressNotificationParam {
    let done = report.done as f64;
    let progress = match last_progress {
        // A very large float is not changed by adding `MIN_INCREASE`.
        Some(last) if done <= last => last.next_up().max(last + MIN_INCREASE),
        _ => done,
    };
    let message = if report.message.is_empty() { "running".to_owned() } else { report.message };

    let mut notification = ProgressNotificationParam::new(token, progress);
    notification.total = report.total.map(|total| total as f64).filter(|total| *total >= progress);
    notification.message = Some(message);
    notification
}
