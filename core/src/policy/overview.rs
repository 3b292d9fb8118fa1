//! What is in force, and which layer set it.

use serde::Serialize;
use toml::{Table, Value};

use super::layers::{Layer, Way};
use super::origin::Origin;
use super::scope::Stance;
use super::waiver::Waiver;
use super::{FailOn, Policy};
use crate::suggest::closest;
use crate::terms::Severity;
use crate::wording::count;

/// What set a part that no file did.
const FLAGS: &str = "flags";

/// A policy, spelt out.
#[derive(Debug, Clone, Serialize)]
pub struct Overview {
    /// The files' names, the organisation's first.
    pub layers: Vec<String>,
    /// The repository that it is spelt out for, if the policy goes by that and it is known.
    pub repository: Option<String>,
    /// Every part, section by section.
    pub settings: Vec<Setting>,
}

/// One part of a policy.
#[derive(Debug, Clone, Serialize)]
pub struct Setting {
    /// `blocking`, `severity`, `rule`, `require`, `waiver`, `catalog` or `open`.
    pub section: &'static str,
    /// A key, a rule's id or a type.
    pub key: String,
    /// What it is set to, in TOML or in words.
    pub value: String,
    /// A layer's name, `flags` or `default`.
    pub set_by: String,
    /// Its line in that layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// One of a team's own rules.
#[derive(Debug, Clone, Serialize)]
pub struct RuleSummary<'a> {
    /// Its id.
    pub id: &'a str,
    /// The severity that it is written with.
    pub severity: Severity,
    /// Its message.
    pub summary: &'a str,
}

struct Listing<'a> {
    policy: &'a Policy,
    /// Each layer as it is written.
    written: Vec<Table>,
    settings: Vec<Setting>,
}

impl Policy {
    /// The team's own rules, in the layers' order.
    pub fn own_rules(&self) -> Vec<RuleSummary<'_>> {
        let rules = self.rules.iter();
        rules
            .map(|it| RuleSummary { id: it.id(), severity: it.severity, summary: &it.message })
            .collect()
    }

    /// A complaint about an unknown id, if it is near that of one of those.
    pub fn suggest_own_rule(&self, id: &str) -> Option<String> {
        let near = closest(id, self.rules.iter().map(|rule| rule.id()));
        Some(format!("unknown rule `{id}`; did you mean `{}`?", near.first()?))
    }

    /// All that is in force. What is for other repositories is left out.
    pub fn overview(&self) -> Overview {
        let written = self.layers.0.iter().map(|it| it.text.parse().unwrap_or_default()).collect();
        let mut listing = Listing { policy: self, written, settings: Vec::new() };
        listing.blocking();
        listing.rules();
        listing.severities();
        listing.requirements();
        listing.waivers();
        listing.catalog();
        listing.open();
        Overview {
            layers: self.layers.0.iter().map(|layer| layer.name.clone()).collect(),
            repository: self.repository.clone(),
            settings: listing.settings,
        }
    }

    /// The parts that concern one rule, and the layer that closes it, if one does.
    pub fn settings_of(&self, rule: &str) -> Vec<Setting> {
        let mut settings = self.overview().settings;
        settings.retain(|it| {
            it.key == rule && ["rule", "severity", "waiver", "open"].contains(&it.section)
        });
        let closing = self.layers.closing(Way::Waive, rule);
        let closing = closing.filter(|_| settings.iter().all(|it| it.section != "open"));
        settings.extend(closing.map(|layer| Setting {
            section: "open",
            key: rule.into(),
            value: "no: later layers and flags cannot lower or waive it".into(),
            set_by: layer.name.clone(),
            line: None,
        }));
        settings
    }
}

impl<'a> Listing<'a> {
    fn blocking(&mut self) {
        let policy = self.policy;
        let setter = self.layers().rev().find(|layer| layer.fail_on.is_some());
        let set_by = setter.map_or("default", |layer| &layer.name);
        let set_by = if policy.is_fail_on_overridden { FLAGS } else { set_by };
        self.add("blocking", "fail_on", policy.fail_on.as_str(), set_by);
        for layer in self.layers() {
            for code in &layer.block_on {
                self.add("blocking", "block_on", code.as_str(), &layer.name);
            }
        }
        if let Some(name) = &policy.baseline_name {
            self.add("blocking", "baseline", name, FLAGS);
        }
    }

    fn rules(&mut self) {
        let policy = self.policy;
        let tables = self.written.iter().filter_map(|file| file.get("rule")?.as_array()).flatten();
        let describe = |table: &Value| {
            let keys = ["when", "unless", "max", "if_unseen", "fix"].into_iter();
            String::from_iter(keys.filter_map(|key| Some(format!("\n{key} = {}", table.get(key)?))))
        };
        for (rule, conditions) in policy.rules.iter().zip(Vec::from_iter(tables.map(describe))) {
            if Stance::Obliges.takes_repository(rule.repositories(), policy.repository.as_deref()) {
                let value = format!("{}: {}{conditions}", rule.severity.as_str(), rule.message);
                self.add_at("rule", rule.id(), &value, &rule.origin);
            }
        }
    }

    fn severities(&mut self) {
        for (rule, all) in &self.policy.severities {
            for levels in all {
                let written = self.written[levels.origin.layer].get("severity");
                let value =
                    written.and_then(|table| table.get(rule)).map(spelt).unwrap_or_default();
                self.add_at("severity", rule, &value, &levels.origin);
            }
        }
    }

    fn requirements(&mut self) {
        for (position, layer) in self.layers().enumerate() {
            for (key, value) in self.table(position, "require") {
                self.add("require", &key, &spelt(&value), &layer.name);
            }
        }
    }

    fn waivers(&mut self) {
        let policy = self.policy;
        for (_, waiver) in policy.waivers.iter() {
            let value = terms(waiver, policy);
            match &waiver.origin {
                Some(origin) => self.add_at("waiver", waiver.rule(), &value, origin),
                None => self.add("waiver", waiver.rule(), &value, FLAGS),
            }
        }
        for layer in self.layers().filter(|layer| layer.other_waivers > 0) {
            let others = format!("{} for other repositories", count(layer.other_waivers, "waiver"));
            self.add("waiver", "(not in force)", &others, &layer.name);
        }
    }

    fn catalog(&mut self) {
        for (position, layer) in self.layers().enumerate() {
            for (name, facts) in self.table(position, "catalog") {
                let keys = facts.as_table().into_iter().flat_map(Table::keys).map(String::as_str);
                self.add("catalog", &name, &Vec::from_iter(keys).join(", "), &layer.name);
            }
        }
    }

    /// What the central layers, taken together, let the next one loosen.
    fn open(&mut self) {
        let policy = self.policy;
        let central = policy.layers.central();
        let set_by = Vec::from_iter(central.0.iter().map(|it| it.name.as_str())).join(" + ");
        if central.0.is_empty() {
            return;
        }
        let own = policy.rules.iter().filter(|rule| !rule.origin.is_central).map(|rule| rule.id());
        let mut ids = policy.rule_ids();
        own.for_each(|id| _ = ids.remove(id));
        ids.extend(
            central.block_on().map(|it| it.as_str()).chain(super::waiver::waivable_caveats()),
        );
        for id in ids {
            let ways = Way::ALL.into_iter().filter(|&way| central.closing(way, id).is_none());
            let ways = Vec::from_iter(ways.map(Way::key));
            if !ways.is_empty() {
                self.add("open", id, &ways.join(", "), &set_by);
            }
        }
        let levels = [FailOn::Never, FailOn::Error, FailOn::Warning];
        if let Some(level) = levels.into_iter().find(|&it| central.permit_fail_on(it).is_ok()) {
            self.add("open", "fail_on", &format!("no looser than {}", level.as_str()), &set_by);
        }
        for (position, layer) in central.0.iter().enumerate() {
            for (key, value) in self.table(position, "open") {
                if ["catalog", "today", "name", "repository"].contains(&key.as_str()) {
                    self.add("open", &key, &spelt(&value), &layer.name);
                }
            }
        }
    }

    fn layers(&self) -> std::slice::Iter<'a, Layer> {
        self.policy.layers.0.iter()
    }

    fn table(&self, layer: usize, key: &str) -> Table {
        self.written[layer].get(key).and_then(Value::as_table).cloned().unwrap_or_default()
    }

    fn add(&mut self, section: &'static str, key: &str, value: &str, set_by: &str) {
        let (key, value, set_by) = (key.into(), value.into(), set_by.into());
        self.settings.push(Setting { section, key, value, set_by, line: None });
    }

    fn add_at(&mut self, section: &'static str, key: &str, value: &str, origin: &Origin) {
        let set_by = self.policy.layers.0[origin.layer].name.clone();
        let (key, value) = (key.into(), value.into());
        self.settings.push(Setting { section, key, value, set_by, line: Some(origin.line) });
    }
}

/// A word without its quotes, and each of several tables on a line.
fn spelt(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Array(all) if all.iter().all(Value::is_table) => {
            Vec::from_iter(all.iter().map(Value::to_string)).join("\n")
        }
        other => other.to_string(),
    }
}

fn terms(waiver: &Waiver, policy: &Policy) -> String {
    let ending = |last| match waiver.is_in_force(policy.today) {
        true => format!("until {last}"),
        false => format!("expired on {last}"),
    };
    let terms = [
        waiver.address.as_ref().map(|it| format!("on {}", it.texts.join(", "))),
        waiver.plan.as_ref().map(|it| format!("in {}", it.texts.join(", "))),
        waiver.expires.map(ending),
        waiver.owner.as_ref().map(|owner| format!("owner {owner}")),
        waiver.ticket.as_ref().map(|ticket| format!("ticket {ticket}")),
    ];
    let terms = Vec::from_iter(terms.into_iter().flatten()).join("; ");
    format!("{}\n{terms}", waiver.reason).trim_end().to_owned()
}
