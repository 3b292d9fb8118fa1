//! The forms in which a list of units is written.

use std::mem::take;

use csv_core::ReadFieldResult;
use serde::Deserialize;

use super::{Outcome, UnitList};
use crate::file_path::{join, normalise_path};

/// The actions of an `exclude` block that cover a plan.
const PLANNING: [&str; 3] = ["plan", "all", "all_except_output"];

pub fn parse(text: &str) -> Result<UnitList, String> {
    let columns =
        || text.lines().next().unwrap_or_default().split(',').map(|it| it.trim_matches('"'));
    if text.starts_with(['[', '{']) {
        json(text)
    } else if text.starts_with("digraph {") {
        graph(text)
    } else if ["Name", "Result"].iter().all(|wanted| columns().any(|it| it == *wanted)) {
        table(text)
    } else {
        lines(text)
    }
}

fn lines(text: &str) -> Result<UnitList, String> {
    let mut list = UnitList::new(false);
    let lines = (1..).zip(text.lines().flat_map(|it| it.split('\r')).map(str::trim));
    for (number, line) in lines.filter(|(_, it)| !it.is_empty() && !it.starts_with('#')) {
        // A run report that was edited would be printed line by line, with the errors that it quotes.
        if line.contains(['"', '\t', '`']) || line.matches([',', ';']).count() > 1 {
            return Err(format!(
                "line {number} is no path. Give a path on each line, without quotes, or a file just \
                 as Terragrunt wrote it"
            ));
        }
        let unit = line.strip_suffix("terragrunt.hcl").filter(|it| it.ends_with(['/', '\\']));
        list.add(unit.unwrap_or(line), Outcome::Listed);
    }
    Ok(list)
}

/// An entry of the run report, whose keys have capitals, or of `terragrunt find`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "Name")]
    name: Option<String>,
    #[serde(rename = "Result")]
    result: Option<String>,
    #[serde(rename = "Reason")]
    reason: Option<String>,
    #[serde(rename = "Cause")]
    cause: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    path: Option<String>,
    dependencies: Option<Vec<String>>,
    exclude: Option<Exclude>,
}

#[derive(Deserialize)]
struct Exclude {
    #[serde(rename = "if")]
    applies: bool,
    actions: Vec<String>,
}

impl Entry {
    fn outcome(&self) -> Option<Outcome> {
        let is_excluded = |it: &Exclude| {
            it.applies && it.actions.iter().any(|action| PLANNING.contains(&action.as_str()))
        };
        Some(match (self.result.as_deref(), self.reason.as_deref()) {
            (None, _) if self.path.is_none() => return None,
            // A stack is a folder of units, and has no plan of its own.
            (None, _) if self.kind.as_deref() == Some("stack") => Outcome::Excluded,
            (None, _) if self.exclude.as_ref().is_some_and(is_excluded) => Outcome::Excluded,
            (None, _) => Outcome::Listed,
            (Some("failed"), _) | (_, Some("error ignored")) => Outcome::Failed,
            (Some("succeeded"), _) => Outcome::Succeeded,
            (Some("excluded"), _) => Outcome::Excluded,
            // Any other cause is an error's text, which may quote a secret.
            (Some("early exit"), Some("ancestor error")) => Outcome::NotRun(self.cause.clone()),
            (Some("early exit"), _) => Outcome::NotRun(None),
            (Some(_), _) => return None,
        })
    }
}

fn of_entries(entries: Vec<Entry>) -> Result<UnitList, String> {
    let mut list = UnitList::new(true);
    for (number, entry) in (1..).zip(entries) {
        let outcome = entry.outcome();
        let (path, outcome) = (entry.name.or(entry.path).zip(outcome)).ok_or_else(|| {
            format!(
                "its entry {number} has no unit's name, or a result that planlens does not know"
            )
        })?;
        list.add(&path, outcome).dependencies.extend(entry.dependencies.into_iter().flatten());
    }
    Ok(resolved(list))
}

fn json(text: &str) -> Result<UnitList, String> {
    of_entries(serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => "its JSON is cut off".to_owned(),
        false => format!(
            "at line {}, it is not the JSON of Terragrunt's run report or of `terragrunt find`",
            error.line()
        ),
    })?)
}

fn table(text: &str) -> Result<UnitList, String> {
    let mut rows = rows(text);
    rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
    let Some((header, rows)) = rows.split_first() else { return of_entries(Vec::new()) };
    let entry = |(number, row): (usize, &Vec<String>)| {
        if row.len() != header.len() {
            return Err(format!("this run report is cut off or damaged in its entry {number}"));
        }
        let cell = |column: &str| {
            let at = header.iter().position(|it| it == column)?;
            Some(row[at].clone()).filter(|it| !it.is_empty())
        };
        let [name, result, reason, cause] = ["Name", "Result", "Reason", "Cause"].map(cell);
        Ok(Entry { name, result, reason, cause, ..Entry::default() })
    };
    of_entries((1..).zip(rows).map(entry).collect::<Result<_, _>>()?)
}

/// A cell may run over many lines, as the cause of a failure does.
fn rows(text: &str) -> Vec<Vec<String>> {
    let (mut reader, mut rest) = (csv_core::Reader::new(), text.as_bytes());
    let (mut rows, mut row, mut cell, mut length) =
        (Vec::new(), Vec::new(), vec![0; text.len()], 0);
    loop {
        let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
        (rest, length) = (&rest[read..], length + written);
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { record_end } => {
                row.push(String::from_utf8_lossy(&cell[..take(&mut length)]).into_owned());
                rows.extend(record_end.then(|| take(&mut row)));
            }
            // No cell is as long as the whole text.
            ReadFieldResult::End | ReadFieldResult::OutputFull => return rows,
        }
    }
}

/// Terragrunt writes one statement on a line: `"app" ;`, `"app" -> "db";` or `"old" [color=red];`.
fn graph(text: &str) -> Result<UnitList, String> {
    let body = text.strip_suffix('}').ok_or("its graph is cut off")?;
    let mut list = UnitList::new(true);
    for (number, line) in (1..).zip(body.lines()).skip(1) {
        match Vec::from_iter(line.split('"').map(str::trim)).as_slice() {
            [""] => {}
            ["", unit, "[color=red];"] => _ = list.add(unit, Outcome::Excluded),
            ["", unit, ";"] => _ = list.add(unit, Outcome::Listed),
            ["", unit, "->", dependency, ";"] => {
                list.add(unit, Outcome::Excluded).dependencies.push((*dependency).to_owned());
            }
            _ => return Err(format!("line {number} is not as `terragrunt dag graph` writes it")),
        }
    }
    Ok(resolved(list))
}

/// Spells each dependency as the list does. Terragrunt gives its path from where it ran, and its
/// manual also shows it from the dependent's folder.
fn resolved(mut list: UnitList) -> UnitList {
    let spelt = list.units.iter().map(|(path, unit)| {
        let known = unit.dependencies.iter().map(|dependency| {
            let (plain, beside) = (normalise_path(dependency), join(path, dependency));
            let is_beside = !list.units.contains_key(&plain) && list.units.contains_key(&beside);
            if is_beside { beside } else { plain }
        });
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        known.dedup();
        known
    });
    let spelt: Vec<_> = spelt.collect();
    list.units.values_mut().zip(spelt).for_each(|(unit, known)| unit.dependencies = known);
    list
}
