import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { get, Problem, post } from '../api/client.js'
import { useChange } from '../api/hooks.js'
import type { DocumentSummary, Failure, History, SyncReport } from '../api/types.js'
import { Dialog, Opener } from '../parts/dialog.js'
import { Field, Form, Select } from '../parts/form.js'
import { Icon } from '../parts/icon.js'
import { Fault } from '../parts/states.js'
import { principalsIn, t } from '../shell/words.js'
import { isHeld } from './allow-widening.js'
import { Failures, Outcome } from './outcome.js'

type Readers = 'kept' | readonly string[] | undefined

interface Batch {
  readonly files: readonly File[]
  readonly readers: Readers
  readonly allowWidening: boolean
}

/** An upload without readers is for everyone, so a replacement repeats today's. */
async function keptReaders(id: string, connector: string): Promise<readonly string[] | undefined> {
  const known = await get<History>('documents/history', { id, connector }).catch(
    (error: Problem) => {
      if (error.code !== 'DOCUMENT_NOT_FOUND') throw error
    },
  )
  // A held upload that nobody may read has no readers to keep.
  if (!known || (known.failure && isHeld(known.failure) && known.readers[0]?.length === 0))
    return undefined
  // One that never got through is closed to all, which was nobody's choice.
  const isUnclear = known.readers.length > 1 || known.events.length === 0
  if (isUnclear) throw new Problem('READERS_UNCLEAR')
  return known.readers[0]
}

async function upload(
  file: File,
  id: string,
  connector: string,
  chosen: Readers,
  allowWidening: boolean,
): Promise<SyncReport> {
  const readers = chosen === 'kept' ? await keptReaders(id, connector) : chosen
  const body = new FormData()
  for (const [name, value] of Object.entries({ file, id, connector })) body.set(name, value)
  if (readers) body.set('readers', JSON.stringify(readers))
  if (allowWidening) body.set('allowWidening', 'true')
  return post('documents', body)
}

function sumOf(sum: SyncReport | undefined, one: SyncReport): SyncReport {
  if (!sum) return one
  const counts = Object.entries(one.documents).map(([name, value]) => [
    name,
    value + sum.documents[name as keyof SyncReport['documents']],
  ])
  return {
    ...one,
    documents: Object.fromEntries(counts),
    embedded: sum.embedded + one.embedded,
    reused: sum.reused + one.reused,
    warnings: [...sum.warnings, ...one.warnings],
    switchedOff: [...(sum.switchedOff ?? []), ...(one.switchedOff ?? [])],
  }
}

export function Upload({ replacing }: { replacing?: DocumentSummary }): VNode {
  const title = replacing ? t('새 판 올리기', 'Upload a new edition') : t('문서 올리기', 'Upload')
  return (
    <Opener class="primary" label={[<Icon key="icon" name="upload" />, title]}>
      {(close) => (
        <Dialog title={title} onClose={close}>
          <UploadForm replacing={replacing} />
        </Dialog>
      )}
    </Opener>
  )
}

function UploadForm({ replacing }: { replacing?: DocumentSummary }): VNode {
  const [access, setAccess] = useState('kept')
  const [progress, setProgress] = useState({ value: 0, max: 1 })
  const { run, isBusy, result, error } = useChange(
    async ({ files, readers, allowWidening }: Batch) => {
      const connector = replacing?.connector ?? 'api'
      const failures: Failure[] = []
      const held: File[] = []
      let sum: SyncReport | undefined
      for (const [at, file] of files.entries()) {
        setProgress({ value: at + 0.5, max: files.length })
        const document = replacing?.document ?? file.name.normalize('NFC')
        try {
          sum = sumOf(sum, await upload(file, document, connector, readers, allowWidening))
        } catch (error) {
          const { code, message } = error as Problem
          failures.push({ connector, document, code: code as Failure['code'], message })
          if (isHeld(failures.at(-1) as Failure)) held.push(file)
        }
      }
      return { sum, failures, held, readers }
    },
  )
  const submit = (form: FormData): Promise<unknown> => {
    const named = access === 'named' ? principalsIn(String(form.get('readers'))) : undefined
    const files = form.getAll('files') as File[]
    return run({ files, readers: access === 'kept' ? access : named, allowWidening: false })
  }
  return (
    <Form class="stack" onSubmit={(_, form) => submit(new FormData(form))}>
      <Field
        label={t('파일', 'Files')}
        hint={t(
          '한글, PDF, Word, Excel, PowerPoint, 마크다운. 같은 이름으로 올렸던 문서는 새 판으로 바뀝니다.',
          'HWP, PDF, Word, Excel, PowerPoint or Markdown. It replaces an upload of the same name.',
        )}
      >
        <input type="file" name="files" multiple={!replacing} required />
      </Field>
      <Select
        label={t('열람 권한', 'Readers')}
        value={access}
        onChange={setAccess}
        options={[
          [
            'kept',
            replacing
              ? t('지금 그대로', 'As they are')
              : t('지금 그대로 (새 문서는 모든 직원)', 'As they are (everyone, if it is new)'),
          ],
          ['everyone', t('모든 직원', 'Everyone')],
          ['named', t('지정한 사람과 그룹만', 'Only these people and groups')],
        ]}
      />
      {access === 'named' && (
        <Field
          label={t('사람과 그룹', 'People and groups')}
          hint={t('쉼표로 구분합니다.', 'Separated by commas.')}
        >
          <input name="readers" required defaultValue={replacing?.readers[0]?.join(', ')} />
        </Field>
      )}
      {isBusy && <progress aria-label={t('올리는 중', 'Uploading')} {...progress} />}
      <Fault error={error} />
      {result?.sum && (
        <Outcome
          of={{
            ...result.sum,
            documents: { ...result.sum.documents, failed: result.failures.length },
          }}
        />
      )}
      <Failures of={result?.failures ?? []} />
      <div class="row end">
        {result && result.held.length > 0 && (
          <button
            type="button"
            disabled={isBusy}
            onClick={() =>
              run({ files: result.held, readers: result.readers, allowWidening: true })
            }
          >
            {t('열람 범위 확대 승인', 'Allow wider access')}
          </button>
        )}
        <button type="submit" class="primary" aria-busy={isBusy}>
          {t('올리기', 'Upload files')}
        </button>
      </div>
    </Form>
  )
}
