//! What a long-running command needs from the system: signals, and enough open files.

use tokio_util::sync::CancellationToken;

/// Cancels `stop` on Ctrl+C or SIGTERM. The handlers are in place when this returns.
pub fn prepare(stop: CancellationToken) -> std::io::Result<()> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
        use tokio::signal::unix::{SignalKind, signal};

        // Each world holds two files and each viewer a socket. Systems start low, and macOS may
        // refuse its own "unlimited", so this asks for a number and lives with a no.
        let files = getrlimit(Resource::Nofile);
        let wanted = files.maximum.unwrap_or(10_240).max(files.current.unwrap_or(0));
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..files });
        // With a handler, passing a limit on file size is an error to report, not the process's end.
        let _handled = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?;
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping");
        stop.cancel();
        // For whoever will not wait for a huge world's last write. Nothing that was answered is lost.
        interrupt.recv().await;
        std::process::exit(1);
    });
    Ok(())
}
