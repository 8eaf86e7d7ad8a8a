import { randomUUID } from 'node:crypto'
import {
  CreateBucketCommand,
  DeleteBucketCommand,
  DeleteObjectCommand,
  PutObjectCommand,
} from '@aws-sdk/client-s3'
import { afterAll, beforeAll, vi } from 'vitest'
import { connectorContract, holding, withFrontMatter } from '../connectors/contract.js'
import { client } from './s3-client.js'
import { s3Credentials, urls } from './urls.js'
import { useServer } from './use-server.js'

const Bucket = `jeongbon-${randomUUID()}`
const stored = new Set<string>()

function put(Key: string, Body: string) {
  stored.add(Key)
  return client.send(new PutObjectCommand({ Bucket, Key, Body }))
}

const remove = (Key: string) => client.send(new DeleteObjectCommand({ Bucket, Key }))

useServer('s3')

beforeAll(async () => {
  // A server that has just started says that it is healthy before it can store anything.
  const patience = { timeout: 120_000, interval: 1_000 }
  await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket })), patience)
  await vi.waitFor(() => put('ready', 'x'), patience)
})

afterAll(async () => {
  for (const key of stored) await remove(key)
  await client.send(new DeleteBucketCommand({ Bucket }))
  client.destroy()
})

connectorContract(() => {
  const prefix = randomUUID()
  const env = {
    AWS_ENDPOINT_URL: urls.s3,
    AWS_ACCESS_KEY_ID: s3Credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: s3Credentials.secretAccessKey,
  }
  return {
    settings: { type: 's3', path: `s3://${Bucket}/${prefix}` },
    env,
    hold: holding(
      (id, document) => put(`${prefix}/${id}`, withFrontMatter(document)),
      (id) => remove(`${prefix}/${id}`),
    ),
    disconnect() {
      env.AWS_SECRET_ACCESS_KEY = 'revoked'
      return () => {
        env.AWS_SECRET_ACCESS_KEY = s3Credentials.secretAccessKey
      }
    },
  }
})
