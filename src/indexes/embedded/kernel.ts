// Loads the vector scan's inner loop, which kernel.wat writes in WebAssembly SIMD.
import { KERNEL_BASE64 } from './kernel-wasm.js'

/** Node has WebAssembly, but only TypeScript's browser library describes it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Memory: new (size: { initial: number }) => { readonly buffer: ArrayBuffer }
  Instance: new (module: object, imports: object) => { readonly exports: Pick<Kernel, 'dots'> }
}

export interface Kernel {
  readonly memory: ArrayBuffer
  /**
   * For each uint16 slot from `slots` to `slotsEnd` (at least one), writes to `out` the int32 dot
   * product of the int16 query and the int8 row at slot × stride. All are byte addresses.
   */
  dots(slots: number, slotsEnd: number, query: number, stride: number, out: number): void
}

/** A row's length must be a multiple of this. */
export const STEP_BYTES = 32
const PAGE_BYTES = 65_536

let compiled: object | undefined

export function createKernel(memoryBytes: number): Kernel {
  compiled ??= new WebAssembly.Module(Buffer.from(KERNEL_BASE64, 'base64'))
  const memory = new WebAssembly.Memory({ initial: Math.ceil(memoryBytes / PAGE_BYTES) })
  const { dots } = new WebAssembly.Instance(compiled, { env: { memory } }).exports
  return { memory: memory.buffer, dots }
}
