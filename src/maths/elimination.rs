//! Small systems of linear equations.

use glam::Vec3;

/// Solves the first `values.len()` rows of a system by Gauss-Jordan elimination, and leaves the answer in `values`.
/// It does not pivot, so the matrix must be positive definite or totally positive.
pub fn solve<const N: usize>(mut matrix: [[f32; N]; N], values: &mut [Vec3]) {
    for pivot in 0..values.len() {
        for row in (0..values.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = std::array::from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            values[row] -= factor * values[pivot];
        }
    }
    values.iter_mut().enumerate().for_each(|(row, value)| *value /= matrix[row][row]);
}
