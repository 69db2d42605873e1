import { randomUUID } from 'node:crypto';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { Client, uuid7FromTime } from 'langsmith';
import PQueue from 'p-queue';
import { metrics } from '../metrics.ts';
import type { Report, Row } from '../report.ts';
import { digest } from '../sets/items.ts';

const EXAMPLES_AT_ONCE = 100;
const FEEDBACK = metrics.filter(({ unit }) => unit === 'share').map(({ name }) => name);

/** Each row's example. One that an earlier run made is used again, so that LangSmith can set experiments side by side. */
async function examplesOf(client: Client, dataset_id: string, rows: Row[]): Promise<(string | undefined)[]> {
  const ids = new Map<unknown, string>();
  for await (const { id, metadata } of client.listExamples({ datasetId: dataset_id }))
    ids.set(metadata?.shirabe_key, id);

  // The order of fields is the schema's in a saved report, and the digest must not depend on it.
  const keyOf = ({ key, expected: { documents, answers, answerable, supported } }: Row) =>
    digest([key, documents, answers, answerable, supported]);
  const fresh = rows
    .filter((row) => !ids.has(keyOf(row)))
    .map((row) => ({
      id: randomUUID(),
      dataset_id,
      inputs: row.input,
      reference_outputs: row.expected,
      metadata: { id: row.id, shirabe_key: keyOf(row) },
    }));
  for (let at = 0; at < fresh.length; at += EXAMPLES_AT_ONCE)
    await client.createExamples(fresh.slice(at, at + EXAMPLES_AT_ONCE));
  for (const { id, metadata } of fresh) ids.set(metadata.shirabe_key, id);
  return rows.map((row) => ids.get(keyOf(row)));
}

async function sendRow(client: Client, experiment: { id: string; name: string }, row: Row, example?: string) {
  const { input, output, scores, error } = row;
  const started = Date.parse(row.started_at);
  const id = uuid7FromTime(started);
  await client.createRun({
    id,
    name: 'shirabe',
    run_type: 'chain',
    project_name: experiment.name,
    reference_example_id: example,
    inputs: input,
    outputs: output,
    error: error ?? undefined,
    start_time: row.started_at,
    end_time: new Date(started + (scores.ask_ms ?? scores.search_ms ?? scores.grade_ms ?? 0)).toISOString(),
    extra: { metadata: scores },
  });
  for (const key of FEEDBACK.filter((name) => scores[name] !== undefined))
    await client.createFeedback({
      runId: id,
      sessionId: experiment.id,
      startTime: row.started_at,
      key,
      score: scores[key],
    });
}

async function send(report: Report, datasetName: string): Promise<string> {
  // Batched sending only logs what it loses, and sampling would drop rows.
  const client = new Client({ autoBatchTracing: false, tracingSamplingRate: 1, tracingMode: 'langsmith' });
  const dataset = (await client.hasDataset({ datasetName }))
    ? await client.readDataset({ datasetName })
    : await client.createDataset(datasetName, { description: 'Made by "shirabe eval".' });
  const { rows, version, options } = report;
  const examples = await examplesOf(client, dataset.id, rows);

  const name = `${report.set}-${report.created_at.slice(0, 10)}-${randomUUID().slice(0, 8)}`;
  const { id } = await client.createProject({
    projectName: name,
    referenceDatasetId: dataset.id,
    numExamples: rows.length,
    metadata: { version, ...options, metrics: report.metrics },
  });
  const queue = new PQueue({ concurrency: 4 });
  await queue
    .addAll(rows.map((row, at) => () => sendRow(client, { id, name }, row, examples[at])))
    .finally(() => queue.clear());
  await client.updateProject(id, { endTime: new Date().toISOString() });
  return name;
}

/** Sends a report as an experiment on a dataset, which is made if need be. Gives the experiment's name. */
export function sendExperiment(report: Report, datasetName: string): Promise<string> {
  return send(report, datasetName).catch((cause: unknown) => {
    const detail = `LangSmith did not take the experiment (${messageOf(cause).slice(0, 500)}). Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT. A report saved with --out can be sent again: shirabe eval REPORT.json --langsmith`;
    throw new ShirabeError('unavailable', detail, { cause });
  });
}
