import { Job } from '../src/core/job.ts'
import { findModel } from '../src/core/nn/hub.ts'
import { MINILM, MULTILINGUAL, ROBERTA } from '../src/core/systems/encoder-options.ts'

/** Ahead of the tests, so that two of them do not both download a file. */
export async function setup() {
  await Promise.all([MINILM, ROBERTA, MULTILINGUAL].map((model) => findModel(model, new Job())))
}
