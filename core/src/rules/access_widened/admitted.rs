//! Whom a firewall let in at some ports before the change.

use rustc_hash::FxHashMap;

use crate::access::firewall::{Ports, Protocol, Rule};
use crate::access::{Budget, Name};
use crate::wording::list_if_any;

/// One firewall's old allowing rules, for the many findings that may ask about them.
#[derive(Default)]
pub struct Admitted<'r, 'a> {
    by_port: FxHashMap<u16, Vec<&'r Rule<'a>>>,
    with_several_ports: Vec<&'r Rule<'a>>,
    answers: FxHashMap<(Protocol, Ports), Option<String>>,
}

impl<'r, 'a> Admitted<'r, 'a> {
    pub fn new(old: &'r [Rule<'a>]) -> Self {
        let mut admitted = Self::default();
        for rule in old.iter().filter(|rule| !rule.traffic.denies) {
            match rule.traffic.ports.count() {
                1 => admitted.by_port.entry(rule.traffic.ports.first).or_default().push(rule),
                _ => admitted.with_several_ports.push(rule),
            }
        }
        admitted
    }

    /// The sources, in words, that could reach any of these ports.
    pub fn at(&mut self, protocol: Protocol, ports: Ports, budget: &Budget<'_>) -> Option<String> {
        let find = || {
            let single = (ports.first..=ports.last).filter_map(|port| self.by_port.get(&port));
            let near = budget.meter(single.flatten().chain(&self.with_several_ports)).copied();
            spellings(near.filter(|was| {
                let theirs = was.traffic.ports;
                was.traffic.protocol == protocol
                    && theirs.first <= ports.last
                    && ports.first <= theirs.last
            }))
        };
        self.answers.entry((protocol, ports)).or_insert_with(find).clone()
    }
}

pub fn spellings<'r, 'a: 'r>(rules: impl Iterator<Item = &'r Rule<'a>>) -> Option<String> {
    let names = Name::sorted(rules.map(|rule| rule.spelling.clone()).collect());
    list_if_any(names.iter().filter(|name| name.is_seen()))
}
