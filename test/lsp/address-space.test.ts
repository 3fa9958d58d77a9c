import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { nodeWithin } from '../support/cli';
import { CLI, ROOT, columns, scratch, visits } from '../support/files';
import { Client } from '../support/lsp-client';

const disk = scratch({
  'a.conll': columns(...Array(200).fill(visits()).flat()),
  'steps.template': 'U0:%x[0,0]\nU1:%x[-1,0]\nB\nB1:%x[0,0]\n',
});
afterAll(disk.remove);

function run(gigabytes, args) {
  const [program, ...rest] = nodeWithin(gigabytes, args);
  const { status, stdout, stderr } = spawnSync(program, rest, { cwd: disk.folder, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  return stdout;
}

describe.skipIf(process.platform !== 'linux')('with little address space (Linux only)', () => {
  // Electron's sandbox has 1 TB.
  it.each([1024, 16])('serves 200 open files, each with a model of its own, in %d GB', async (addressSpaceGb) => {
    const client = await Client.start({}, { addressSpaceGb });
    const files = Array.from({ length: 200 }, (_, k) =>
      client.open(`${k}.conll`, columns(`Ada/B-NAME${k} went/O home/O`, 'Ada went home')),
    );
    const suggested = await Promise.all(files.map((file) => file.suggested()));
    await client.stop();
    expect(suggested).toEqual(files.map((_, k) => [`Ada:NAME${k}`]));
  });

  it.each([[[]], [['--c1', '0.1', '--threads', '2', '--max-iterations', '9', '--template', 'steps.template']]])(
    'trains and tags in 16 GB as it does with no limit, given %j',
    (options) => {
      const [limited, free] = [16, undefined].map((gigabytes) => {
        run(gigabytes, [CLI, 'train', 'a.conll', '-o', 'a.crf', ...options]);
        return run(gigabytes, [CLI, 'tag', '-m', 'a.crf', 'a.conll', '--marginals', '--threads', '3']);
      });
      expect(limited).toContain('Oslo B-LOC B-LOC/');
      expect(limited).toBe(free);
    },
  );

  it('lets the library keep many models in the one memory that 16 GB allow, and reuses their room', () => {
    const script = `
      const { train } = require(${JSON.stringify(join(ROOT, 'dist/library.js'))});
      const make = (k) => train([{ tokens: ['Ada', 'went'], tags: ['B-N' + k, 'O'] }], k % 2 ? { c1: 0.01, template: 'U:%x[0,0]\\nB1:%x[0,0]' } : {});
      (async () => {
        const kept = [];
        for (let k = 0; k < 40; k++) {
          const model = make(k);
          if (k % 4 < 2) kept.push(model);
          gc();
          await new Promise(setImmediate);
        }
        console.log(JSON.stringify(kept.map((model) => model.marginals(['Ada', 'went']))));
      })();`;
    const [limited, free] = [16, undefined].map((gigabytes) =>
      JSON.parse(run(gigabytes, ['--expose-gc', '-e', script])),
    );
    expect(limited.at(-1)[0].N37).toBeGreaterThan(0.5);
    expect(limited).toEqual(free);
  });
});
