//! Makes a system call that a shell cannot: `system-call NAME PATH`.

#[cfg(target_os = "linux")]
fn main() -> std::io::Result<()> {
    use rustix::fs::{XattrFlags, fsetxattr, inotify, setxattr};
    use std::fs::{self, File};
    use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};
    use std::{env, thread, time::SystemTime};

    let [_, call, path] = &env::args().collect::<Vec<_>>()[..] else { panic!("two arguments") };
    match call.as_str() {
        "chdir-on-a-thread" => {
            thread::scope(|scope| scope.spawn(|| env::set_current_dir(path)).join().unwrap())?
        }
        "connect" => drop(UnixStream::connect(path)?),
        "send" => drop(UnixDatagram::unbound()?.send_to(b"hello", path)?),
        "bind" => UnixListener::bind(path).and_then(|_| fs::remove_file(path))?,
        "watch" => {
            let watcher = inotify::init(inotify::CreateFlags::empty())?;
            inotify::add_watch(watcher, path, inotify::WatchFlags::MODIFY)?;
        }
        "setxattr" => setxattr(path, "user.mark", b"1", XattrFlags::empty())?,
        "fsetxattr" => fsetxattr(File::open(path)?, "user.mark", b"1", XattrFlags::empty())?,
        "set-times" => File::open(path)?.set_modified(SystemTime::now())?,
        "lchown" => std::os::unix::fs::lchown(path, None, None)?,
        other => panic!("no call is named {other}"),
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {}
