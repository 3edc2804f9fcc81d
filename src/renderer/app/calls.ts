// The window's side of the contract.
import { keepPreviousData, QueryClient, useQuery } from '@tanstack/react-query'
import type { Bridge, RunningJob, Service, Services } from '../../main/contract.ts'
import { notices, notify } from './notices.ts'
import { resetRoute } from './route.ts'
import { signal } from './signal.ts'

export const bridge = (window as unknown as { troponym: Bridge }).troponym

export class Cancelled extends Error {}

async function call(service: Service, method: string, args: unknown[]): Promise<unknown> {
  const reply = await bridge.call(service, method, args)
  if ('result' in reply) return reply.result
  throw reply.isCancelled ? new Cancelled() : new Error(reply.error)
}

const remote = <Name extends Service>(service: Name) =>
  new Proxy(
    {},
    {
      get:
        (_, method: string) =>
        (...args: unknown[]) =>
          call(service, method, args)
    }
  ) as Services[Name]

export const [shell, store, lookup, jobs] = [remote('shell'), remote('store'), remote('lookup'), remote('jobs')]

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Infinity, gcTime: 60_000, networkMode: 'always', structuralSharing: false }
  }
})

type Call = (...args: never[]) => Promise<unknown>
type Args<Name extends Service, Method extends keyof Services[Name]> = Parameters<Extract<Services[Name][Method], Call>>
export type Result<Name extends Service, Method extends keyof Services[Name]> = Awaited<
  ReturnType<Extract<Services[Name][Method], Call>>
>

export function queryOf<Name extends Service, Method extends keyof Services[Name] & string>(
  service: Name,
  method: Method,
  ...args: Args<Name, Method>
) {
  return {
    queryKey: [service, method, ...(args as unknown[])],
    queryFn: () => call(service, method, args) as Promise<Result<Name, Method>>
  }
}

/** A call's result, fetched again when the project changes. The last result stays on screen until the next has come. */
export function useStore<Method extends keyof Services['store']>(method: Method, ...args: Args<'store', Method>) {
  return useQuery({ ...queryOf('store', method, ...args), placeholderData: keepPreviousData })
}

/** For a list that keeps its order while the user works through it. It is fetched again only when `until` changes. */
export function useSteadyStore<Method extends keyof Services['store']>(
  until: unknown[],
  method: Method,
  ...args: Args<'store', Method>
) {
  const { queryKey, queryFn } = queryOf('store', method, ...args)
  return useQuery({
    queryKey: [...queryKey, ...until],
    queryFn,
    meta: { isSteady: true },
    gcTime: 0,
    placeholderData: keepPreviousData
  })
}

/** A query with `meta.isSteady` keeps its result, so that a list does not shift under the user's hands. */
const refresh = (): Promise<void> => queryClient.invalidateQueries({ predicate: ({ meta }) => !meta?.isSteady })

/** Runs what a click or a key asked for, shows its failure, and brings the views up to date. Gives undefined if it failed. */
export async function attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof Cancelled)) notify((error as Error).message, 'error')
    return undefined
  } finally {
    void refresh()
  }
}

export const runningJobs = signal<RunningJob[]>([])
/** Counts the projects opened, so that each starts with fresh components. */
export const opening = signal(0)

bridge.listen((event) => {
  if (event.kind === 'changed') void refresh()
  else if (event.kind === 'jobs') runningJobs.set(event.jobs)
  else if (event.kind === 'failure') notify(event.message, 'error')
  else if (event.kind === 'project') {
    queryClient.clear()
    notices.set([])
    resetRoute()
    opening.set(opening.get() + 1)
  }
})
