import { checkOptions } from '../config/call-options.js'
import { UsageError } from '../support/errors.js'
import { nearestName } from '../support/spelling.js'

/** A value with no field names of ours inside. */
type Plain = string | number | boolean | Uint8Array | AbortSignal | ((...args: never[]) => unknown)

type KeysOf<Union> = Union extends unknown ? keyof Union : never
type ValueAt<Union, Key> = Union extends unknown
  ? Key extends keyof Union
    ? Union[Key]
    : never
  : never
type ItemOf<Value> = Value extends readonly (infer Item)[] ? Item : Value

/** `true` for a plain value or a free record. For an object, or a list of them, all its fields. */
export type ShapeOf<Value, Item = ItemOf<NonNullable<Value>>> = [Extract<Item, Plain>] extends [
  never,
]
  ? string extends KeysOf<Item>
    ? true
    : { readonly [Key in KeysOf<Item>]-?: ShapeOf<ValueAt<Item, Key>> }
  : true

type ArgumentShapes<Args> = { readonly [At in keyof Args]-?: ShapeOf<Args[At]> }

/** The shape of each argument of each call that returns a promise. */
export type CallShapes<Calls> = {
  readonly [Name in keyof Calls as Calls[Name] extends (...args: never[]) => AsyncIterable<unknown>
    ? never
    : Name]: Calls[Name] extends (...args: infer Args) => Promise<unknown>
    ? ArgumentShapes<Required<Args>>
    : CallShapes<Calls[Name]>
}

type Shape = true | { readonly [field: string]: Shape }
type Call = (...args: unknown[]) => Promise<unknown>

/**
 * Refuses a field that the shape lacks. Ignoring it would be unsafe: `reader` for `readers` would
 * publish a document to everyone. The values are checked by the code that uses them.
 */
export function checkFields(call: string, value: unknown, shape: Shape, path = ''): void {
  if (shape === true || typeof value !== 'object' || value === null) return
  if (Array.isArray(value)) {
    for (const item of value) checkFields(call, item, shape, path)
    return
  }
  for (const [name, inner] of Object.entries(value)) {
    if (inner === undefined) continue
    if (!Object.hasOwn(shape, name)) throw unknownField(call, path, name, Object.keys(shape))
    checkFields(call, inner, shape[name] as Shape, `${path}${name}.`)
  }
}

/** Replaces each call, also in groups such as `documents`, with one that checks its arguments first. */
export function checkCalls<Calls>(calls: Calls, shapes: CallShapes<Calls>, prefix = ''): void {
  const members = calls as Record<string, unknown>
  for (const [name, shape] of Object.entries<object>(shapes as Record<string, object>)) {
    if (!Array.isArray(shape)) {
      checkCalls(members[name], shape, `${prefix}${name}.`)
      continue
    }
    const call = members[name] as Call
    members[name] = async (...args: unknown[]) => {
      for (const [at, fields] of shape.entries()) checkFields(prefix + name, args[at], fields)
      // Options come last. A name in their place, as in `restore(file, 'acme')`, would be ignored.
      const options = args[shape.length - 1]
      if (typeof shape.at(-1) === 'object' && options != null) checkOptions(options)
      return call.apply(calls, args)
    }
  }
}

function unknownField(call: string, path: string, name: string, known: string[]): UsageError {
  const nearest = nearestName(name, known)
  const suggestion = nearest ? ` Did you mean "${path}${nearest}"?` : ''
  const message = `${call} does not know the field "${path}${name.slice(0, 100)}".${suggestion}`
  return new UsageError('OPTION_INVALID', message, {
    hint: `The fields here are ${known.toSorted().join(', ')}.`,
  })
}
