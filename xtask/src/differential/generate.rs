//! Random pairs of configurations, before and after, made of `terraform_data` and local modules.

use std::fmt::Write;

use fastrand::Rng;

/// How one thing changes between the two configurations.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Updated,
    Replaced,
    Added,
    Removed,
    Grown,
    Shrunk,
}

#[derive(Clone, Copy, PartialEq)]
enum Keys {
    None,
    Count,
    ForEach,
}

/// Where a reference is written.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Input,
    Trigger,
    DependsOn,
    TriggeredBy,
}

struct Use {
    target: usize,
    slot: Slot,
    through_local: bool,
    whole: bool,
    /// `Some(after)` when only one of the two configurations has it.
    only_in: Option<bool>,
}

struct Item {
    /// The module that it calls, for a module call.
    module: Option<usize>,
    keys: Keys,
    fate: Fate,
    create_before_destroy: bool,
    uses: Vec<Use>,
    /// Where it uses its module's variable.
    variable: Option<Slot>,
}

/// The root module, then each module that it calls.
pub struct Scenario {
    modules: Vec<Vec<Item>>,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Scenario {
    pub fn new(rng: &mut Rng) -> Self {
        let mut scenario = Self { modules: Vec::new() };
        let with_locals = rng.bool();
        scenario.add_module(rng, 0, with_locals);
        scenario
    }

    fn add_module(&mut self, rng: &mut Rng, depth: usize, with_locals: bool) -> usize {
        use Fate::*;
        let number = self.modules.len();
        self.modules.push(Vec::new());
        for position in 0..if depth == 0 { rng.usize(4..10) } else { rng.usize(1..4) } {
            let module = (depth < 2 && rng.u8(..5) == 0)
                .then(|| self.add_module(rng, depth + 1, with_locals));
            let slots =
                [Slot::Input, Slot::Input, Slot::Trigger, Slot::DependsOn, Slot::TriggeredBy];
            let uses = (0..rng.usize(..=position.min(3))).map(|_| Use {
                target: rng.usize(..position),
                slot: pick(rng, &slots),
                through_local: with_locals && rng.u8(..3) == 0,
                whole: rng.u8(..4) == 0,
                only_in: pick(rng, &[None, None, None, None, None, None, Some(false), Some(true)]),
            });
            let item = Item {
                module,
                uses: uses.collect(),
                keys: pick(rng, &[Keys::None, Keys::None, Keys::Count, Keys::ForEach]),
                fate: pick(
                    rng,
                    &[
                        Kept, Kept, Kept, Updated, Updated, Replaced, Replaced, Added, Removed,
                        Grown, Shrunk,
                    ],
                ),
                create_before_destroy: rng.u8(..7) == 0,
                variable: pick(rng, &[None, Some(Slot::Input), Some(Slot::Trigger)])
                    .filter(|_| depth > 0),
            };
            self.modules[number].push(item);
        }
        number
    }

    /// Each file's path and content.
    pub fn files(&self, after: bool) -> impl Iterator<Item = (String, String)> {
        self.modules.iter().enumerate().map(move |(number, items)| {
            let mut text = String::new();
            let present = || items.iter().enumerate().filter(|(_, item)| item.exists(after));
            present().for_each(|(position, _)| text += &block(items, position, after, number == 0));
            if number == 0 {
                return ("main.tf".to_owned(), text);
            }
            let last = present()
                .next_back()
                .map_or("null".to_owned(), |(position, item)| item.value(position));
            let _ =
                write!(text, "variable \"given\" {{}}\noutput \"id\" {{\n  value = {last}\n}}\n");
            (format!("m{number}/main.tf"), text)
        })
    }
}

impl Item {
    fn exists(&self, after: bool) -> bool {
        self.fate != if after { Fate::Removed } else { Fate::Added }
    }

    fn address(&self, position: usize) -> String {
        format!("{}.n{position}", if self.module.is_some() { "module" } else { "terraform_data" })
    }

    fn value(&self, position: usize) -> String {
        let key = match self.keys {
            Keys::None => "",
            Keys::Count => "[0]",
            Keys::ForEach => "[\"a\"]",
        };
        format!("{}{key}.id", self.address(position))
    }

    fn repetition(&self, after: bool) -> String {
        let is_small = self.fate == if after { Fate::Shrunk } else { Fate::Grown };
        match self.keys {
            Keys::None => String::new(),
            Keys::Count => format!("  count = {}\n", if is_small { 1 } else { 2 }),
            Keys::ForEach => {
                format!("  for_each = toset([\"a\"{}])\n", if is_small { "" } else { ", \"b\"" })
            }
        }
    }
}

fn block(items: &[Item], position: usize, after: bool, at_root: bool) -> String {
    let item = &items[position];
    let revision = |fate| u8::from(after && item.fate == fate).to_string();
    let mut slots =
        [vec![revision(Fate::Updated)], vec![revision(Fate::Replaced)], Vec::new(), Vec::new()];
    item.variable.into_iter().for_each(|slot| slots[slot as usize].push("var.given".to_owned()));
    let mut text = String::new();
    for (number, used) in item.uses.iter().enumerate() {
        let target = &items[used.target];
        if !target.exists(after) || used.only_in == Some(!after) {
            continue;
        }
        let involves_module = item.module.is_some() || target.module.is_some();
        let slot = if used.slot == Slot::TriggeredBy && involves_module {
            Slot::DependsOn
        } else {
            used.slot
        };
        let mut value = match slot {
            Slot::DependsOn | Slot::TriggeredBy => target.address(used.target),
            _ if used.whole && target.keys != Keys::None => {
                format!("[for x in {} : x.id]", target.address(used.target))
            }
            _ => target.value(used.target),
        };
        if used.through_local && matches!(slot, Slot::Input | Slot::Trigger) {
            let _ = writeln!(text, "locals {{\n  l{position}_{number} = {value}\n}}");
            value = format!("local.l{position}_{number}");
        }
        slots[slot as usize].push(value);
    }
    let [input, trigger, depends_on, triggered_by] = slots.map(|values| values.join(", "));
    let (head, body) = match item.module {
        Some(module) => (
            "module".to_owned(),
            format!(
                "  source = \"{}/m{module}\"\n  given = [{input}, {trigger}]\n",
                if at_root { "." } else { ".." }
            ),
        ),
        None => (
            "resource \"terraform_data\"".to_owned(),
            format!(
                "  input = [{input}]\n  triggers_replace = [{trigger}]\n  lifecycle {{\n    create_before_destroy = {}\n    \
                 replace_triggered_by = [{triggered_by}]\n  }}\n",
                item.create_before_destroy
            ),
        ),
    };
    let _ = writeln!(
        text,
        "{head} \"n{position}\" {{\n{}{body}  depends_on = [{depends_on}]\n}}",
        item.repetition(after)
    );
    text
}
