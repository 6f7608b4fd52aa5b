import { workerData, type MessagePort } from 'node:worker_threads';
import { joinJob, restWhileFarAhead, type SkimJob } from './skim-job.ts';
import { plansOf } from './skim-plan.ts';

const { job, port } = workerData as { job: SkimJob; port: MessagePort };
const skimNext = joinJob(job, plansOf(job.outline));

for (let chunk = skimNext(); chunk; chunk = skimNext()) {
  port.postMessage(chunk);
  restWhileFarAhead(job);
}
