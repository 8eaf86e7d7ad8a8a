import { S3Client } from '@aws-sdk/client-s3'
import { s3Credentials, urls } from './urls.js'

export const client = new S3Client({
  endpoint: urls.s3,
  region: 'us-east-1',
  forcePathStyle: true,
  credentials: s3Credentials,
})
