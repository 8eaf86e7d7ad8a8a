import { JeongbonError, messageOf, UsageError } from '../../support/errors.js'
import type { Endpoint } from './endpoint.js'

// These errors carry no `cause`: a client's own error holds the request, credentials included.

const DETAIL_CHARACTERS_MAX = 400

/** For a request that got no reply. */
export function networkFault(endpoint: Endpoint, error: unknown): JeongbonError {
  // `fetch` hides the reason behind "fetch failed".
  const reason = error instanceof Error && error.cause instanceof Error ? error.cause : error
  const detail = printable(endpoint, messageOf(reason) || 'no connection')
  if (/certificate|SSL routines/i.test(detail)) {
    return new JeongbonError('INDEX_UNTRUSTED', `No trusted TLS to ${endpoint.label}: ${detail}.`, {
      hint: 'Check http or https in index.url, and name the PEM file of its authority in index.ca.',
    })
  }
  return new JeongbonError('INDEX_UNREACHABLE', `Cannot reach ${endpoint.label}: ${detail}.`, {
    hint: 'Start the server, correct index.url or raise index.timeoutMs, then try again.',
    retryable: true,
  })
}

/** For a reply with an error status; `reason` is the server's own explanation. */
export function statusFault(endpoint: Endpoint, status: number, reason: string): JeongbonError {
  const message = `${endpoint.label} answered ${status}: ${printable(endpoint, reason)}.`
  if (
    status === 507 ||
    /flood.stage|read.only.allow.delete|no space left|disk is full/i.test(reason)
  ) {
    return new JeongbonError('INDEX_FULL', message, {
      hint: 'Free some disk space on the server, then run the command again.',
      retryable: true,
    })
  }
  if (status === 401 || (status === 403 && !reason.includes('cluster_block'))) {
    return new JeongbonError('INDEX_UNAUTHORISED', message, {
      hint: 'Check index.username with JEONGBON_INDEX_PASSWORD, or JEONGBON_INDEX_API_KEY, and its privileges.',
    })
  }
  if (status === 408 || status === 429 || status >= 500) {
    return new JeongbonError(status === 429 ? 'INDEX_BUSY' : 'INDEX_UNREACHABLE', message, {
      hint: "Run the command again; if it keeps failing, read the server's log.",
      retryable: true,
    })
  }
  return new JeongbonError('INDEX_REJECTED', message, {
    hint: 'Check that index.type and index.url name the right server, and that its version is supported.',
  })
}

/** For a success that is not this product's, such as a login page or another service. */
export function strangerFault(endpoint: Endpoint): JeongbonError {
  return new JeongbonError('INDEX_REJECTED', `Something other than ${endpoint.label} answered.`, {
    hint: 'Correct index.type or index.url.',
  })
}

/** Another process dropped the index during a write; repeating the write creates it again. */
export function vanishedFault(endpoint: Endpoint, name: string): JeongbonError {
  return new JeongbonError('INDEX_VANISHED', `${name} disappeared from ${endpoint.label}.`, {
    hint: 'Run the command again.',
    retryable: true,
  })
}

export function checkDimensions(holder: string, dimensions: number, dimensionsMax: number): void {
  if (dimensions <= dimensionsMax) return
  throw new UsageError(
    'INDEX_REJECTED',
    `${holder} holds at most ${dimensionsMax} dimensions, not ${dimensions}.`,
    { hint: 'Choose an embedding model with fewer dimensions.' },
  )
}

function printable({ secrets }: Endpoint, text: string): string {
  const safe = secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), text)
  return safe.slice(0, DETAIL_CHARACTERS_MAX).replace(/\s+/g, ' ').trim().replace(/\.$/, '')
}
