import { createKernel, type Kernel, STEP_BYTES } from './kernel.js'

const SHARED_KERNEL_BYTES = 512 * 1024

/** A unit query at this scale cannot overflow an int32 sum below 260,000 dimensions. */
export const QUERY_SCALE = 32_767

/** The bytes of one stored vector. */
export function strideOf(dimensions: number): number {
  return Math.ceil(dimensions / STEP_BYTES) * STEP_BYTES
}

/** Writes the vector as int8, and returns the scale that gives that row unit length. */
export function quantiseRow(vector: Float32Array, row: Int8Array): number {
  let largest = 0
  for (let at = 0; at < vector.length; at++)
    largest = Math.max(largest, Math.abs(vector[at] as number))
  let squares = 0
  for (let at = 0; at < vector.length; at++) {
    const value = Math.floor(((vector[at] as number) * 127) / largest + 0.5)
    row[at] = value
    squares += value * value
  }
  return squares > 0 ? 1 / Math.sqrt(squares) : 0
}

export function quantiseQuery(vector: Float32Array): Int16Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0))
  const query = new Int16Array(strideOf(vector.length))
  query.set(Array.from(vector, (value) => Math.round((value / length) * QUERY_SCALE)))
  return query
}

/** Dot products of a query with the rows in some slots; valid until the next scan. */
export type Scan = (query: Int16Array, slots: Uint16Array) => Int32Array

let sharedKernel: Kernel | undefined

/**
 * Each WebAssembly memory reserves gigabytes of address space, so only a large segment keeps its
 * rows in its own. Small ones are copied into a shared memory for each scan.
 */
export function createScan(rows: Uint8Array, stride: number): Scan {
  const count = rows.length / stride
  const bytes = rows.length + stride * 2 + count * 6
  if (bytes > SHARED_KERNEL_BYTES) return load(createKernel(bytes), rows, stride)
  return scanInSharedKernel(rows, stride)
}

function scanInSharedKernel(rows: Uint8Array, stride: number): Scan {
  return (query, slots) => {
    sharedKernel ??= createKernel(SHARED_KERNEL_BYTES)
    return load(sharedKernel, rows, stride)(query, slots)
  }
}

function load({ memory, dots }: Kernel, rows: Uint8Array, stride: number): Scan {
  new Uint8Array(memory).set(rows)
  const queryAt = rows.length
  const outAt = queryAt + stride * 2
  const slotsAt = outAt + (rows.length / stride) * 4
  return (query, slots) => {
    new Int16Array(memory, queryAt).set(query)
    new Uint16Array(memory, slotsAt).set(slots)
    if (slots.length > 0) dots(slotsAt, slotsAt + slots.byteLength, queryAt, stride, outAt)
    return new Int32Array(memory, outAt, slots.length)
  }
}
