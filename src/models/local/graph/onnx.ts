import { PbfWriter } from 'pbf'

// Field numbers and type codes are those of onnx.proto.
const IR_VERSION = 8
const OPSETS = { '': 17, 'com.microsoft': 1 }
export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int64: 7 }

type Values = Float32Array | Uint8Array | Int8Array | BigInt64Array
type Attributes = Readonly<Record<string, number | { float: number } | readonly number[]>>
type Shape = readonly (number | string)[]

/**
 * Writes an ONNX model. A value is known by its name. Protobuf merges messages that follow each
 * other, so every node and constant is a piece of its own, and the whole is never copied.
 */
export class Graph {
  readonly pieces: Uint8Array[] = []
  #names = 0

  constructor() {
    const model = new PbfWriter()
    model.writeVarintField(1, IR_VERSION)
    for (const [domain, version] of Object.entries(OPSETS)) {
      nest(model, 8, () => {
        model.writeStringField(1, domain)
        model.writeVarintField(2, version)
      })
    }
    nest(model, 7, () => model.writeStringField(2, 'jeongbon'))
    this.pieces.push(model.finish())
  }

  input(name: string, type: keyof typeof ELEMENT_TYPES, shape: Shape): string {
    this.#append(11, (pbf) => writeValueInfo(pbf, name, ELEMENT_TYPES[type], shape))
    return name
  }

  output(name: string, value: string, shape: Shape): void {
    this.#node('Identity', [value], [name], {})
    this.#append(12, (pbf) => writeValueInfo(pbf, name, ELEMENT_TYPES.float32, shape))
  }

  constant(values: Values, shape: readonly number[] = [values.length]): string {
    const name = this.#newName()
    this.#append(5, (pbf) => {
      for (const size of shape) pbf.writeVarintField(1, size)
      pbf.writeVarintField(2, elementTypeOf(values))
      pbf.writeStringField(8, name)
      pbf.writeBytesField(9, new Uint8Array(values.buffer, values.byteOffset, values.byteLength))
    })
    return name
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), [])
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt))
  }

  /** `type` may start with its domain, as in `com.microsoft.Gelu`. '' leaves an input out. */
  op(type: string, inputs: readonly string[], attributes: Attributes = {}): string {
    return this.ops(type, inputs, 1, attributes)[0] as string
  }

  ops(type: string, inputs: readonly string[], count: number, attributes: Attributes = {}) {
    const outputs = Array.from({ length: count }, () => this.#newName())
    this.#node(type, inputs, outputs, attributes)
    return outputs
  }

  #node(type: string, inputs: readonly string[], outputs: string[], attributes: Attributes) {
    const dot = type.lastIndexOf('.')
    this.#append(1, (pbf) => {
      for (const input of inputs) pbf.writeStringField(1, input)
      for (const output of outputs) pbf.writeStringField(2, output)
      pbf.writeStringField(4, type.slice(dot + 1))
      for (const [name, value] of Object.entries(attributes)) {
        nest(pbf, 5, () => writeAttribute(pbf, name, value))
      }
      if (dot > 0) pbf.writeStringField(7, type.slice(0, dot))
    })
  }

  #append(field: number, write: (pbf: PbfWriter) => void): void {
    const model = new PbfWriter()
    nest(model, 7, () => nest(model, field, () => write(model)))
    this.pieces.push(model.finish())
  }

  #newName(): string {
    return `v${this.#names++}`
  }
}

function elementTypeOf(values: Values): number {
  if (values instanceof Float32Array) return ELEMENT_TYPES.float32
  if (values instanceof Uint8Array) return ELEMENT_TYPES.uint8
  return values instanceof Int8Array ? ELEMENT_TYPES.int8 : ELEMENT_TYPES.int64
}

function nest(pbf: PbfWriter, field: number, write: () => void): void {
  pbf.writeMessage(field, write, undefined)
}

function writeAttribute(pbf: PbfWriter, name: string, value: Attributes[string]): void {
  pbf.writeStringField(1, name)
  if (typeof value === 'number') {
    pbf.writeVarintField(3, value)
    pbf.writeVarintField(20, 2)
  } else if ('float' in value) {
    pbf.writeFloatField(2, value.float)
    pbf.writeVarintField(20, 1)
  } else {
    for (const item of value) pbf.writeVarintField(8, item)
    pbf.writeVarintField(20, 7)
  }
}

function writeValueInfo(pbf: PbfWriter, name: string, type: number, shape: Shape): void {
  const writeSize = (size: number | string) =>
    typeof size === 'number' ? pbf.writeVarintField(1, size) : pbf.writeStringField(2, size)
  const writeTensorType = () => {
    pbf.writeVarintField(1, type)
    nest(pbf, 2, () => {
      for (const size of shape) nest(pbf, 1, () => writeSize(size))
    })
  }
  pbf.writeStringField(1, name)
  nest(pbf, 2, () => nest(pbf, 1, writeTensorType))
}
