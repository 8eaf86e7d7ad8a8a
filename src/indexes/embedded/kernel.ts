// The vector scan's inner loop in WebAssembly SIMD, assembled here so that no build step is needed.

type Code = readonly number[]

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

const [I32, V128] = [0x7f, 0x7b]
const LOCALS = { slots: 0, slotsEnd: 1, query: 2, stride: 3, out: 4, row: 5, end: 6, at: 7, sum: 8 }
type Local = keyof typeof LOCALS

function unsigned(value: number): Code {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >> 7)]
}

const sized = (code: Code): Code => [...unsigned(code.length), ...code]
const name = (text: string): Code => sized([...Buffer.from(text)])
const section = (id: number, only: Code): Code => [id, ...sized([1, ...only])]

const get = (local: Local): Code => [0x20, LOCALS[local]]
const set = (local: Local, value: Code): Code => [...value, 0x21, LOCALS[local]]
const constant = (value: number): Code => [0x41, (value & 0x7f) | 0x80, value >> 7]
const add = (left: Code, right: Code): Code => [...left, ...right, 0x6a]
const multiply = (left: Code, right: Code): Code => [...left, ...right, 0x6c]
const below = (left: Local, right: Local): Code => [...get(left), ...get(right), 0x49]
const advance = (local: Local, bytes: number): Code => set(local, add(get(local), constant(bytes)))
const loadUint16 = (address: Local): Code => [...get(address), 0x2f, 0, 0]
const storeInt32 = (address: Local, value: Code): Code => [...get(address), ...value, 0x36, 0, 0]
const doWhile = (body: Code[], test: Code): Code => [
  0x03,
  0x40,
  ...body.flat(),
  ...test,
  0x0d,
  0,
  0x0b,
]

const simd = (opcode: number, ...operands: Code[]): Code => [
  ...operands.flat(),
  0xfd,
  ...unsigned(opcode),
]
const zeroLanes = simd(0x11, constant(0))
const loadLanes = (address: Local, offset: number): Code => [...simd(0x00, get(address)), 0, offset]
const loadWidened = (address: Local, offset: number): Code => [
  ...simd(0x01, get(address)),
  0,
  offset,
]
const addLanes = (left: Code, right: Code): Code => simd(0xae, left, right)
const dotLanes = (left: Code, right: Code): Code => simd(0xba, left, right)
const lane = (index: number): Code => [...simd(0x1b, get('sum')), index]

const product = (offset: number): Code =>
  dotLanes(loadWidened('row', offset), loadLanes('at', offset * 2))

const BODY = doWhile(
  [
    set('row', multiply(loadUint16('slots'), get('stride'))),
    set('end', add(get('row'), get('stride'))),
    set('at', get('query')),
    set('sum', zeroLanes),
    doWhile(
      [
        set('sum', addLanes(get('sum'), [0, 8, 16, 24].map(product).reduce(addLanes))),
        advance('row', STEP_BYTES),
        advance('at', STEP_BYTES * 2),
      ],
      below('row', 'end'),
    ),
    storeInt32('out', [0, 1, 2, 3].map(lane).reduce(add)),
    advance('slots', 2),
    advance('out', 4),
  ],
  below('slots', 'slotsEnd'),
)

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0]
const SIGNATURE = section(1, [0x60, ...sized([I32, I32, I32, I32, I32]), 0])
const IMPORTED_MEMORY = section(2, [...name('env'), ...name('memory'), 0x02, 0, 0])
const FUNCTION = section(3, [0])
const EXPORT = section(7, [...name('dots'), 0x00, 0])
const CODE = section(10, sized([2, 3, I32, 1, V128, ...BODY, 0x0b]))

let compiled: object | undefined

export function createKernel(memoryBytes: number): Kernel {
  compiled ??= new WebAssembly.Module(
    Uint8Array.from([HEADER, SIGNATURE, IMPORTED_MEMORY, FUNCTION, EXPORT, CODE].flat()),
  )
  const memory = new WebAssembly.Memory({ initial: Math.ceil(memoryBytes / PAGE_BYTES) })
  const { dots } = new WebAssembly.Instance(compiled, { env: { memory } }).exports
  return { memory: memory.buffer, dots }
}
