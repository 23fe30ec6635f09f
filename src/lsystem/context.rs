//! Each module's neighbours, found for the whole word in two passes, so a context costs the same at any depth.

use super::rule::Rule;
use super::{Rules, Symbol, Word};
use std::hint::select_unpredictable;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Neighbours {
    /// The next module towards the root: past sibling branches, and out through `[`.
    left: Vec<u32>,
    /// The next module along the same branch: past side branches, and never out through `]`.
    right: Vec<u32>,
    /// Where each module's arguments start. Empty if the word has none.
    starts: Vec<u32>,
    /// One for each symbol, and a last for no symbol. Empty if no rule has a context.
    sides: Vec<Sides>,
}

/// What a symbol is to its neighbours.
#[derive(Clone, Copy)]
struct Sides {
    is_seen: bool,
    /// A bit for each of the first 64 rules: whether it lets this symbol stand next on its left, and on its right.
    allowed: [u64; 2],
}

impl Neighbours {
    pub fn new(rules: &Rules) -> Self {
        let allows = |index: usize, next: fn(&Rule) -> Option<&Symbol>| {
            let fits = |rule| next(rule).is_none_or(|symbol| symbol.index() == index);
            rules.rules.iter().zip(0..u64::BITS).map(|(rule, bit)| u64::from(fits(rule)) << bit).sum()
        };
        let sides = (0..=rules.entries.len()).map(|index| Sides {
            is_seen: index > Symbol::POP.index() && rules.entries.get(index).is_some_and(|entry| !entry.ignored),
            allowed: [allows(index, |rule| rule.left.last()), allows(index, |rule| rule.right.first())],
        });
        let sides = if rules.rules.iter().any(Rule::has_context) { sides.collect() } else { Vec::new() };
        Self { sides, ..Self::default() }
    }

    pub fn find(&mut self, word: &Word) {
        if self.sides.is_empty() {
            return;
        }
        self.left.resize(word.len(), NONE);
        self.right.resize(word.len(), NONE);
        link(word.symbols.iter().zip(&mut self.left).enumerate(), &self.sides, Symbol::PUSH);
        link(word.symbols.iter().zip(&mut self.right).enumerate().rev(), &self.sides, Symbol::POP);
        self.starts.clear();
        if !word.arguments.is_empty() {
            let starts =
                word.symbols.iter().scan(0, |end, symbol| Some(std::mem::replace(end, *end + u32::from(symbol.arity))));
            self.starts.extend(starts);
        }
    }

    /// Those of a module's productions that its next neighbours allow. `productions` has a bit for each that is among
    /// the first 64 rules.
    #[inline(always)]
    pub fn allow(&self, word: &Word, index: usize, productions: u64) -> u64 {
        let Some(none) = self.sides.len().checked_sub(1) else { return productions };
        let beside = |links: &[u32]| {
            let symbol = word.symbols[(links[index] as usize).min(word.len() - 1)];
            &self.sides[select_unpredictable(links[index] == NONE, none, symbol.index())]
        };
        productions & beside(&self.left).allowed[0] & beside(&self.right).allowed[1]
    }

    /// Whether the module at `index` has a rule's contexts. If so, the rule is given their arguments.
    #[inline(always)]
    pub fn matches(&self, word: &Word, index: usize, rule: &Rule, registers: &mut [f64]) -> bool {
        let follow = |links: &[u32], at: usize, wanted: &Symbol| {
            Some(links[at] as usize).filter(|&next| word.symbols.get(next) == Some(wanted))
        };
        let found = rule.left.iter().rev().try_fold(index, |at, wanted| follow(&self.left, at, wanted)).is_some()
            && rule.right.iter().try_fold(index, |at, wanted| follow(&self.right, at, wanted)).is_some();
        if found && !self.starts.is_empty() {
            self.give(word, index, rule, registers);
        }
        found
    }

    fn give(&self, word: &Word, index: usize, rule: &Rule, registers: &mut [f64]) {
        let arguments = |at: usize| &word.arguments[self.starts[at] as usize..][..word.symbols[at].arity()];
        let middle = word.symbols[index].arity() + rule.left.iter().map(|symbol| symbol.arity()).sum::<usize>();
        let (mut at, mut input) = (index, middle);
        for symbol in rule.left.iter().rev() {
            (at, input) = (self.left[at] as usize, input - symbol.arity());
            rule.give(input, arguments(at), registers);
        }
        (at, input) = (index, middle);
        for symbol in &rule.right {
            at = self.right[at] as usize;
            rule.give(input, arguments(at), registers);
            input += symbol.arity();
        }
    }
}

/// Links each module to the last that was passed, going one way. `enter` is the bracket that leads into a branch.
/// Which kind of symbol comes next cannot be foreseen, so each takes the same steps.
#[inline(always)]
fn link<'a>(modules: impl Iterator<Item = (usize, (&'a Symbol, &'a mut u32))>, sides: &[Sides], enter: Symbol) {
    let (mut last, mut outer, mut depth) = (NONE, vec![NONE; 64], 1);
    for (index, (&symbol, link)) in modules {
        if depth == outer.len() {
            outer.resize(2 * depth, NONE);
        }
        (*link, outer[depth]) = (last, last);
        let (is_bracket, enters) = (symbol.index <= Symbol::POP.index, symbol.index == enter.index);
        let leaves = is_bracket & !enters;
        last = select_unpredictable(sides[symbol.index()].is_seen, index as u32, last);
        last = select_unpredictable(enters & (enter == Symbol::POP), NONE, last);
        last = select_unpredictable(leaves, outer[depth - 1], last);
        depth = (depth + usize::from(enters) - usize::from(leaves)).max(1);
    }
}
