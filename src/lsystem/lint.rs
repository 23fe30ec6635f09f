//! Checks that need the whole grammar.

use super::grammar::Production;
use super::{Action, Grammar};
use crate::expr::Name;
use crate::organ::Sort;
use crate::source::{Diagnostic, limits};
use std::collections::{BTreeMap, BTreeSet};

/// Each name that something acts on, with each way to write its arguments. `None` takes any.
fn forms(grammar: &Grammar) -> BTreeMap<&str, Vec<Option<Vec<&str>>>> {
    fn texts(names: &[Name]) -> Option<Vec<&str>> {
        Some(names.iter().map(|name| name.text.as_str()).collect())
    }
    let rules = grammar.productions.iter().chain(&grammar.drawing);
    let patterns = rules.flat_map(Production::patterns).map(|pattern| (&*pattern.name.text, texts(&pattern.formals)));
    let drawn = |name: &Name| grammar.drawing.iter().any(|rule| rule.predecessor.name.text == name.text);
    let declared = grammar.declarations.iter().filter_map(|declaration| match declaration.sort {
        Sort::Organ => Some((&*declaration.name.text, texts(&declaration.formals))),
        Sort::Group if drawn(&declaration.name) => None,
        _ => Some((&*declaration.name.text, None)),
    });
    let mut forms = BTreeMap::<_, Vec<_>>::new();
    let actions = Action::forms().filter(|_| grammar.pen.is_none()).map(|(name, form)| (name, Some(form.to_vec())));
    // The book lets a command carry further arguments, for its rules to use.
    let commands = grammar.pen.iter().flat_map(|pen| &pen.commands).map(|(name, _)| (name.as_str(), None));
    for (name, form) in patterns.chain(declared).chain(actions).chain(commands) {
        forms.entry(name).or_default().push(form);
    }
    forms
}

/// An error for each module that would be acted on, but for its number of arguments.
pub fn arities(grammar: &Grammar, uses: &[(&Name, usize)]) -> Vec<Diagnostic> {
    let (forms, mut seen) = (forms(grammar), BTreeSet::new());
    let wrong = uses.iter().filter_map(|&(name, arity)| {
        let forms = forms.get(name.text.as_str())?;
        let fits = forms.iter().any(|form| form.as_ref().is_none_or(|form| form.len() == arity));
        (!fits && seen.insert(std::ptr::from_ref(name))).then(|| {
            let usage = |form: &Vec<&str>| match form.len() {
                0 => format!("`{}`", name.text),
                _ => format!("`{}({})`", name.text, form.join(", ")),
            };
            let usages: BTreeSet<String> = forms.iter().flatten().map(usage).collect();
            let error = name.span.error(format!("wrong number of arguments for `{}`: {arity}", name.text));
            error.hint(format!("write {}", Vec::from_iter(usages).join(" or ")))
        })
    });
    wrong.take(limits::ERRORS).collect()
}

pub fn never(rule: &Name) -> Diagnostic {
    rule.span.warning("this rule can never fire")
}

/// Rules that can never fire, and names that look like slips.
pub fn warnings(grammar: &Grammar) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let produced = grammar.reached([]);
    let ignored: BTreeSet<&String> = grammar.ignored.iter().map(|name| &name.text).collect();
    // The rules with no condition, by what they match.
    let mut certain = BTreeMap::<_, &Name>::new();
    for production in &grammar.productions {
        let name = &production.predecessor.name;
        let never = || never(name);
        let symbols = Vec::from_iter(production.patterns().map(|pattern| (&pattern.name.text, pattern.formals.len())));
        let (anywhere, here) = ((0, symbols[..1].to_vec()), (production.left.len(), symbols));
        if warnings.len() == limits::ERRORS {
            break;
        }
        if let Some(missing) = production.patterns().find(|pattern| !produced.contains(&*pattern.name.text)) {
            let hint = format!("`{}` is not in the axiom, and no rule that fires produces it", missing.name.text);
            warnings.push(never().hint(hint));
        } else if let Some(context) = production.patterns().skip(1).find(|pattern| ignored.contains(&pattern.name.text))
        {
            warnings.push(never().hint(format!("`{}` is ignored, so it is never a context", context.name.text)));
        } else if let Some(earlier) = certain.get(&anywhere).or(certain.get(&here)).copied() {
            let (earlier, _) = earlier.span.line_and_column();
            warnings
                .push(never().hint(format!("the rule on line {earlier} always matches first; put this one before it")));
        } else if production.condition.is_none() {
            certain.insert(here, name);
        }
    }
    // An included grammar may well have rules that this one leaves unused.
    let main = grammar.productions.first().map(|first| &first.predecessor.name.span.source.origin);
    warnings.retain(|warning| warning.span.as_ref().map(|span| &span.source.origin) == main);
    if !grammar.has_alphabet && grammar.pen.is_none() {
        warnings.extend(slips(grammar));
    }
    warnings
}

/// Names of several letters that nothing acts on. Single letters are often mere markers.
fn slips(grammar: &Grammar) -> Vec<Diagnostic> {
    let (forms, mut seen) = (forms(grammar), BTreeSet::new());
    let names = grammar.axiom.iter().chain(&grammar.productions).chain(&grammar.drawing).flat_map(Production::products);
    let unknown = names.filter(|name| name.text.chars().count() > 1 && !forms.contains_key(name.text.as_str()));
    let warn = |name: &Name| {
        let known = forms.keys().filter(|known| known.starts_with(char::is_alphabetic));
        name.span.warning(format!("`{}` has no rule and draws nothing", name.text)).suggest(&name.text, known)
    };
    unknown.filter(|name| seen.insert(&name.text)).map(warn).take(limits::ERRORS).collect()
}
