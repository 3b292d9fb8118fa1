//! Variables: the root module's from files and the command line, a called module's from its call.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use compact_str::format_compact;

use super::{Frame, Name};
use crate::graph::ROOT;
use crate::origins::Tracer;
use crate::origins::candidate::Deed;
use crate::origins::scopes::{ScopeId, Sides};
use crate::origins::sites::Spot;
use crate::origins::term::Term;
use crate::origins::trail::{Marks, SiteId, Source};
use crate::origins::words::Words;
use crate::plan::{Expression, Fingerprint, Text, Value, Variable, is_secret_name};
use crate::sorting::Sorting;
use crate::source::{Sources, VariableFile};
use crate::terms::{Location, OriginKind};

/// The files that a plan was made with: those that Terraform loads by itself, and of the others
/// the ones that agree with the plan's variables.
fn files_in_use<'a>(
    files: &'a [VariableFile],
    planned: &BTreeMap<Text, Value>,
) -> Vec<&'a VariableFile> {
    let score = |file: &VariableFile| {
        let verdicts =
            file.values.iter().filter_map(|(name, (value, _))| planned.get(name)?.same_as(value));
        verdicts.fold((0, 0), |(agree, differ), same| {
            (agree + u32::from(same), differ + u32::from(!same))
        })
    };
    let (mut used, named): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_automatic);
    let mut named: Vec<_> = named.into_iter().map(|file| (score(file), file)).collect();
    named.retain(|((agree, differ), _)| agree > differ);
    // The best comes last, and so has the last word.
    named.order_by_key(|((agree, differ), _)| (Reverse(*differ), *agree));
    let best = named.len().saturating_sub(1);
    used.extend(
        named
            .iter()
            .enumerate()
            .filter(|(at, ((_, differ), _))| *differ == 0 || *at == best)
            .map(|(_, it)| it.1),
    );
    used
}

/// A value in a variable file.
struct Assignment<'a> {
    file: &'a VariableFile,
    value: &'a Value,
    location: &'a Location,
}

fn assignment<'a>(files: &[&'a VariableFile], name: &str) -> Option<Assignment<'a>> {
    files.iter().rev().find_map(|file| {
        file.values.get(name).map(|(value, location)| Assignment { file, value, location })
    })
}

impl<'a> Tracer<'a> {
    pub(super) fn variable(&mut self, scope: ScopeId, name: &Text) -> Term {
        match self.scope(scope).parent {
            Some(parent) => self.argument(scope, parent, name),
            None => self.root_variable(name),
        }
    }

    fn argument(&mut self, scope: ScopeId, parent: ScopeId, name: &Text) -> Term {
        let (place, here) = (self.scope(scope).place, self.place_of(scope));
        let (calls, is_downloaded) = (here.call, here.download.is_some());
        let given = calls.get(|call| call.arguments.get(name));
        let declared = here.module.get(|module| module.variables.get(name));
        let undeclared = Variable::default();
        let variable = declared.head.or(declared.base).unwrap_or(&undeclared);
        let default = variable.default.as_ref().filter(|_| !is_downloaded && given.base.is_none());
        let location = given.head.or(default).and_then(Expression::location);
        let location = location.or(calls.head.and_then(|call| call.location.as_ref()));
        let is_sensitive = declared.head.iter().chain(&declared.base).any(|it| it.is_sensitive);
        let call_name = here.caller.clone().unwrap_or_default().1;
        let site = self.site(
            place,
            Spot { is_sensitive, ..Spot::new(name.clone(), OriginKind::Argument, location) },
        );

        let mut frame = Frame::new(parent, site);
        frame.instance =
            self.scope(scope).key.clone().map(|key| (Name::CallRepetition(call_name), key));
        let old_value = |this: &mut Self| {
            let mut frame = Frame { is_base: true, ..frame.clone() };
            let given = given.base.map(|it| this.expression(&mut frame, it));
            this.received(&mut frame, declared.base.unwrap_or(variable), given)
        };
        if declared.head.is_none() && declared.base.is_some() {
            return old_value(self);
        }
        let written = given.head.or(default.filter(|_| self.config.base.is_none()));
        let value = written.map(|it| self.defined(frame.clone(), &[it], None));
        let mut term = self.received(&mut frame.clone(), variable, value);
        let digests = |given: Option<&Expression>, variable: &Variable| {
            [given, variable.default.as_ref(), variable.constraint.as_ref()].map(|it| it?.digest())
        };
        // In a local module, a new variable is no edit of its own: what refers to it is.
        let is_compared = calls.base.is_some() && (is_downloaded || declared.base.is_some());
        if is_compared
            && digests(given.head, variable)
                != digests(given.base, declared.base.unwrap_or(variable))
        {
            let old = old_value(self);
            term = self.compared(site, term, &old, true).0;
        }
        self.trails.past(term, site)
    }

    fn root_variable(&mut self, name: &Text) -> Term {
        let declared = self.place(ROOT).module.get(|module| module.variables.get(name));
        let is_sensitive = declared.head.iter().chain(&declared.base).any(|it| it.is_sensitive);
        let undeclared = Variable::default();
        let variable = declared.head.or(declared.base).unwrap_or(&undeclared);
        let [written, was_written] =
            self.variable_files.each_ref().map(|files| assignment(files, name));
        let planned = self.plan.variables.get(name).map(Value::revealed);

        let spot = Spot::new(
            format_compact!("var.{name}"),
            OriginKind::Variable,
            variable.location.as_ref(),
        );
        let site = self.site(ROOT, Spot { is_sensitive, ..spot });
        let is_secret = is_sensitive || is_secret_name(name);
        let receive = |this: &mut Self, variable: &Variable, value: Option<&Value>| {
            let mut value =
                value.or_else(|| variable.default.as_ref()?.constant.as_ref()).cloned()?;
            if is_secret {
                value.conceal();
            }
            let term = this.trails.constant(&value, Fingerprint::of(&site));
            Some(this.received(&mut Frame::new(ROOT, site), variable, Some(term)))
        };
        let value_in = |assignment: &Option<Assignment<'a>>| assignment.as_ref().map(|it| it.value);
        let old = declared.base.and_then(|it| receive(self, it, value_in(&was_written)));
        if declared.head.is_none() {
            return old.unwrap_or_else(|| Term::opaque(site, Marks::default()));
        }
        let by_files = receive(self, variable, value_in(&written));
        // Text does not show the variables, and so not which of several files was named.
        let is_open = self.sources.head.is_some_and(|sources| {
            sources
                .variable_files()
                .iter()
                .any(|it| !it.is_automatic && it.values.contains_key(name))
        });
        let new = match &planned {
            Some(planned) => receive(self, variable, Some(planned)),
            None => by_files.clone().filter(|_| !is_open),
        };
        let is = |term: &Option<Term>| {
            new.is_some() && term.as_ref().map(Term::digest) == new.as_ref().map(Term::digest)
        };
        let (is_written, is_unchanged) = (is(&by_files), is(&old));
        if is_written {
            let default = variable.default.as_ref().and_then(Expression::location);
            let location = written.as_ref().map(|it| it.location).or(default);
            self.trails.sites[site].location = location.cloned();
        }
        let new = new.unwrap_or_else(|| Term::opaque(site, Marks::default()));
        let value = planned.as_ref().or(value_in(&written));
        // Without the planned side's files, a value that the base's set is taken to come from them.
        let sees_files = self.sources.head.is_some();
        let term = match old {
            _ if self.config.base.is_none() => self.doubted(site, new, value, Deed::Suspected),
            _ if declared.base.is_none() => new,
            Some(_) if is_unchanged && (is_written || !sees_files) => new,
            Some(old) if is_written || (!sees_files && was_written.is_some()) => {
                // A file that the base lacks may just not be committed.
                let in_base = |file: &VariableFile| {
                    self.variable_files[1].iter().any(|it| it.path == file.path)
                };
                let is_certain = is_written && written.as_ref().is_none_or(|it| in_base(it.file));
                self.compared(site, new, &old, is_certain).0
            }
            _ if is_written => self.doubted(site, new, value, Deed::Suspected),
            _ => self.doubted(site, new, value, Deed::GivenOutside),
        };
        self.trails.past(term, site)
    }

    /// A variable whose old value nothing shows.
    fn doubted(
        &mut self,
        site: SiteId,
        term: Term,
        value: Option<&Value>,
        deed: fn(Option<Value>) -> Deed,
    ) -> Term {
        let id = self.candidate(site, deed(term.value().cloned()), false);
        self.trails.candidates[id].words = value.map(Words::of);
        self.trails.marked(term, &Marks::of(Source::Suspect(id)))
    }
}

impl<'a> Sides<'a, Sources> {
    /// The variable files in force for the plan, and the same ones in the base.
    pub fn variable_files(self, planned: &BTreeMap<Text, Value>) -> [Vec<&'a VariableFile>; 2] {
        let [head, base] =
            [self.head, self.base].map(|it| it.map_or(&[][..], |it| it.variable_files()));
        if self.head.is_none() {
            return [Vec::new(), files_in_use(base, planned)];
        }
        let used = files_in_use(head, planned);
        let named = used.iter().filter(|file| !file.is_automatic);
        let named = named.filter_map(|file| base.iter().find(|it| it.path == file.path));
        let before = base.iter().filter(|file| file.is_automatic).chain(named).collect();
        [used, before]
    }
}
