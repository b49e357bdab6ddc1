//! Enough of a shell for the tests' simpler scripts, since Windows has none. Under another name
//! than `sh`, it is the command of that name.
//!
//! It knows `;`, `&`, quotes, variables, `>`, `>>`, `>&2` and the commands in `run`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

fn main() -> io::Result<()> {
    let own = env::current_exe()?;
    if let Some(name) = own.file_stem().and_then(|name| name.to_str()).filter(|name| *name != "sh")
    {
        let arguments = env::args().skip(1).collect::<Vec<_>>();
        let arguments = arguments.iter().map(String::as_str);
        return redirect(&[name].into_iter().chain(arguments).collect::<Vec<_>>());
    }
    let (script, mut children) = (env::args().nth(2).unwrap_or_default(), Vec::<Child>::new());
    let script = script.replace(">&2", "> &stderr").replace(" & ", " &;");
    for line in script.split(';').map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(line) = line.strip_suffix('&') {
            let mut copy = Command::new(&own);
            children.push(copy.args(["-c", line]).stdin(Stdio::null()).spawn()?);
        } else if line == "wait" {
            children.iter_mut().try_for_each(|child| child.wait().map(drop))?;
        } else {
            let last = children.last().map(|child| child.id().to_string()).unwrap_or_default();
            let words = words(&line.replace("$!", &last).replace("$$", &process::id().to_string()));
            redirect(&words.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
    }
    Ok(())
}

fn words(line: &str) -> Vec<String> {
    let expand = |word: &str| match word.strip_prefix('$') {
        Some(name) => {
            let name = name.trim_matches(['{', '}']);
            let (name, default) = name.split_once('-').unwrap_or((name, ""));
            Some(env::var(name).unwrap_or(default.into())).filter(|value| !value.is_empty())
        }
        None => Some(word.into()),
    };
    let parts = line.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().filter_map(expand).collect(),
        _ => vec![part.to_owned()],
    });
    parts.collect()
}

fn redirect(words: &[&str]) -> io::Result<()> {
    let (words, out): (_, Box<dyn Write>) = match words {
        [words @ .., ">", "&stderr" | "/dev/stderr"] => (words, Box::new(io::stderr())),
        [words @ .., ">", "/dev/stdout"] => (words, Box::new(io::stdout())),
        [words @ .., ">", file] => (words, Box::new(File::create(file)?)),
        [words @ .., ">>", file] => (words, Box::new(append_to(file)?)),
        _ => (words, Box::new(io::stdout())),
    };
    let mut out = BufWriter::new(out);
    run(words, &mut out).and_then(|()| out.flush())
}

fn append_to(file: &str) -> io::Result<File> {
    File::options().create(true).append(true).open(file)
}

fn run(words: &[&str], out: &mut dyn Write) -> io::Result<()> {
    let number = |word: &str| word.parse::<u32>().map_err(io::Error::other);
    match words {
        ["exec", rest @ ..] => run(rest, out),
        ["true" | ":"] => Ok(()),
        ["false"] => process::exit(1),
        ["printenv", name] => writeln!(out, "{}", env::var(name).unwrap_or_default()),
        ["exit", code] => process::exit(number(code)?.cast_signed()),
        ["echo", rest @ ..] => writeln!(out, "{}", rest.join(" ")),
        ["pwd", ..] => writeln!(out, "{}", env::current_dir()?.display()),
        ["seq", last] => (1..=number(last)?).try_for_each(|line| writeln!(out, "{line}")),
        ["cat"] => io::copy(&mut io::stdin(), out).map(drop),
        ["cat", file] => io::copy(&mut File::open(file)?, out).map(drop),
        ["wc", "-c"] => writeln!(out, "{}", io::copy(&mut io::stdin(), &mut io::sink())?),
        ["touch", file] => append_to(file).map(drop),
        ["rm", file] => fs::remove_file(file),
        ["mv", from, to] => fs::rename(from, to),
        ["sleep", seconds] => {
            thread::sleep(Duration::from_secs_f64(seconds.parse().map_err(io::Error::other)?));
            Ok(())
        }
        _ => Err(io::Error::other(format!("this shell cannot run {words:?}"))),
    }
}
