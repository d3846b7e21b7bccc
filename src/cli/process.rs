//! What a long-running command needs from the system: signals, and enough open files.

use tokio::runtime::{Builder, Runtime};
#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// Ctrl+C, and the system's own request to stop.
pub struct Signals(
    #[cfg(unix)] (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(windows)] (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose),
);

impl Signals {
    /// From now on they no longer end the process.
    pub fn listen() -> std::io::Result<Self> {
        #[cfg(unix)]
        return Ok(Self((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)));
        #[cfg(windows)]
        return Ok(Self((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?)));
    }

    pub async fn next(&mut self) {
        let Self((interrupt, terminate)) = self;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// For the signals and the network of a command that works on other threads.
pub fn background() -> std::io::Result<Runtime> {
    Builder::new_multi_thread().worker_threads(1).enable_all().build()
}

/// Cancels `stop` on Ctrl+C or SIGTERM. The handlers are in place when this returns.
pub fn prepare(stop: CancellationToken) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

        // Each world holds two files and each viewer a socket. Systems start low, and macOS may
        // refuse its own "unlimited", so this asks for a number and lives with a no.
        let files = getrlimit(Resource::Nofile);
        let wanted = files.maximum.unwrap_or(10_240).max(files.current.unwrap_or(0));
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..files });
        // With a handler, passing a limit on file size is an error to report, not the process's end.
        let _handled = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?;
    }
    let mut signals = Signals::listen()?;
    tokio::spawn(async move {
        signals.next().await;
        tracing::info!("stopping");
        stop.cancel();
        // For whoever will not wait for a huge world's last write. Nothing that was answered is lost.
        signals.0.0.recv().await;
        std::process::exit(1);
    });
    Ok(())
}
