//! What a grammar can draw, found without growing it.

use super::grammar::Production;
use super::{Grammar, Meaning, Rules};
use std::collections::{BTreeMap, BTreeSet};

impl Grammar {
    /// The names that the axiom can lead to, by the productions and these other rules.
    pub(super) fn reached<'a>(&'a self, others: impl IntoIterator<Item = &'a Production>) -> BTreeSet<&'a str> {
        let mut rules = BTreeMap::<&str, Vec<&Production>>::new();
        for rule in self.productions.iter().chain(others) {
            rules.entry(&rule.predecessor.name.text).or_default().push(rule);
        }
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(&self.axiom));
        while let Some(rule) = pending.pop() {
            for name in rule.products().into_iter().map(|name| name.text.as_str()) {
                reached.insert(name);
                pending.extend(rules.remove(name).into_iter().flatten());
            }
        }
        reached
    }
}

impl Rules {
    /// The kinds of organ that the axiom can lead to. With `grouped`, a group stands for all that it draws.
    pub fn kinds(&self, grammar: &Grammar, grouped: bool) -> BTreeSet<String> {
        let groups = self.entries.iter().filter(|entry| grouped && entry.group.is_some());
        let closed: BTreeSet<&str> = groups.map(|entry| entry.name.as_str()).collect();
        let open = grammar.drawing.iter().filter(|rule| !closed.contains(&*rule.predecessor.name.text));
        let reached = grammar.reached(open);
        let entries = self.entries.iter().filter(|entry| reached.contains(&*entry.name));
        let kinds = entries.filter_map(|entry| match (&entry.group, &entry.meaning) {
            (Some(group), _) if grouped => Some(group.kind.clone()),
            (_, Meaning::Organ(design) | Meaning::Stem(design)) => Some(design.material.name.clone()),
            _ => None,
        });
        kinds.collect()
    }
}
