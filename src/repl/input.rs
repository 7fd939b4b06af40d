//! Gathers lines into inputs, so that `;;` is accepted but never needed.
//!
//! An input ends at `;;`, or where the next line starts something new. If no next line is waiting, a finished input
//! ends at once, unless it is an indented block, which may yet go on and so ends at a blank line.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Stdin, Write};

use bumpalo::Bump;
use fsmooth_syntax::{SourceMap, SyntaxErrors};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

pub struct Inputs {
    device: Device,
    /// Lines that were pasted or piped together with earlier ones.
    waiting: VecDeque<String>,
}

enum Device {
    Terminal(Box<DefaultEditor>),
    Pipe(BufReader<Stdin>),
}

enum Reading {
    Lines(String),
    Interrupted,
    Ended,
}

impl Inputs {
    pub fn from_stdin() -> io::Result<Self> {
        let device = match io::stdin() {
            stdin if stdin.is_terminal() => Device::Terminal(Box::new(DefaultEditor::new().map_err(io::Error::other)?)),
            stdin => Device::Pipe(BufReader::with_capacity(1 << 20, stdin)),
        };
        Ok(Self { device, waiting: VecDeque::new() })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.device, Device::Terminal(_))
    }

    /// Gives `None` when there is no more to read.
    pub fn read(&mut self) -> io::Result<Option<String>> {
        let mut input = String::new();
        loop {
            let Some(line) = self.waiting.pop_front() else {
                if needs_no_more(&input) {
                    return Ok(Some(input));
                }
                match self.device.read(if input.is_empty() { "> " } else { "- " })? {
                    Reading::Lines(text) => self.waiting.extend(text.split('\n').map(str::to_owned)),
                    Reading::Interrupted => input.clear(),
                    Reading::Ended => return Ok(Some(input).filter(|input| !input.is_empty())),
                }
                continue;
            };
            if !input.is_empty() && !continues(&input, &line) {
                self.waiting.push_front(line);
                return Ok(Some(input));
            }
            if !input.is_empty() || !line.trim().is_empty() {
                input = input + &line + "\n";
            }
            if line.trim_end().ends_with(";;") && !is_unfinished(&input) {
                return Ok(Some(input));
            }
        }
    }
}

impl Device {
    fn read(&mut self, prompt: &str) -> io::Result<Reading> {
        match self {
            Device::Terminal(editor) => edit_line(editor, prompt),
            Device::Pipe(pipe) => {
                let mut bytes = Vec::new();
                while pipe.read_until(b'\n', &mut bytes)? > 0 && !pipe.buffer().is_empty() {}
                let text = String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes));
                Ok(if bytes.is_empty() { Reading::Ended } else { Reading::Lines(text.into_owned()) })
            }
        }
    }
}

fn edit_line(editor: &mut DefaultEditor, prompt: &str) -> io::Result<Reading> {
    // The prompt wipes its line. A line's worth of spaces wraps only if a `printf` has left text there.
    if let Some((width, _)) = editor.dimensions() {
        let mut stdout = io::stdout();
        write!(stdout, "{}\r", " ".repeat(width.into())).and_then(|()| stdout.flush())?;
    }
    match editor.readline(prompt) {
        Ok(text) => {
            editor.add_history_entry(&text).map_err(io::Error::other)?;
            Ok(Reading::Lines(text))
        }
        Err(ReadlineError::Interrupted) => Ok(Reading::Interrupted),
        Err(ReadlineError::Eof) => Ok(Reading::Ended),
        Err(error) => Err(io::Error::other(error)),
    }
}

fn needs_no_more(input: &str) -> bool {
    let mut lines = input.lines();
    let Some(first) = lines.next() else { return false };
    let closes_first_line = || errors(first).is_some_and(|errors| errors.diagnostics[0].code == "unclosed");
    lines.last().is_none_or(|last| last.trim().is_empty() || closes_first_line()) && !is_unfinished(input)
}

fn continues(input: &str, line: &str) -> bool {
    let indentation = |text: &str| text.len() - text.trim_start().len();
    let first_word = line.split_whitespace().next().unwrap_or("//");
    let is_operator = first_word.chars().all(|symbol| "|&<>=+-*/%^@.".contains(symbol));
    if indentation(line) > indentation(input)
        || is_operator
        || first_word.starts_with(['|', ')', ']', '}'])
        || first_word.starts_with("//")
        || ["and", "then", "elif", "else", "with", "in", "done", ";;"].contains(&first_word)
    {
        return true;
    }
    // A line that cannot mend an unfinished input is not lost with it.
    is_unfinished(input) && errors(&format!("{input}{line}")).is_none_or(|errors| errors.is_unfinished)
}

fn is_unfinished(text: &str) -> bool {
    errors(text).is_some_and(|errors| errors.is_unfinished)
}

fn errors(text: &str) -> Option<SyntaxErrors> {
    let mut sources = SourceMap::default();
    let file = sources.add("", text);
    fsmooth_syntax::parse(&Bump::new(), &sources, file).err()
}
