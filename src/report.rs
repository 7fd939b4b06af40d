//! Draws diagnostics on their source. No other module knows ariadne.

use std::convert::Infallible;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use ariadne::{Cache, Color, Config, IndexType, Label, Report, ReportKind, Source};
use fsmooth_syntax::{Diagnostic, FileId, Severity, SourceMap};
use rustc_hash::FxHashMap;

/// Later errors are only counted: they are seldom read, and often follow from the first.
const MOST_SHOWN: usize = 25;

/// Writes to standard error, in colour if that is a terminal and `NO_COLOR` is not set.
pub fn print(sources: &SourceMap, diagnostics: &[Diagnostic]) {
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut files = Files { sources, lines: FxHashMap::default() };
    let mut output = io::BufWriter::new(io::stderr().lock());
    // If standard error is closed, there is nobody left to tell.
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        let _ = report(diagnostic, has_colour).write(&mut files, &mut output);
    }
    if diagnostics.len() > MOST_SHOWN {
        let _ = writeln!(output, "… and {} more", diagnostics.len() - MOST_SHOWN);
    }
}

/// Reports an error that has no place in the source.
pub fn print_plain(message: impl Display) {
    let _ = writeln!(io::stderr(), "Error: {message}");
}

fn report(diagnostic: &Diagnostic, has_colour: bool) -> Report<'_, (FileId, std::ops::Range<usize>)> {
    let (kind, colour) = match diagnostic.severity {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
    };
    let place = diagnostic.span;
    let mut labels: Vec<_> = diagnostic.labels.iter().map(|label| (label.span, label.message.as_str())).collect();
    if labels.iter().all(|(span, _)| *span != place) {
        labels.push((place, "here"));
    }
    labels.sort_by_key(|(span, _)| (span.file != place.file, *span));
    let labels = labels.into_iter().map(|(span, message)| {
        let colour = if span == place { colour } else { Color::Blue };
        Label::new((span.file, span.range())).with_message(message).with_color(colour)
    });
    let mut report = Report::build(kind, (place.file, place.range()))
        .with_config(Config::new().with_index_type(IndexType::Byte).with_color(has_colour))
        .with_code(diagnostic.code)
        .with_message(&diagnostic.message)
        .with_labels(labels);
    report.with_helps(&diagnostic.help);
    report.finish()
}

struct Files<'s> {
    sources: &'s SourceMap,
    lines: FxHashMap<FileId, Source<&'s str>>,
}

impl<'s> Cache<FileId> for Files<'s> {
    type Storage = &'s str;

    fn fetch(&mut self, &file: &FileId) -> Result<&Source<&'s str>, impl std::fmt::Debug> {
        Ok::<_, Infallible>(&*self.lines.entry(file).or_insert_with(|| self.sources.text(file).into()))
    }

    fn display<'a>(&self, &file: &'a FileId) -> Option<impl Display + 'a> {
        Some(self.sources.name(file).to_owned())
    }
}
