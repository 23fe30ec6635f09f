//! Rewriting.

use super::*;
use plantgen::plant::Key;
use sha2::{Digest, Sha256};
use std::collections::HashMap;

/// The results in `cases.json` are those of cpfg, the program behind *The Algorithmic Beauty of Plants*.
#[test]
fn every_case_derives_what_cpfg_does_in_both_notations() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases.json")).unwrap();
    let mut seen = 0;
    for case in &cases {
        let easyl = case["easyl"].as_str().or_else(|| in_easyl(case["name"].as_str()?));
        for (extension, text) in [("easyl", easyl.unwrap()), ("lsys", case["textbook"].as_str().unwrap())] {
            let model = model(extension, text, case["steps"].as_u64().unwrap() as u32);
            let mut word = word(&model);
            if extension == "easyl" && case["easyl"].is_null() {
                word = word.replace('P', "+").replace('M', "-").replace('O', "0").replace('I', "1");
            }
            let hash: String = Sha256::digest(&word).iter().map(|byte| format!("{byte:02x}")).collect();
            assert!(case["result"] == word || case["sha256"] == hash, "{} in {extension}: {word:.200}", case["name"]);
            assert_eq!(model.info().unwrap()["modules"], case["modules"], "{}", case["name"]);
            seen += 1;
        }
    }
    assert_eq!(seen, 36);
}

/// The cases whose symbols are no names in EasyL, with P, M, O and I for `+`, `-`, `0` and `1`.
fn in_easyl(case: &str) -> Option<&'static str> {
    Some(match case {
        "plant 1.24a" => "{F: F [P F] F [M F] F}",
        "plant 1.24d" => "{X: F [P X] F [M X] P X} {F: F F}",
        "plant 1.24f" => "{X: F M [[X] P X] P F [P F X] M X} {F: F F}",
        "Hogeweg-Hesper 1.31a" => {
            "ignore P, M, F\naxiom F I F I F I
            {O, O, O: O} {O, O, I: I [P F I F I]} {I, O, O: I} {I, O, I: I}
            {O, I, O: O} {O, I, I: I F I} {I, I, O: O} {I, I, I: O} {P: M} {M: P}"
        }
        "a cut acts on the next step" => "axiom A [B(0) C D [E] G] H\n{B(t): %}",
        _ => return None,
    })
}

#[test]
fn the_shrub_has_its_known_sizes() {
    let sizes = [1, 2, 3, 4, 5, 6, 7, 8].map(|steps| bundled("shrub.easyl", steps).grow().unwrap().modules);
    assert_eq!(sizes, [20, 83, 281, 890, 2741, 8333, 25172, 75791]);
}

/// From section 3.2 of Li, Zhu, Fu and Gu (2006), with its captions, full-width commas and lost minus signs.
const PASTED: &str = "字母表為[A，F，S，L，rx，ry，rz]

產生式為 {A(t)，*，*，[]:<> [rz(22.5) F(t) L(t*3) A( t* 0.9)]ry( 112.5)[rz(22.5) F(t) L(t*3) A(t*0.9)]ry(112.5 ) \
[rz(22.5) F(t) L(t*3) A(t*0.9)]}{F(t)，*，*，[]: <> S(t) ry( 112.5) F(t) }{S(t)，*，*，[]:<> F(t) L(t*3) }

給定初始條件為A（1），則進行一次迭代后：";

#[test]
fn the_papers_grammar_as_pasted_derives_the_papers_word_and_exports_a_leafy_shrub() {
    let branch = "[rz(22.5)f(1)l(3)a(0.9)]";
    assert_eq!(word(&model("easyl", PASTED, 1)).to_lowercase(), [branch; 3].join("ry(112.5)"));
    let shrub = model("easyl", PASTED, 5);
    assert_eq!(word(&shrub), word(&bundled("shrub.easyl", 5)).replace('-', ""));
    assert_eq!(shrub.info().unwrap()["organs"]["leaf"], word(&shrub).matches('L').count());
    let mut glb = Vec::new();
    plantgen::Asset::new(&[shrub]).unwrap().write(plantgen::Format::Glb, &mut glb).unwrap();
    let glb = gltf::Gltf::from_slice(&glb).unwrap();
    assert!(["leaf", "stem"].iter().all(|&name| glb.materials().any(|material| material.name() == Some(name))));
}

#[test]
fn derive_all_prints_the_axiom_and_every_step() {
    assert_eq!(printed(&model("easyl", "{A: A [B]} {B: A}", 3), true), "A\nA [B]\nA [B] [A]\nA [B] [A] [A [B]]\n");
    let out = Folder::new().printed("derive koch.lsys --steps 1 --all");
    assert_eq!(out, "F--F--F\nF+F--F+F--F+F--F+F--F+F--F+F\n");
}

#[test]
fn successors_come_up_as_often_as_their_probabilities_say() {
    let many = "A".repeat(4000);
    let easyl = |rule: &str| model("easyl", &format!("axiom for i in 1..4000 {{ A }}\n{rule}"), 1);
    for (model, shares) in [
        (easyl("{A: <0.1> B <0.6> C <> D}"), [0.0, 0.1, 0.6, 0.3]),
        (easyl("{A: <0.5> B <> C <> D}"), [0.0, 0.5, 0.25, 0.25]),
        (easyl("{A: <1/4> B}"), [0.75, 0.25, 0.0, 0.0]),
        (model("lsys", &format!("axiom: {many}\nA --> B : 1\nA --> C : 3"), 1), [0.0, 0.25, 0.75, 0.0]),
        (model("lsys", &format!("axiom: {many}\np1: A .2 → B\np2: A (0.8) → D"), 1), [0.0, 0.2, 0.0, 0.8]),
    ] {
        let word = word(&model);
        let found = ['A', 'B', 'C', 'D'].map(|symbol| word.matches(symbol).count() as f64 / 4000.0);
        assert!(found.iter().zip(shares).all(|(found, share)| (found - share).abs() < 0.025), "{found:?}");
        assert_ne!(word, super::word(&with(model, "seed", 1)));
    }
}

#[test]
fn another_step_leaves_what_has_grown_where_it_was() {
    let text = "{A: rx(normal(0, 20)) F(random(1, 2)) <0.5> F [ry(random(360)) rx(40) A] Bud A <0.3> F Bud A}
        draw {Bud: [rx(random(90)) Blade]}\norgan Blade { patch = (u, v, random() * v^2) }";
    for seed in 0..4 {
        let blades = |steps| {
            let plant = with(model("easyl", text, steps), "seed", seed).grow().unwrap();
            let blades = plant.organs.iter().filter(|organ| plant.kind(organ) == "blade");
            HashMap::<_, _>::from_iter(blades.map(|organ| (organ.key, (organ.pose, plant.organ_bounds(organ)))))
        };
        let (young, old) = (blades(6), blades(9));
        assert!(!young.is_empty() && old.len() > young.len());
        assert!(young.iter().all(|(key, place)| old.get(key) == Some(place)));
    }
}

#[test]
fn an_organ_that_ages_keeps_its_random_draws() {
    let text = "{A: F [Leaf(0)] A} {Leaf(age): Leaf(age + 1)} draw {Leaf(age): ry(random(360)) L}";
    let poses = |steps| {
        let plant = model("easyl", text, steps).grow().unwrap();
        Vec::from_iter(plant.organs.iter().filter(|organ| plant.kind(organ) == "leaf").map(|organ| organ.pose))
    };
    assert_eq!(poses(3), poses(5)[..3]);
    assert_ne!(poses(3)[0].matrix3, poses(3)[1].matrix3);
}

#[test]
fn comments_spaces_and_other_rules_do_not_change_the_draws() {
    let plain = word(&model("easyl", "axiom A\n{A: B(random()) A}", 4));
    let edited = "// A note.\nlet other = random()\naxiom A\n{C: D(random())}\n{A, *, *, []:\n  B( random() )  A }";
    assert_eq!(plain, word(&model("easyl", edited, 4)));
}

#[test]
fn a_grammar_without_arguments_draws_the_same_when_a_rule_with_some_is_added() {
    let plain = "axiom A B\n{A, B, *, []: <0.3> B [A] A <0.3> A A}\n{A: A B}\n{B: <0.5> A <> B A}\n";
    for seed in 0..10 {
        let derived = |text: &str| word(&with(model("easyl", text, 8), "seed", seed));
        assert!(derived(plain).len() > 20);
        assert_eq!(derived(plain), derived(&format!("{plain}{{C(x): C(x + 1)}}")));
    }
}

#[test]
fn contexts_of_several_modules_bind_their_arguments_in_order() {
    let text = "axiom A(1, 2) [X] B(3) C(4) [X] D(5, 6) E(7)\n{C(d), A(a, b) B(c), D(e, f) E(g): AVeryLongNameForAModule(a, b, c, d, e, f, g)}";
    assert!(printed(&model("easyl", text, 1), false).contains(" B(3) AVeryLongNameForAModule(1,2,3,4,5,6,7) [X] "));
}

#[test]
fn a_signal_passes_through_branches_a_hundred_thousand_deep() {
    let text = format!("axiom: B{}A{}\nB < A --> B", "[".repeat(100_000), "]A".repeat(100_000));
    assert_eq!(word(&model("lsys", &text, 1)).matches('B').count(), 100_002);
}

/// A rule as its left context, predecessor, right context and successor.
type Rule = [String; 4];

/// One step, straight from the definitions in docs/language.md.
fn rewritten(word: &str, rules: &[Rule]) -> String {
    let along_axis = |symbols: &mut dyn Iterator<Item = char>, enter: char| -> String {
        let (mut depth, mut seen) = (0, String::new());
        for symbol in symbols {
            match symbol {
                ']' if depth == 0 && enter == '[' => break,
                '[' | ']' if symbol == enter => depth += 1,
                '[' | ']' => depth = 0.max(depth - 1),
                'I' => {}
                _ => seen.extend((depth == 0).then_some(symbol)),
            }
        }
        seen
    };
    let successor = |(at, symbol): (usize, char)| {
        let left: String = along_axis(&mut word[..at].chars().rev(), ']').chars().rev().collect();
        let right = along_axis(&mut word[at + 1..].chars(), '[');
        let fits =
            |rule: &&Rule| left.ends_with(&rule[0]) && rule[1] == symbol.to_string() && right.starts_with(&rule[2]);
        rules.iter().find(fits).map_or(symbol.into(), |rule| rule[3].clone())
    };
    word.char_indices().map(successor).collect()
}

fn random_word(key: Key, most: usize, symbols: &str) -> String {
    let part = |key: Key| match symbols.as_bytes()[key.below(symbols.len())] {
        b'[' => format!("[{}]", random_word(key.child(0), most / 2, symbols)),
        symbol => char::from(symbol).into(),
    };
    (0..key.below(most + 1) as u64).map(|index| part(key.child(index))).collect()
}

#[test]
fn random_grammars_with_contexts_derive_what_the_definitions_say_in_both_notations() {
    for (key, longest) in (0..200).map(Key::seed).zip([1, 2].into_iter().cycle()) {
        let rule = |key: Key| {
            let [left, right] = [0, 1].map(|side| random_word(key.child(side), longest, "AB"));
            [left, ["A", "B", "I"][key.below(3)].into(), right, random_word(key.child(2), 4, "ABI[")]
        };
        let (rules, axiom) =
            ([1, 2, 3, 4, 5].map(|i| rule(key.child(i))), random_word(key.child(0), 12, "ABI[") + "AB");
        let expected = (0..3).fold(axiom.clone(), |word, _| rewritten(&word, &rules));
        let spaced = |word: &str| word.chars().flat_map(|c| [c, ' ']).collect::<String>();
        let any = |word: &String| if word.is_empty() { "*".into() } else { spaced(word) };
        let (mut easyl, mut lsys) =
            (format!("ignore I\naxiom {}\n", spaced(&axiom)), format!("ignore: I\naxiom: {axiom}\n"));
        for [left, predecessor, right, successor] in &rules {
            easyl += &format!("{{{predecessor}, {}, {}, []: <> {}}}\n", any(left), any(right), spaced(successor));
            lsys += &format!("{} < {predecessor} > {} --> {}\n", any(left), any(right), any(successor));
        }
        assert_eq!(word(&model("easyl", &easyl, 3)), expected, "{easyl}");
        assert_eq!(word(&model("lsys", &lsys, 3)), expected, "{lsys}");
    }
}
