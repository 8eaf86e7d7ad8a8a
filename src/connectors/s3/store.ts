import { addAbortSignal, type Readable } from 'node:stream'
import {
  type _Object,
  GetObjectCommand,
  ListObjectsV2Command,
  S3Client,
  type S3ServiceException,
} from '@aws-sdk/client-s3'
import type { Environment } from '../../support/context.js'
import { faultOf, JeongbonError, messageOf } from '../../support/errors.js'
import { parseS3, type S3Address } from '../location.js'
import type { StoreType } from '../registry.js'
import type { ConnectorSettings } from '../settings.js'
import { collect, type StoredFile } from '../store.js'

const CONNECT_TIMEOUT_MS = 10_000
const IDLE_TIMEOUT_MS = 60_000

type S3Settings = ConnectorSettings['s3']

export const openStore: StoreType = (location, { settings, context }) => {
  const { bucket, key: root } = parseS3(location)
  const client = clientOf(settings.s3, context.env)
  // With the slash, so that `hr` does not take in `hr-old/`.
  const prefix = root === '' ? '' : `${root}/`
  const fileOf = (path: string, { Key, ETag, Size = 0 }: Listed): StoredFile => ({
    path: path.normalize('NFC'),
    sizeBytes: Size,
    stamp: `${ETag}:${Size}`,
    fresh: !ETag,
    stream: (signal) => download(client, { bucket, key: Key }, ETag, signal),
  })

  return {
    async inventory(ignores, signal) {
      const files: StoredFile[] = []
      try {
        let isFolder = root === ''
        for await (const object of objectsUnder(client, { bucket, key: prefix }, signal)) {
          isFolder = true
          const file = fileOf(object.Key.slice(prefix.length), object)
          if (!object.Key.endsWith('/') && !ignores(file.path)) files.push(file)
        }
        if (isFolder) return { files, gaps: [], single: false }
        for await (const object of objectsUnder(client, { bucket, key: root }, signal)) {
          if (object.Key !== root) continue
          const name = root.slice(root.lastIndexOf('/') + 1)
          return { files: [fileOf(name, object)], gaps: [], single: true }
        }
        return { files, gaps: [], single: false }
      } catch (cause) {
        signal?.throwIfAborted()
        const gap = { document: location, ...faultOf(s3Error('list', location, cause)) }
        return { files, gaps: [gap], single: false }
      }
    },
    close: () => client.destroy(),
  }
}

export async function readObject(
  location: string,
  settings: S3Settings,
  env: Environment,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const client = clientOf(settings, env)
  try {
    return await collect(location, download(client, parseS3(location), undefined, signal))
  } finally {
    client.destroy()
  }
}

/** Without keys in the environment, the client looks for a profile or a role, as AWS tools do. */
function clientOf(settings: S3Settings, env: Environment): S3Client {
  const endpoint = settings?.endpoint ?? (env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL)
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env
  return new S3Client({
    region: settings?.region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1'),
    followRegionRedirects: !endpoint,
    forcePathStyle: settings?.pathStyle ?? Boolean(endpoint),
    requestHandler: { connectionTimeout: CONNECT_TIMEOUT_MS, socketTimeout: IDLE_TIMEOUT_MS },
    ...(endpoint && { endpoint }),
    ...(env.AWS_PROFILE && { profile: env.AWS_PROFILE }),
    ...(accessKeyId &&
      secretAccessKey && {
        credentials: { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN },
      }),
  })
}

type Listed = _Object & { Key: string }

async function* objectsUnder(
  client: S3Client,
  { bucket, key: prefix }: S3Address,
  abortSignal: AbortSignal | undefined,
): AsyncIterable<Listed> {
  const tokens = new Set<string>()
  const seen = new Set<string>()
  for (let token: string | undefined; ; ) {
    const request = { Bucket: bucket, Prefix: prefix, ContinuationToken: token }
    const page = await client.send(new ListObjectsV2Command({ ...request, EncodingType: 'url' }), {
      abortSignal,
    })
    const objects = page.Contents ?? []
    // A proxy's page or a reply cut short can arrive with status 200, and parse as no keys.
    if (page.IsTruncated === undefined || (page.KeyCount ?? 0) > objects.length) {
      throw new Error('the reply is not a whole listing')
    }
    for (const object of objects) {
      const written = object.Key ?? ''
      const key = page.EncodingType ? decodeURIComponent(written.replaceAll('+', ' ')) : written
      if (!key.startsWith(prefix)) throw new Error('the reply holds a key outside the prefix')
      if (!seen.has(key)) yield { ...object, Key: key }
      seen.add(key)
    }
    if (!page.IsTruncated) return
    token = page.NextContinuationToken
    if (!token || tokens.has(token)) throw new Error('the server does not give the next page')
    tokens.add(token)
  }
}

/** With `etag`, the bytes are those that were listed, so the change token stays true of them. */
async function* download(
  client: S3Client,
  { bucket, key }: S3Address,
  etag: string | undefined,
  abortSignal: AbortSignal | undefined,
): AsyncIterable<Uint8Array> {
  try {
    const command = new GetObjectCommand({ Bucket: bucket, Key: key, IfMatch: etag })
    const body = (await client.send(command, { abortSignal })).Body as Readable
    yield* abortSignal ? addAbortSignal(abortSignal, body) : body
  } catch (cause) {
    abortSignal?.throwIfAborted()
    throw s3Error('read', `s3://${bucket}/${key}`, cause)
  }
}

const CHECK_KEYS = 'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.'
const ADVICE: Readonly<Record<string, readonly [reason: string, hint: string]>> = {
  CredentialsProviderError: ['there are no credentials', CHECK_KEYS],
  InvalidAccessKeyId: ['the access key is unknown', CHECK_KEYS],
  SignatureDoesNotMatch: ['the secret key is wrong', CHECK_KEYS],
  ExpiredToken: ['the credentials have expired', CHECK_KEYS],
  AccessDenied: ['access is denied', 'Grant s3:ListBucket and s3:GetObject to these credentials.'],
  NoSuchBucket: ['there is no such bucket', 'Check its name, the endpoint and the region.'],
  NoSuchKey: ['there is no such object', 'Check the key; if it has just been deleted, sync again.'],
  InvalidObjectState: ['it is archived', 'Restore it, or leave it out with the exclude setting.'],
  PreconditionFailed: ['it changed during the sync', 'Sync again.'],
}

function s3Error(action: 'list' | 'read', location: string, cause: unknown): JeongbonError {
  const { name, code, $metadata } = cause as Partial<S3ServiceException & { code: string }>
  const status = $metadata?.httpStatusCode ?? 0
  // A server's own words can repeat the access key, so only its error code is shown.
  const told = status >= 300 ? `status ${status}, ${name}` : messageOf(cause).split('\n')[0] || code
  const [reason, hint] = ADVICE[name ?? ''] ?? [
    told,
    'Check the endpoint (s3.endpoint or AWS_ENDPOINT_URL), the region and the network.',
  ]
  return new JeongbonError(
    action === 'list' ? 'SOURCE_UNREADABLE' : 'FILE_UNREADABLE',
    `Cannot ${action} ${location}: ${reason}.`,
    { hint, retryable: status < 400 || status >= 500 || status === 412 || status === 429, cause },
  )
}
