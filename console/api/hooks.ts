import { useEffect, useState } from 'preact/hooks'
import { changes, get, noteChange } from './client.js'
import { useStore } from './store.js'

export interface Load<Data> {
  readonly data?: Data
  readonly error?: unknown
  reload(): void
}

/** Loads anew when `input` changes. What an earlier input loaded is never shown for a later one. */
export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  input: unknown,
  refresh?: unknown,
): Load<Data> {
  const [attempt, setAttempt] = useState(0)
  const key = JSON.stringify([input, attempt])
  const [state, setState] = useState<{ key?: string; data?: Data; error?: unknown }>({})
  useEffect(() => {
    const stop = new AbortController()
    load(stop.signal).then(
      (data) => stop.signal.aborted || setState({ key, data }),
      (error: unknown) => stop.signal.aborted || setState({ key, error }),
    )
    return () => stop.abort()
  }, [key, refresh])
  return { ...(state.key === key && state), reload: () => setAttempt(attempt + 1) }
}

/** A GET that follows what the admin changes. */
export function useGet<Data>(path: string, query?: Parameters<typeof get>[1]): Load<Data> {
  return useLoad((signal) => get<Data>(path, query, signal), [path, query], useStore(changes))
}

interface Action<Input, Result> {
  readonly isBusy: boolean
  readonly result?: Result
  readonly error?: unknown
  run(input: Input): Promise<void>
}

export function useAction<Input = void, Result = unknown>(
  work: (input: Input) => Promise<Result>,
): Action<Input, Result> {
  const [state, setState] = useState<Omit<Action<Input, Result>, 'run'>>({ isBusy: false })
  async function run(input: Input): Promise<void> {
    if (state.isBusy) return
    setState({ isBusy: true })
    try {
      setState({ isBusy: false, result: await work(input) })
    } catch (error) {
      setState({ isBusy: false, error })
    }
  }
  return { ...state, run }
}

/** An action after which the page's lists load again, even if it failed halfway. */
export function useChange<Input = void, Result = unknown>(
  work: (input: Input) => Promise<Result>,
): Action<Input, Result> {
  return useAction((input) => work(input).finally(noteChange))
}
