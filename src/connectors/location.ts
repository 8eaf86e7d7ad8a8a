import { realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { UsageError } from '../support/errors.js'
import type { ConnectorSettings } from './settings.js'

export interface S3Address {
  readonly bucket: string
  /** As written, with no percent-decoding, and without a closing slash. */
  readonly key: string
}

export function isS3(location: string): boolean {
  return /^s3:\/\//i.test(location)
}

export function parseS3(url: string): S3Address {
  const [bucket = '', ...names] = url.slice('s3://'.length).split('/')
  if (!/^[\w.-]{1,255}$/.test(bucket)) {
    // Not quoted, since a malformed URL may hold a password.
    throw new UsageError('LOCATION_INVALID', 'The s3:// URL has no valid bucket name.', {
      hint: 'Write s3://bucket/folder. Credentials and the endpoint go in the environment.',
    })
  }
  while (names.at(-1) === '') names.pop()
  return { bucket, key: names.join('/') }
}

/** The real absolute path, or a normalised `s3://` URL. A missing path resolves too. */
export function resolveLocation(path: string, base: string): string {
  if (isS3(path)) {
    const { bucket, key } = parseS3(path)
    return key === '' ? `s3://${bucket}` : `s3://${bucket}/${key}`
  }
  const scheme = /^([a-z][a-z\d+]+):\/\//i.exec(path)?.[1]
  if (scheme) {
    throw new UsageError('LOCATION_INVALID', `Cannot read from a ${scheme}:// address.`, {
      hint: 'Give a folder, a file or an s3:// URL.',
    })
  }
  if (isS3(base) && !path.startsWith('/')) {
    return resolveLocation(`${base}/${path.replace(/^\.\//, '')}`, '')
  }
  return realLocation(resolve(base, path))
}

/** Where a connector's files are, and its manifest. A path may name the manifest itself. */
export function sourceOf({ path, manifest }: ConnectorSettings): {
  root: string
  manifest?: string
} {
  const root = resolveLocation(path, '')
  if (manifest) return { root, manifest: resolveLocation(manifest, root) }
  return isManifestName(basename(root)) ? { root: dirname(root), manifest: root } : { root }
}

export function isManifestName(name: string): boolean {
  return /^manifest\.(?:json|csv|tsv)$/i.test(name)
}

/** Resolves the links in as much of the path as exists, so an unmounted root keeps its name. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    const parent = dirname(path)
    return parent === path ? path : join(realLocation(parent), basename(path))
  }
}
