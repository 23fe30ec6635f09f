//! A string of modules.

use crate::random::Key;

/// A name together with a number of arguments: an index into the rules' table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub struct Symbol {
    pub(super) index: u16,
    pub(super) arity: u16,
}

impl Symbol {
    pub const PUSH: Self = Self { index: 0, arity: 0 };
    pub const POP: Self = Self { index: 1, arity: 0 };

    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }

    #[inline]
    pub fn arity(self) -> usize {
        self.arity.into()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub(super) symbols: Vec<Symbol>,
    /// Every module's arguments, end to end.
    pub(super) arguments: Vec<f64>,
    /// Empty unless something draws random numbers.
    pub(super) keys: Vec<Key>,
}

#[derive(Clone, Copy, Debug)]
pub struct Module<'a> {
    pub symbol: Symbol,
    pub arguments: &'a [f64],
    pub key: Key,
}

impl Word {
    /// The number of modules, brackets included.
    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// What counts against the limit on modules. It bounds the memory too.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.symbols.len().max(self.arguments.len())
    }

    /// Its symbols, and their arguments end to end.
    pub fn parts(&self) -> (&[Symbol], &[f64]) {
        (&self.symbols, &self.arguments)
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, module: Module, keyed: bool) {
        self.symbols.push(module.symbol);
        // Most modules have one argument or none, for which this is quicker than a call of `memcpy`.
        module.arguments.iter().for_each(|&argument| self.arguments.push(argument));
        if keyed {
            self.keys.push(module.key);
        }
    }

    pub fn clear(&mut self) {
        self.symbols.clear();
        self.arguments.clear();
        self.keys.clear();
    }

    pub fn modules(&self) -> Modules<'_> {
        Modules { word: self, index: 0, arguments: &self.arguments }
    }
}

/// A word's modules, in order. Where the word has no keys, a module's position stands in.
pub struct Modules<'a> {
    word: &'a Word,
    index: usize,
    arguments: &'a [f64],
}

impl Modules<'_> {
    /// How many have been passed.
    pub fn passed(&self) -> usize {
        self.index
    }

    /// Passes over the rest of the branch, up to its `]`.
    pub fn skip_branch(&mut self) {
        let mut depth = 0;
        while let Some(&symbol) = self.word.symbols.get(self.index) {
            match symbol {
                Symbol::POP if depth == 0 => return,
                Symbol::POP => depth -= 1,
                Symbol::PUSH => depth += 1,
                _ => {}
            }
            self.next();
        }
    }
}

impl<'a> Iterator for Modules<'a> {
    type Item = Module<'a>;

    #[inline]
    fn next(&mut self) -> Option<Module<'a>> {
        let symbol = *self.word.symbols.get(self.index)?;
        let arguments = self.arguments.split_off(..symbol.arity.into())?;
        let key = self.word.keys.get(self.index).copied().unwrap_or(Key(self.index as u64));
        self.index += 1;
        Some(Module { symbol, arguments, key })
    }
}
