//! Fewer points for the same line.

/// The indices from `first` to `last` that must be kept, by Douglas and Peucker's method. `stray` says how far the
/// point at an index lies from the chord between two others.
pub fn simplify([first, last]: [usize; 2], tolerance: f32, stray: impl Fn([usize; 2], usize) -> f32) -> Vec<usize> {
    let (mut kept, mut ends) = (vec![first], vec![last]);
    while let (Some(&from), Some(&to)) = (kept.last(), ends.last()) {
        let strays = (from + 1..to).map(|index| (stray([from, to], index), index));
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, index)) if distance > tolerance => ends.push(index),
            _ => kept.extend(ends.pop()),
        }
    }
    kept
}
