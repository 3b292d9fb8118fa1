//! The snapshot of a report, whose diffs are read back into values.

use super::item::{Item, Omitted};
use super::literal;
use super::order;
use super::snapshot::PlanSnapshot;
use crate::plan::{Object, Value};
use crate::report::{Change, ChangeAction, DiffKind, DiffRow, InputForm, PlanReport, Shown};

pub fn snapshot(report: &PlanReport) -> PlanSnapshot {
    let mut snapshot = PlanSnapshot::without_items(report, true);
    let reader = Reader { is_printed: snapshot.form.is_printed(), is_folded: true };
    snapshot.items.extend(report.changes.iter().map(|change| item(change, report.input, reader)));
    for row in &report.outputs {
        let action = match row.kind {
            DiffKind::Added => ChangeAction::Create,
            DiffKind::Removed => ChangeAction::Delete,
            _ => ChangeAction::Update,
        };
        let [before, after] = match (&row.before, &row.after) {
            (None, None) if row.children.is_empty() => [Value::Null, Value::Null],
            _ => reader.sides(row),
        };
        let omitted =
            if report.input == InputForm::Stream { Omitted::Any } else { Omitted::Nothing };
        snapshot.items.push(Item { before, after, omitted, ..Item::output(&row.name, action) });
    }
    // Format 1.0 has only their names.
    for name in report.changed_outputs.iter().filter(|_| report.outputs.is_empty()) {
        let output = Item::output(name, ChangeAction::Unknown);
        snapshot.items.push(Item { omitted: Omitted::Any, ..output });
    }
    snapshot
}

fn item(change: &Change, input: InputForm, reader: Reader) -> Item {
    let is_new = matches!(change.action, ChangeAction::Create | ChangeAction::Read);
    let is_new = is_new && !change.forgets_old;
    let is_printed = matches!(input, InputForm::Stream | InputForm::ApplyLog);
    let omitted = match change.action {
        _ if is_printed && !change.diff.iter().any(DiffRow::is_news) => Omitted::Any,
        _ if change.diff_omitted == 0 => Omitted::Nothing,
        ChangeAction::Update | ChangeAction::Move | ChangeAction::Import => Omitted::Unchanged,
        // Format 1.0 leaves out all the attributes of such a create.
        ChangeAction::Create if is_new && !change.diff.is_empty() => {
            Omitted::Unknown(change.diff_omitted)
        }
        _ => Omitted::Any,
    };
    let is_folded = !is_new && (reader.is_printed || change.diff_folded + change.diff_omitted > 0);
    let [before, after] = Reader { is_folded, ..reader }.members(&change.diff, is_folded);
    let import_id = || change.import_id.as_ref().map_or(Value::Hidden, value);
    Item {
        name: change.address.clone().into(),
        deposed: change.deposed.clone(),
        type_name: change.type_name.as_str().into(),
        action: change.action,
        creates_first: (input != InputForm::Stream).then_some(change.create_before_destroy),
        forgets_old: change.forgets_old,
        from: change.previous_address.clone().map(Into::into),
        import: change.imported.then(import_id),
        before: if is_new { Value::Null } else { before },
        after,
        omitted,
        ..Item::default()
    }
}

#[derive(Clone, Copy)]
struct Reader {
    is_printed: bool,
    /// Whether unchanged rows may be left out.
    is_folded: bool,
}

impl Reader {
    /// A row's value before and after.
    fn sides(self, row: &DiffRow) -> [Value; 2] {
        let side = |shown: &Option<Shown>| shown.as_ref().map(value).unwrap_or_default();
        if row.children.is_empty() {
            return match (row.kind, side(&row.after)) {
                // A row that is kept for its mark, with all its children folded.
                (DiffKind::Unchanged | DiffKind::Changed, Value::Null)
                    if self.is_folded && row.before.is_none() =>
                {
                    [Value::Hidden, Value::Hidden]
                }
                // In text, a secret could change and still be called unchanged by format 1.0.
                (DiffKind::Unchanged, Value::Sensitive) if !self.is_printed => {
                    [Value::Hidden, Value::Hidden]
                }
                (DiffKind::Unchanged, same) => [same.clone(), same],
                (_, after) => [side(&row.before), after],
            };
        }
        let is_partial = self.is_folded && !matches!(row.kind, DiffKind::Added | DiffKind::Removed);
        let is_element = |row: &DiffRow| row.name.starts_with('[') && row.name.ends_with(']');
        let [before, after] = match row.children.iter().all(is_element) {
            true => self.elements(&row.children, is_partial),
            false => self.members(&row.children, is_partial),
        };
        match row.kind {
            DiffKind::Added => [Value::Null, after],
            DiffKind::Removed => [before, Value::Null],
            _ => [before, after],
        }
    }

    fn members(self, rows: &[DiffRow], is_partial: bool) -> [Value; 2] {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for row in rows {
            let [old, new] = self.sides(row);
            before.push((row.name.as_str().into(), old));
            after.push((row.name.as_str().into(), new));
        }
        [before, after].map(|members| Value::Object(Object::new(members, is_partial)))
    }

    fn elements(self, rows: &[DiffRow], is_partial: bool) -> [Value; 2] {
        let mut lists = [Vec::new(), Vec::new()];
        let is_placed = is_partial && !self.is_printed && rows.iter().all(|it| place(it).is_some());
        for row in rows {
            let place = place(row).filter(|_| is_placed && row.kind != DiffKind::Removed);
            let gap = place.map_or(0, |place| place.saturating_sub(lists[1].len()));
            for (list, side) in lists.iter_mut().zip(self.sides(row)) {
                list.extend(std::iter::repeat_n(Value::Hidden, gap));
                list.extend(Some(side).filter(|side| *side != Value::Null));
            }
        }
        let end = if is_placed { &order::END_OF_PLACED[..] } else { &[Value::Hidden] };
        lists.iter_mut().filter(|_| is_partial).for_each(|list| list.extend_from_slice(end));
        lists.map(Value::List)
    }
}

/// The position of an element that is named by it. A byte bounds the room that the gaps take.
fn place(row: &DiffRow) -> Option<usize> {
    row.name.trim_matches(['[', ']']).parse::<u8>().ok().map(usize::from)
}

fn value(shown: &Shown) -> Value {
    match shown {
        Shown::Text(text) => text.as_str().into(),
        Shown::Literal(text) => literal::parse(text).unwrap_or(Value::Sensitive),
        Shown::Unknown => Value::Unknown,
        Shown::Sensitive => Value::Sensitive,
        Shown::Hidden => Value::Hidden,
    }
}
