// The learner's states. The test plays the worker, and decides when and how each refit ends.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { designFor } from '../../server/src/tagger/model/design';
import { train } from '../../server/src/tagger/train/training';
import { Learner } from '../../server/src/workspace/learning/learner';
import { columns, visits } from '../support/files';

const read = (...texts) => new FileContent({ formatName: 'conll', options: {}, text: columns(...texts) });
const { sentences, format } = read(...visits());
const design = designFor({ spelling: format.spelling, inputCount: 1 });
const model = () => train(sentences, design).tagger.toState();
const more = (count) => read(...Array.from({ length: count }, (_, n) => `Zed/B-PER saw/O ${n}/O`)).sentences;
const turn = () => new Promise(setImmediate);

let learner;
let runs;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  runs = [];
  const refitter = (job, listener, signal) =>
    new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      runs.push({ job, listener, signal, resolve, reject });
    });
  learner = new Learner(
    refitter,
    () => ({ cacheKey: '', sources: [], unlabelled: [], tokens: 0, design }),
    () => {},
  );
  learner.update([], sentences);
});

afterEach(() => {
  learner.dispose();
  vi.useRealTimers();
});

async function nextModel(deliver) {
  const { revision } = learner;
  deliver(model());
  while (learner.revision === revision) await turn();
  await turn();
}

const finish = () => nextModel(runs.at(-1).resolve);

async function fail() {
  runs.at(-1).reject(new Error('out of memory'));
  await turn();
}

async function trained() {
  learner.restart();
  await finish();
}

/** Asks for a refit, and records how the request ends. */
function request(options = {}) {
  const controller = new AbortController();
  const asked = {
    outcome: 'waiting',
    cancel: () => {
      controller.abort();
      return turn();
    },
  };
  learner.refit({ ...options, signal: controller.signal }).then(
    () => (asked.outcome = 'finished'),
    (error) => (asked.outcome = error.name === 'AbortError' ? 'cancelled' : error.message),
  );
  return asked;
}

/** Holds refits back until the function that it returns is called. */
function hold() {
  let release;
  const held = learner.holdRefits(() => new Promise((resolve) => (release = resolve)));
  return () => {
    release();
    return held;
  };
}

describe('by itself', () => {
  it('goes from stopped through rebuilding to idle, and serves a preview on the way', async () => {
    expect([learner.state, runs.length]).toEqual(['stopped', 0]);
    learner.restart();
    const onSettled = vi.fn();
    learner.settled().then(onSettled);
    expect([learner.state, learner.tagger]).toEqual(['rebuilding', undefined]);
    await nextModel(runs[0].listener.onPreview);
    await learner.firstModel;
    expect([learner.state, learner.tagger.labels.labels]).toEqual(['rebuilding', ['LOC', 'PER']]);
    expect(onSettled).not.toHaveBeenCalled();
    await finish();
    expect([learner.state, learner.knows(sentences[0])]).toEqual(['idle', true]);
    expect(onSettled).toHaveBeenCalled();
  });

  it('stays idle after slight growth, and refits after a retraction', async () => {
    await trained();
    learner.update([], more(1));
    expect(learner.state).toBe('idle');
    learner.update([sentences[0]], []);
    expect(learner.state).toBe('due');
    vi.runOnlyPendingTimers();
    await learner.settled();
    expect([learner.state, learner.knows(sentences[0])]).toEqual(['refitting', false]);
    await finish();
    expect([learner.state, runs.length]).toEqual(['idle', 2]);
  });

  it('replays the changes that a run missed', async () => {
    learner.restart();
    const late = read('Monday/B-DAY came/O').sentences;
    learner.update([], late);
    await finish();
    await learner.settled();
    expect([learner.knows(late[0]), learner.tagger.labels.labels.includes('DAY')]).toEqual([true, true]);
  });

  it('rebuilds when a run has missed too much to replay', async () => {
    await trained();
    const asked = request();
    for (const sentence of more(301)) {
      learner.update([], [sentence]);
      learner.catchUp();
    }
    await finish();
    expect([learner.state, asked.outcome]).toEqual(['rebuilding', 'waiting']);
  });

  it('rests after a failure, and tries again at the next change', async () => {
    learner.restart();
    await fail();
    await learner.firstModel;
    expect([learner.state, learner.failure]).toEqual(['idle', 'out of memory']);
    learner.update([], more(1));
    while (learner.state === 'idle') await turn();
    await finish();
    expect([learner.state, learner.failure]).toEqual(['idle', undefined]);
  });

  it('takes no model from a run that ends as it is stopped', async () => {
    learner.restart();
    runs[0].resolve(model());
    learner.stop();
    await turn();
    expect([learner.state, learner.tagger, learner.failure]).toEqual(['stopped', undefined, undefined]);
  });
});

describe('a requested refit', () => {
  it('reports a failure, and keeps the model', async () => {
    await trained();
    const { tagger } = learner;
    const asked = request();
    await fail();
    expect([asked.outcome, learner.state, learner.tagger === tagger]).toEqual(['out of memory', 'idle', true]);
  });

  it('leaves the first training running when it is cancelled', async () => {
    learner.restart();
    const asked = request();
    await asked.cancel();
    expect([asked.outcome, learner.state, runs.at(-1).signal.aborted]).toEqual(['cancelled', 'rebuilding', false]);
    await finish();
    expect([learner.state, learner.tagger.labels.labels]).toEqual(['idle', ['LOC', 'PER']]);
  });

  it('stops any other training when it is cancelled, and a retraction still gets its refit', async () => {
    await trained();
    await request().cancel();
    expect([learner.state, runs[1].signal.aborted, learner.failure]).toEqual(['idle', true, undefined]);
    learner.update([sentences[0]], []);
    await request().cancel();
    expect(learner.state).toBe('due');
  });

  it('does not start if it was cancelled already', async () => {
    await trained();
    await expect(learner.refit({ signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
    expect([learner.state, runs.length]).toEqual(['idle', 1]);
  });

  it('follows the run that takes its place', async () => {
    await trained();
    const onProgress = vi.fn();
    const asked = request({ onProgress });
    const release = hold();
    learner.update([], more(301));
    await release();
    runs[2].listener.onProgress(0.5);
    expect([asked.outcome, learner.state, onProgress.mock.calls]).toEqual(['waiting', 'rebuilding', [[0.5]]]);
    await finish();
    expect(asked.outcome).toBe('finished');
  });

  it('is not finished by a rough model of the first few files', async () => {
    const release = hold();
    learner.restart();
    const asked = request();
    await finish();
    expect([runs.at(-1).job.isPartial, asked.outcome]).toEqual([true, 'waiting']);
    await release();
    await finish();
    expect([runs.at(-1).job.isPartial, asked.outcome]).toEqual([false, 'finished']);
  });

  it('stays from scratch when a warm one joins it, and outlasts that one', async () => {
    await trained();
    const first = request();
    await request({ warm: true }).cancel();
    expect([runs.at(-1).job.init, learner.state]).toEqual([undefined, 'refitting']);
    await finish();
    expect(first.outcome).toBe('finished');
    request({ warm: true });
    expect(runs.at(-1).job.init).toBeDefined();
  });

  it('says so when the project closes', async () => {
    await trained();
    const before = request();
    learner.dispose();
    const after = request();
    await turn();
    expect([before.outcome, after.outcome]).toEqual(Array(2).fill('the project was closed or reloaded'));
  });
});
