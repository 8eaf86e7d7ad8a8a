import { dot } from '../../../support/vectors.js'

/** A linear layer as PyTorch stores it: one row of weights for each output. */
export interface Linear {
  readonly values: Float32Array
  readonly bias: Float32Array | undefined
  readonly inputs: number
  readonly outputs: number
}

const ROTATION_BLOCK = 64

/** The layer that, given x, returns what `linear` returns for x * gain + shift. */
export function absorb(linear: Linear, gain: Float32Array, shift?: Float32Array): Linear {
  const { inputs, outputs } = linear
  const values = linear.values.slice()
  const bias = shift ? (linear.bias?.slice() ?? new Float32Array(outputs)) : linear.bias
  for (let output = 0; output < outputs; output++) {
    const row = values.subarray(output * inputs, (output + 1) * inputs)
    if (shift && bias) bias[output] = (bias[output] as number) + dot(row, shift)
    for (let at = 0; at < inputs; at++) row[at] = (row[at] as number) * (gain[at] as number)
  }
  return { values, bias, inputs, outputs }
}

/** The same layer for rotated inputs. */
export function readingRotated(linear: Linear): Linear {
  return { ...linear, values: rotate(linear.values, linear.inputs) }
}

/** The same layer with rotated outputs. */
export function writingRotated(linear: Linear): Linear {
  const { inputs, outputs, bias } = linear
  const columns = rotate(transpose(linear.values, inputs), outputs)
  return { ...linear, values: transpose(columns, outputs), bias: bias && rotate(bias, outputs) }
}

/** The same layer, with the two halves of each run of `length` outputs dealt out in turn. */
export function interleaved(linear: Linear, length: number): Linear {
  const deal = (rows: Float32Array, width: number) => {
    const dealt = new Float32Array(rows.length)
    for (let row = 0; row < linear.outputs; row++) {
      const place = row % length
      const from = row - place + (place >> 1) + (place % 2) * (length / 2)
      dealt.set(rows.subarray(from * width, (from + 1) * width), row * width)
    }
    return dealt
  }
  const { values, bias, inputs } = linear
  return { ...linear, values: deal(values, inputs), bias: bias && deal(bias, 1) }
}

/** A layer that only rotates. Applied twice, it changes nothing. */
export function rotation(width: number): Linear {
  const values = new Float32Array(width * width)
  for (let at = 0; at < width; at++) values[at * width + at] = 1
  return readingRotated({ values, bias: undefined, inputs: width, outputs: width })
}

/**
 * Multiplies each row by a regular Hadamard matrix, which spreads a large value over its whole
 * block. It keeps a row's mean and length, so layer normalisation is the same before or after it.
 */
function rotate(rows: Float32Array, width: number): Float32Array {
  const values = rows.slice()
  for (let start = 0; start < values.length; start += width) {
    const end = start + width - (width % ROTATION_BLOCK)
    for (let step = 1; step < ROTATION_BLOCK; step *= 4) {
      for (let group = start; group < end; group += 4 * step) {
        for (let at = group; at < group + step; at++) reflectFour(values, at, step)
      }
    }
  }
  return values
}

function reflectFour(values: Float32Array, first: number, step: number): void {
  const end = first + 4 * step
  let sum = 0
  for (let at = first; at < end; at += step) sum += values[at] as number
  for (let at = first; at < end; at += step) values[at] = sum / 2 - (values[at] as number)
}

export function transpose<Values extends Float32Array | Int8Array>(rows: Values, width: number) {
  const height = rows.length / width
  const columns = rows.slice() as Values
  for (let row = 0; row < height; row++) {
    for (let at = 0; at < width; at++) columns[at * height + row] = rows[row * width + at] as number
  }
  return columns
}
