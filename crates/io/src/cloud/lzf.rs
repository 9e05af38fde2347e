//! LZF, the compression inside `binary_compressed` PCD files.

/// The most that one byte can grow to: a 3-byte reference repeats up to 264.
const MAX_GROWTH: usize = 88;

/// The `size` bytes that `input` stands for, or `None` if it is damaged or stands for another number.
pub(super) fn decompress(mut input: &[u8], size: usize) -> Option<Vec<u8>> {
    if size > input.len().saturating_mul(MAX_GROWTH) {
        return None;
    }
    let (mut output, mut end) = (vec![0; size], 0);
    while let Some(&control) = input.split_off_first() {
        let (code, low) = (usize::from(control >> 5), usize::from(control & 31));
        if code == 0 {
            let literal = input.split_off(..low + 1)?;
            output.get_mut(end..end + literal.len())?.copy_from_slice(literal);
            end += literal.len();
            continue;
        }
        let length = 2 + code + if code == 7 { usize::from(*input.split_off_first()?) } else { 0 };
        let distance = 1 + (low << 8) + usize::from(*input.split_off_first()?);
        let window = output.get_mut(end.checked_sub(distance)?..end + length)?;
        // A reference may overlap what it writes, which repeats it, so bytes are copied in order.
        for index in 0..length {
            window[distance + index] = window[index];
        }
        end += length;
    }
    (end == size).then_some(output)
}
