//! Remarks on the parts of a rule that cannot match. None is an error, since only the plans can
//! tell for sure, and one plan in which a name is right clears it for the whole run.

use super::attributes::Search;
use super::table::Table;
use super::{Scene, tags};
use crate::plan::{Address, Mode, Resource, first_name};
use crate::policy::origin::Origin;
use crate::policy::scope::Stance;
use crate::report::Doubts;
use crate::terms::{ChangeAction, InputForm};

/// The tables of a team's rule, or the `when` of a severity.
pub(super) struct Conditions<'r> {
    pub id: &'r str,
    pub origin: &'r Origin,
    pub when: &'r Table,
    pub unless: Option<&'r Table>,
}

impl Conditions<'_> {
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        [self.when].into_iter().chain(self.unless)
    }
}

/// Notes down what one plan says of one rule.
struct Reviewer<'r, 'a> {
    rule: &'r Conditions<'r>,
    scene: &'r Scene<'r, 'a>,
    doubts: &'r mut Doubts,
}

pub(super) fn gather(rule: &Conditions<'_>, scene: &Scene<'_, '_>, doubts: &mut Doubts) {
    if !Stance::Obliges
        .takes_repository(rule.when.repository.as_ref(), scene.path.repository.as_deref())
    {
        return;
    }
    let mut reviewer = Reviewer { rule, scene, doubts };
    for (part, problem) in contradictions(rule) {
        reviewer.doubt(part, problem);
    }
    for table in rule.tables() {
        reviewer.plans(table);
        reviewer.types(table);
        reviewer.addresses(table);
        if rule.when.is_for(scene.path, rule.origin, Stance::Obliges) {
            reviewer.values(table);
        }
    }
}

/// What is wrong whatever the plan.
fn contradictions(rule: &Conditions<'_>) -> Vec<(&'static str, &'static str)> {
    use ChangeAction::{Create, Delete, Forget, Import, Move, Replace};
    let when = rule.when;
    let any = |test: fn(&Table) -> bool| rule.tables().any(test);
    let may_replace = when.action.is_empty()
        || when.action.iter().any(|action| [Replace, Move, Import].contains(action));
    let excuses_moves = rule.unless.is_some_and(|unless| unless.is_only_for(&[Move]));
    let all = [
        (rule.unless.is_some_and(Table::is_empty), "`unless`", "it is empty, and exempts nothing"),
        (
            when.is_only_for(&[Create]) && any(|it| !it.before.is_empty()),
            "`before`",
            "what is created has no old values",
        ),
        (
            when.is_only_for(&[Delete, Forget]) && any(|it| !it.after.is_empty()),
            "`after`",
            "what is deleted or forgotten has no planned values",
        ),
        (
            !may_replace && any(|it| it.forced_by.is_some()),
            "`forced_by`",
            "only a `replace` is forced",
        ),
        (
            excuses_moves && !when.action.is_empty() && !when.action.contains(&Move),
            "`unless`",
            "a move exempts only a change that does nothing else",
        ),
    ];
    all.into_iter().filter(|(holds, ..)| *holds).map(|(_, part, problem)| (part, problem)).collect()
}

impl Reviewer<'_, '_> {
    fn plans(&mut self, table: &Table) {
        let path = self.scene.path;
        for (pattern, text) in table.plan.iter().flat_map(|patterns| patterns.with_texts()) {
            let part = format!("the plan `{text}`");
            if pattern.matches(path) {
                self.clear(&part);
            } else if pattern.glob().plain() == Some("") {
                self.doubt(&part, "it names no folder; leave `plan` out to match every plan");
            } else if pattern.matches_in_any_case(path) {
                self.doubt(&part, &format!("it differs in case from {}", path.given));
            } else if self.rule.origin.is_central
                && path.runs_in_repository
                && path.from_top.is_none()
            {
                let given = &path.given;
                self.doubt(
                    &part,
                    &format!("{given} is outside the repository, so no path frees it"),
                );
            } else if path.is_astray {
                let given = &path.given;
                self.doubt(
                    &part,
                    &format!("{given} is outside the repository; place it with --name"),
                );
            }
        }
    }

    fn types(&mut self, table: &Table) {
        // The catalog does not list data sources, which a rule may well mean to leave alone.
        let actions = &self.rule.when.action;
        let is_exemption = !std::ptr::eq(table, self.rule.when);
        if actions.contains(&ChangeAction::Read) || (is_exemption && actions.is_empty()) {
            return;
        }
        for (glob, text) in table.types.iter().flat_map(|patterns| patterns.with_texts()) {
            let part = format!("the type `{text}`");
            if self.scene.types.matching_one(glob).next().is_some() {
                self.clear(&part);
            } else if text.contains(['.', ' ', ',', '|', '?', '[']) || text.is_empty() {
                self.doubt(&part, "it must be one type's name, with `*` as the only wildcard");
            } else {
                self.type_name(&part, &text.to_ascii_lowercase());
            }
        }
    }

    fn addresses(&mut self, table: &Table) {
        let known = &self.scene.addresses;
        for (pattern, text) in table.address.iter().flat_map(|patterns| patterns.with_texts()) {
            let part = format!("the address `{text}`");
            let mut widened = pattern.widened.iter();
            if known.iter().any(|address| pattern.matches(address)) {
                self.clear(&part);
            } else if widened.any(|wide| known.iter().any(|address| wide.matches(address))) {
                let problem = "no key has this very star; \
                               write `\\*` for a plain one, or leave the quotes out for a wildcard";
                self.doubt(&part, problem);
            } else if pattern.is_malformed() {
                self.doubt(&part, "it is no resource's or module's address");
            } else if let Some(near) = known.iter().find(|it| pattern.matches_in_any_case(it)) {
                self.doubt(&part, &format!("it differs in case from {}", near.whole));
            } else if let Some(address) =
                Address::parse(&text.replace('*', "_")).filter(is_resource)
            {
                let name = &*address.type_name;
                let is_here = self.scene.cx.plan.resources.iter().any(|it| it.type_name() == name);
                if !is_here && text.split('.').any(|step| step == name) {
                    self.type_name(&part, name);
                }
            }
        }
    }

    fn type_name(&mut self, part: &str, name: &str) {
        if let Some(problem) = self.scene.cx.catalog.doubt_type(name) {
            self.doubt(part, &problem);
        }
    }

    fn values(&mut self, table: &Table) {
        let plan = self.scene.cx.plan;
        let named = table.types.as_ref().or(self.rule.when.types.as_ref());
        let types = named.map(|patterns| self.scene.types.matching(patterns));
        let is_meant = |it: &&Resource| {
            it.is_managed() && types.as_ref().is_none_or(|types| types.contains(it.type_name()))
        };
        let sides = plan.resources.iter().filter(is_meant);
        let sides = sides.flat_map(|it| [(it, &it.before), (it, &it.after)]);
        // Plan text leaves out what is not set.
        let is_of_one_type = matches!(plan.input, InputForm::Json | InputForm::Saved)
            && named.is_some_and(|it| matches!(&it.each[..], [only] if only.plain().is_some()));

        let forcing = table.forced_by.iter().flat_map(|patterns| &patterns.texts);
        let forcing = forcing.filter_map(|path| path.split('[').next().map(first_name));
        let paths = table.before.keys().chain(table.after.keys()).map(String::as_str);
        for path in
            paths.chain(table.edited_paths()).chain(forcing.filter(|name| !name.contains('*')))
        {
            let (part, mut search) = (format!("`{path}`"), Search::default());
            let is_found = sides.clone().any(|(_, values)| {
                search.follow(values, path);
                search.is_found
            });
            if is_found {
                self.clear(&part);
            } else if path.replace(".**.", ".").contains(['[', '*']) {
                self.doubt(&part, "a path is names joined by dots, with no index or wildcard");
            } else if let Some(problem) = search.doubt(is_of_one_type) {
                self.doubt(&part, &problem);
            }
        }
        for key in table.tags.keys() {
            let part = format!("the tag `{key}`");
            let any_key = |test: &dyn Fn(&str) -> bool| {
                sides.clone().any(|(resource, values)| tags::has_key(resource, values, test))
            };
            if any_key(&|had| had == key) {
                self.clear(&part);
            } else if any_key(&|had| had.eq_ignore_ascii_case(key)) {
                self.doubt(&part, "the objects have this key only in another case");
            } else if key.contains('*') {
                self.doubt(&part, "a tag's key takes no wildcard");
            }
        }
    }

    fn doubt(&mut self, part: &str, problem: &str) {
        let (id, origin) = (self.rule.id, self.rule.origin);
        let remark = format!("the rule {id} ({origin}), at {part}: {problem}");
        self.doubts.add((origin.line, format!("{id} {part}")), Some(remark));
    }

    fn clear(&mut self, part: &str) {
        self.doubts.add((self.rule.origin.line, format!("{} {part}", self.rule.id)), None);
    }
}

/// Whether it is more than the start of an address that happens to parse, as `module.app` does.
fn is_resource(address: &Address) -> bool {
    address.mode == Mode::Managed && !["module", "data"].contains(&&*address.type_name)
}
