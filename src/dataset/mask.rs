//! One instance's pixels, as COCO's run-length encoding holds them.

use std::ops::Range;

/// Runs of pixels in rising order, where the pixel at (x, y) is `x * height + y`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: [u32; 2],
    runs: Vec<Range<u32>>,
}

impl Mask {
    /// The masks of the numbers from 1 to `count`, in one pass over a layer that runs row by row.
    pub fn all<T: Copy + Into<u32>>(layer: &[T], [width, height]: [u32; 2], count: usize) -> Vec<Self> {
        let mut masks = vec![Self { size: [width, height], runs: Vec::new() }; count];
        let (mut open, mut start) = (0, 0);
        let mut turn = |number: u32, at: u32| {
            if let Some(mask) = masks.get_mut((open as usize).wrapping_sub(1)) {
                mask.runs.push(start..at);
            }
            (open, start) = (number, at);
        };
        let mut last = 0;
        for x in 0..width {
            for (at, &number) in (x * height..).zip(layer[x as usize..].iter().step_by(width as usize)) {
                if number.into() != last {
                    last = number.into();
                    turn(last, at);
                }
            }
        }
        turn(0, width * height);
        masks
    }

    /// The mask of all that is not 0 in a layer, which is quickest when that is little.
    pub fn sparse(layer: &[u32], size @ [width, height]: [u32; 2]) -> Self {
        const STRETCH: usize = 64;
        let stretches = layer.chunks(STRETCH).zip((0..).step_by(STRETCH));
        let used = stretches.filter(|(ids, _)| ids.iter().fold(0, |any, id| any | id) != 0);
        let pixels = used.flat_map(|(ids, first)| ids.iter().zip(first..)).filter(|(id, _)| **id != 0);
        let mut places = Vec::from_iter(pixels.map(|(_, at): (_, u32)| at % width * height + at / width));
        places.sort_unstable();
        let runs = places.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len() as u32);
        Self { size, runs: runs.collect() }
    }

    pub fn area(&self) -> u32 {
        self.runs.iter().map(|run| run.end - run.start).sum()
    }

    /// Each pixel's x and y.
    pub fn pixels(&self) -> impl Iterator<Item = [u32; 2]> {
        self.runs.iter().flat_map(Range::clone).map(|at| [at / self.size[1], at % self.size[1]])
    }

    /// The left, top, width and height of the box round it.
    pub fn bbox(&self) -> [u32; 4] {
        let (Some(first), Some(last), height) = (self.runs.first(), self.runs.last(), self.size[1]) else {
            return [0; 4];
        };
        let rows = |run: &Range<u32>| match run.start / height == (run.end - 1) / height {
            true => (run.start % height, (run.end - 1) % height),
            false => (0, height - 1),
        };
        let (top, bottom) = self.runs.iter().map(rows).fold((height, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (left, right) = (first.start / height, (last.end - 1) / height);
        [left, top, right + 1 - left, bottom + 1 - top]
    }

    /// COCO's string: the lengths of the gaps and runs in turn, five bits to a character. From the fourth on, each is
    /// stored less the one two before it.
    pub fn encode(&self) -> String {
        let mut edges = Vec::from_iter([0].into_iter().chain(self.runs.iter().flat_map(|run| [run.start, run.end])));
        edges.extend(Some(self.size[0] * self.size[1]).filter(|end| edges.last() != Some(end)));
        let length = |index: usize| i64::from(edges[index + 1] - edges[index]);
        let mut text = String::new();
        for index in 0..edges.len() - 1 {
            let (mut rest, mut more) = (length(index) - if index > 2 { length(index - 2) } else { 0 }, true);
            while more {
                let bits = (rest & 31) as u8;
                rest >>= 5;
                more = rest != if bits & 16 == 0 { 0 } else { -1 };
                text.push(char::from(b'0' + bits + 32 * u8::from(more)));
            }
        }
        text
    }

    /// Reads COCO's string, if it fits the size.
    pub fn decode(text: &str, size: [u32; 2]) -> Option<Self> {
        let (mut lengths, mut edges) = (Vec::<i64>::new(), vec![0u32]);
        for digits in text.as_bytes().split_inclusive(|digit| digit.wrapping_sub(b'0') & 32 == 0) {
            let sign = -i64::from(digits.last()?.wrapping_sub(b'0') & 16 != 0);
            let stored = digits.iter().rfold(sign, |rest, digit| rest << 5 | i64::from(digit.wrapping_sub(b'0') & 31));
            let length = stored.checked_add(if lengths.len() > 2 { lengths[lengths.len() - 2] } else { 0 })?;
            edges.push(edges.last()?.checked_add(length.try_into().ok()?)?);
            lengths.push(length);
        }
        let runs = edges[1..].as_chunks().0.iter().map(|&[from, to]| from..to).filter(|run| !run.is_empty()).collect();
        (edges.last() == Some(&(size[0] * size[1]))).then_some(Self { size, runs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_block_has_the_string_box_and_area_that_pycocotools_gives() {
        let layer: [u16; 20] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0];
        let mask = &Mask::all(&layer, [5, 4], 1)[0];
        assert_eq!((&*mask.encode(), mask.bbox(), mask.area()), ("5220003", [1, 1, 3, 2], 6));
    }

    proptest! {
        #[test]
        fn masks_keep_their_pixels_through_the_string(runs in prop::collection::vec((0u16..3, 1usize..90), 1..30)) {
            let layer = runs.iter().flat_map(|&(number, length)| std::iter::repeat_n(number, length));
            let layer: Vec<u16> = layer.cycle().take(7 * 70).collect();
            let mut painted = vec![0; layer.len()];
            for (number, mask) in (1..).zip(Mask::all(&layer, [7, 70], 2)) {
                let [left, top, width, height] = mask.bbox();
                for [x, y] in Mask::decode(&mask.encode(), [7, 70]).unwrap().pixels() {
                    prop_assert!((left..left + width).contains(&x) && (top..top + height).contains(&y));
                    painted[(y * 7 + x) as usize] = number;
                }
            }
            prop_assert_eq!(painted, layer);
        }
    }
}
