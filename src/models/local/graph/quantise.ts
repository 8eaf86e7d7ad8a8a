import { type Linear, transpose } from './linear.js'

/**
 * An x86 CPU without VNNI multiplies each pair of neighbouring weights by two bytes and adds them
 * in 16 bits, which saturate if the pair adds up to more than 128. One less allows for rounding.
 */
const PAIR_MAX = 127

/** Signed bytes, one column and one scale for each output, that no CPU overflows on. */
export function quantise({ values, inputs, outputs }: Linear) {
  const bytes = new Int8Array(values.length)
  const scales = new Float32Array(outputs)
  for (let output = 0; output < outputs; output++) {
    const row = values.subarray(output * inputs, (output + 1) * inputs)
    let largest = 1e-20
    for (let at = 0; at < inputs; at += 2) {
      const first = row[at] as number
      const second = row[at + 1] ?? 0
      largest = Math.max(largest, Math.abs(first), Math.abs(second), Math.abs(first + second))
    }
    const scale = largest / PAIR_MAX
    scales[output] = scale
    for (let at = 0; at < inputs; at++) {
      bytes[output * inputs + at] = Math.floor((row[at] as number) / scale + 0.5)
    }
  }
  return { bytes: transpose(bytes, inputs), scales }
}
