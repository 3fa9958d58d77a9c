import { setTimeout as sleep } from 'node:timers/promises';
import { processorTime, takePeakMemory } from '../../support/processes';

/** By then the spare worker has ended, and the runtime has given its memory back. */
const SETTLING_MS = 45_000;
const IDLE_MS = 10_000;

export async function measureIdle(pid, record) {
  await sleep(SETTLING_MS);
  takePeakMemory(pid);
  const before = processorTime(pid);
  await sleep(IDLE_MS);
  record('idle', processorTime(pid) - before, takePeakMemory(pid));
}
