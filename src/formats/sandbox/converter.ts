import { spawn } from 'node:child_process'
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { decodeText } from '../../support/decode.js'
import { JeongbonError } from '../../support/errors.js'
import { megabytes } from '../faults.js'
import type { Setup } from './messages.js'

const PLACEHOLDER = /\{(input|output|outdir)\}/g

/** Runs a user's command on a file, without a shell, and returns what it wrote. */
export async function convert(
  bytes: Buffer,
  fileName: string,
  argv: readonly string[],
  { scratchFolder, limits }: Setup,
): Promise<Buffer> {
  const bytesMax = limits.convertedBytesMax
  const uses = (name: string) => argv.some((argument) => argument.includes(`{${name}}`))
  // The document's own name never reaches the command, where it could pass for an option.
  const input = join(scratchFolder, `input${/^\.\w{1,16}$/.exec(extname(fileName))?.[0] ?? ''}`)
  const outdir = join(scratchFolder, 'out')
  const paths: Record<string, string> = { input, outdir, output: join(outdir, 'output') }
  const [program = '', ...rest] = argv.map((argument) =>
    argument.replace(PLACEHOLDER, (_, name: string) => paths[name] as string),
  )
  await mkdir(outdir, { recursive: true, mode: 0o700 })
  try {
    if (uses('input')) await writeFile(input, bytes)
    const printed = await run(program, rest, uses('input') ? undefined : bytes, bytesMax)
    const toFile = uses('output') || uses('outdir')
    const output = toFile ? await onlyFile(outdir, program, bytesMax) : printed
    if (output.length === 0) throw failed(program, 'wrote nothing')
    return output
  } finally {
    await rm(scratchFolder, { recursive: true, force: true })
  }
}

function run(
  program: string,
  rest: readonly string[],
  stdin: Buffer | undefined,
  bytesMax: number,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (!program) throw notStarted(program, 'the command is empty')
    const child = spawn(program, rest, { windowsHide: true })
    const chunks: Buffer[] = []
    let printedBytes = 0
    let complaints = Buffer.alloc(0)
    child.stdout.on('data', (chunk: Buffer) => {
      printedBytes += chunk.length
      if (printedBytes <= bytesMax) return void chunks.push(chunk)
      child.stdout.destroy()
      child.kill('SIGKILL')
      reject(outputTooLarge(program, bytesMax))
    })
    child.stderr.on('data', (chunk: Buffer) => {
      complaints = Buffer.concat([complaints, chunk]).subarray(-4096)
    })
    // A command may exit without reading its input; its exit status is what counts.
    child.stdin.on('error', () => {}).end(stdin)
    child.on('error', (error: NodeJS.ErrnoException) => reject(notStarted(program, error.code)))
    child.on('close', (status, signal) => {
      if (status === 0) return resolve(Buffer.concat(chunks))
      const lastLine = complaints.subarray(complaints.lastIndexOf('\n', -3) + 1)
      const said = withoutArguments(decodeText(lastLine), rest).trim().slice(0, 300)
      const ending = signal ? `was ended by ${signal}` : `exited with status ${status}`
      reject(failed(program, said ? `${ending}: ${said}` : ending))
    })
  })
}

/** An argument may be a password, and commands repeat their arguments when they fail. */
function withoutArguments(text: string, commandArguments: readonly string[]): string {
  return commandArguments
    .map((argument) => argument.slice(argument.indexOf('=') + 1))
    .filter((value) => value.length >= 4 && !value.startsWith('-'))
    .reduce((rest, value) => rest.replaceAll(value, '…'), text)
}

async function onlyFile(folder: string, program: string, bytesMax: number): Promise<Buffer> {
  const entries = await readdir(folder, { withFileTypes: true })
  const [file, ...others] = entries.filter((entry) => entry.isFile())
  if (!file) throw failed(program, 'wrote no output file')
  if (others.length > 0) throw failed(program, `wrote ${others.length + 1} files instead of one`)
  const path = join(folder, file.name)
  if ((await stat(path)).size > bytesMax) throw outputTooLarge(program, bytesMax)
  return readFile(path)
}

function failed(program: string, what: string): JeongbonError {
  return new JeongbonError('CONVERTER_FAILED', `was not converted: ${program} ${what}.`, {
    hint: 'Run the converter on the file yourself to see why, then correct the command or the file.',
  })
}

function notStarted(program: string, cause: string | undefined): JeongbonError {
  return new JeongbonError(
    'CONVERTER_NOT_STARTED',
    `was not converted: cannot start "${program}" (${cause}).`,
    {
      hint: 'Install the program or give its full path. No shell is used, so list the program and each argument separately.',
      retryable: true,
    },
  )
}

function outputTooLarge(program: string, bytesMax: number): JeongbonError {
  return new JeongbonError(
    'FILE_TOO_LARGE',
    `was not converted: ${program} wrote more than ${megabytes(bytesMax)}.`,
    { hint: 'Split it into smaller files.' },
  )
}
