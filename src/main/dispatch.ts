import { explained } from '../core/errors.ts'
import type { Reply } from './contract.ts'

export class Cancelled extends Error {}

export async function replying(work: () => unknown): Promise<Reply> {
  try {
    return { result: await work() }
  } catch (error) {
    return { error: explained(error).message, isCancelled: error instanceof Cancelled }
  }
}

/** A worker's reply, or the failure to get one. */
export async function relaying(call: () => Promise<Reply>): Promise<Reply> {
  const passed = await replying(call)
  return 'result' in passed ? (passed.result as Reply) : passed
}

export function dispatch(table: object, method: string, context: unknown, args: unknown[]): unknown {
  if (!Object.hasOwn(table, method)) throw new Error(`There is no call "${method}".`)
  return (table as Record<string, (...all: unknown[]) => unknown>)[method]!(context, ...args)
}
