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
    : { readonly [Key in KeysOf<Item>]-?: FieldShape<ValueAt<Item, Key>> }
  : true

/** A field that takes one primitive type only is listed with that type's name, unless the call checks it. */
type FieldShape<Value, Given = NonNullable<Value>> = [Given] extends [boolean]
  ? 'boolean' | true
  : [Given] extends [number]
    ? 'number'
    : [Given] extends [string]
      ? 'string' | true
      : ShapeOf<Value>

type ArgumentShapes<Args> = { readonly [At in keyof Args]-?: ShapeOf<Args[At]> }

/** The shape of each argument of each call that returns a promise. */
export type CallShapes<Calls> = {
  readonly [Name in keyof Calls as Calls[Name] extends (...args: never[]) => AsyncIterable<unknown>
    ? never
    : Name]: Calls[Name] extends (...args: infer Args) => Promise<unknown>
    ? ArgumentShapes<Required<Args>>
    : CallShapes<Calls[Name]>
}

const WANTED = { boolean: 'true or false', number: 'a number', string: 'a string' }

type Shape = true | keyof typeof WANTED | { readonly [field: string]: Shape }
type Call = (...args: unknown[]) => Promise<unknown>

/**
 * Refuses a field that the shape lacks, or that has another type. Going on would be unsafe: `reader`
 * for `readers` would publish a document to everyone, and `allowMassDelete: 'false'` would count as
 * true. Which values of its type a field takes is checked by the code that uses it.
 */
export function checkFields(call: string, value: unknown, shape: Shape, path = ''): void {
  if (shape === true || value === null) return
  if (typeof shape === 'string') {
    if (typeof value !== shape) throw wrongType(call, path.slice(0, -1), value, WANTED[shape])
    return
  }
  if (typeof value !== 'object') return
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

function wrongType(call: string, field: string, value: unknown, wanted: string): UsageError {
  const type = Array.isArray(value) ? 'list' : typeof value
  const given = `${type === 'object' ? 'an' : 'a'} ${type}`
  return new UsageError('OPTION_INVALID', `${call} takes ${wanted} as "${field}", not ${given}.`, {
    hint: 'Convert a value from a form, a URL or an environment variable first.',
  })
}

function unknownField(call: string, path: string, name: string, known: string[]): UsageError {
  const nearest = nearestName(name, known)
  const suggestion = nearest ? ` Did you mean "${path}${nearest}"?` : ''
  const message = `${call} does not know the field "${path}${name.slice(0, 100)}".${suggestion}`
  return new UsageError('OPTION_INVALID', message, {
    hint: `The fields here are ${known.toSorted().join(', ')}.`,
  })
}
