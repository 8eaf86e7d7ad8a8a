import { closeSync, fstatSync, openSync, readSync } from 'node:fs'

const HEADER_BYTES_MAX = 16 << 20
const KEPT_VALUES_MAX = 2 ** 22
const VALUE_BYTES: Readonly<Record<string, number>> = { F32: 4, BF16: 2, F16: 2 }
/** A model with a head keeps its encoder under one of these names. */
const ENCODER_PREFIXES = ['', 'model.', 'bert.', 'roberta.']

interface Entry {
  readonly dtype: string
  readonly shape: readonly number[]
  readonly data_offsets: readonly [number, number]
}

/** A file of named tensors, read piece by piece and widened to 32-bit floats. */
export class Safetensors {
  readonly #descriptor: number
  readonly #dataStart: number
  readonly #entries: Readonly<Record<string, Entry>>
  /** By their place in the file. A few thousand tokens make up nearly all text. */
  readonly #keptRows = new Map<number, Float32Array>()

  constructor(file: string) {
    this.#descriptor = openSync(file, 'r')
    try {
      const headerBytes = Number(this.#fill(Buffer.alloc(8), 0).readBigUInt64LE())
      if (headerBytes > Math.min(HEADER_BYTES_MAX, fstatSync(this.#descriptor).size)) {
        throw new Error('its weights are not a safetensors file (a Git LFS pointer, perhaps)')
      }
      this.#entries = JSON.parse(this.#fill(Buffer.alloc(headerBytes), 8).toString())
      this.#dataStart = 8 + headerBytes
    } catch (error) {
      this.close()
      throw error
    }
  }

  has(name: string): boolean {
    return ENCODER_PREFIXES.some((prefix) => prefix + name in this.#entries)
  }

  shape(name: string): readonly number[] {
    return this.#entry(name).shape
  }

  values(name: string): Float32Array {
    const { dtype, data_offsets } = this.#entry(name)
    const [start, end] = data_offsets
    return widen(this.#fill(new Uint8Array(end - start), this.#dataStart + start), dtype)
  }

  /** Some rows of a matrix, one after another. */
  rows(name: string, indexes: readonly number[]): Float32Array {
    const { dtype, shape, data_offsets } = this.#entry(name)
    const [height = 0, width = 0] = shape
    const rowBytes = width * (VALUE_BYTES[dtype] as number)
    const values = new Float32Array(indexes.length * width)
    for (const [at, index] of indexes.entries()) {
      if (!(index < height)) throw new Error('its tokenizer has tokens that its weights lack')
      const position = this.#dataStart + data_offsets[0] + index * rowBytes
      let row = this.#keptRows.get(position)
      if (!row) {
        if (this.#keptRows.size * width >= KEPT_VALUES_MAX) this.#keptRows.clear()
        row = widen(this.#fill(new Uint8Array(rowBytes), position), dtype)
        this.#keptRows.set(position, row)
      }
      values.set(row, at * width)
    }
    return values
  }

  close(): void {
    closeSync(this.#descriptor)
  }

  #entry(name: string): Entry {
    const entry = ENCODER_PREFIXES.map((prefix) => this.#entries[prefix + name]).find(Boolean)
    if (!entry) throw new Error(`its weights lack ${name}`)
    if (!VALUE_BYTES[entry.dtype]) throw new Error(`its ${name} is of type ${entry.dtype}`)
    return entry
  }

  #fill<Bytes extends Uint8Array>(bytes: Bytes, position: number): Bytes {
    if (readSync(this.#descriptor, bytes, 0, bytes.length, position) < bytes.length) {
      throw new Error('its safetensors file is cut short')
    }
    return bytes
  }
}

function widen({ buffer }: Uint8Array, dtype: string): Float32Array {
  if (dtype === 'F32') return new Float32Array(buffer)
  const halves = new Uint16Array(buffer)
  const values = new Float32Array(halves.length)
  const bits = new Uint32Array(values.buffer)
  for (let at = 0; at < halves.length; at++) {
    const half = halves[at] as number
    if (dtype === 'BF16') bits[at] = half << 16
    else {
      // With its fields moved into place, a half is a float whose exponent is 112 too small.
      bits[at] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13)
      values[at] = (values[at] as number) * 2 ** 112
    }
  }
  return values
}
