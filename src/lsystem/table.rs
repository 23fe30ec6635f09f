//! The productions of a grammar that has nothing to work out, as a table.
//!
//! Most of the textbook's grammars have no arguments or conditions. Their words are long and their rules short, so the
//! time goes on guessing which rule comes next. A table needs no guess.

use super::rule::{Row, Rule, Step, draw};
use super::{Action, Meaning, Rules, Symbol};
use crate::random::Key;

/// What each of at most 64 rules can give, and then what each symbol gives when no rule applies: itself.
pub struct Table {
    outcomes: Vec<Outcome>,
    rows: Vec<Row>,
    rules: usize,
}

struct Outcome {
    /// Its successors are the rows from this one on. After them comes the predecessor.
    first: usize,
    /// Empty if there is no draw.
    thresholds: Vec<f64>,
    cost: usize,
}

impl Table {
    /// `None` if a module cuts its branch, or a production has arguments, a condition or a context of several modules.
    pub fn new(rules: &Rules) -> Option<Self> {
        let cuts = rules.entries.iter().any(|entry| matches!(entry.meaning, Meaning::Action(Action::Cut)));
        if cuts || rules.rules.len() > u64::BITS as usize {
            return None;
        }
        let unused = || Outcome { first: 0, thresholds: Vec::new(), cost: 0 };
        let outcomes = Vec::from_iter(rules.rules.iter().map(|_| unused()));
        let mut table = Self { outcomes, rows: Vec::new(), rules: rules.rules.len() };
        for (index, entry) in rules.entries.iter().enumerate() {
            let mut itself = Row::default();
            itself.push(Symbol { index: index as u16, arity: 0 });
            itself.places.push(None);
            for &production in &entry.productions {
                table.outcomes[production] = table.add(&rules.rules[production])?;
                table.rows.push(itself.clone());
            }
            table.outcomes.push(Outcome { first: table.rows.len(), ..unused() });
            table.rows.push(itself);
        }
        Some(table)
    }

    fn add(&mut self, rule: &Rule) -> Option<Outcome> {
        if rule.condition.is_some() || rule.left.len() > 1 || rule.right.len() > 1 {
            return None;
        }
        let first = self.rows.len();
        for (_, steps) in &rule.successors {
            self.rows.push(match &steps[..] {
                [] => Row::default(),
                [Step::Emit(row)] if row.arguments.is_empty() => row.clone(),
                _ => return None,
            });
        }
        let is_certain = matches!(rule.successors[..], [(None, _)]);
        let thresholds = if is_certain { Vec::new() } else { rule.fixed_thresholds.clone()? };
        Some(Outcome { first, thresholds, cost: rule.cost })
    }

    /// What a symbol becomes, and the cost of that. `allowed` has a bit for each rule that matches it.
    #[inline(always)]
    pub fn successor(&self, symbol: Symbol, allowed: u64, key: Key) -> (&Row, usize) {
        let (rule, stays) = (allowed.trailing_zeros() as usize, self.rules + symbol.index());
        let Outcome { first, thresholds, cost } =
            &self.outcomes[std::hint::select_unpredictable(allowed == 0, stays, rule)];
        let drawn = if thresholds.is_empty() { 0 } else { draw(thresholds.iter().copied(), key) };
        (&self.rows[first + drawn], *cost)
    }
}
