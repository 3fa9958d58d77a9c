import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { condaEnvironment } from '../../scripts/editor/programs';
import { succeed } from '../support/cli';
import { CLI, ROOT, columns, scratch, visits } from '../support/files';

const texts = ['Ada went to New York today.', '😀 Omar went to 南京.', 'Nothing here.'];
const disk = scratch({
  'train.conll': columns(...visits()),
  'in.jsonl': Array.from({ length: 600 }, (_, id) => `${JSON.stringify({ id, text: texts[id % 3] })}\n`).join(''),
});
afterAll(disk.remove);

it('gives the same output on local Spark as in one process', () => {
  const prefix = condaEnvironment('spark', ['python=3.11', 'pyspark', 'openjdk=17'], 'bin/pyspark');
  const [model, input, output] = ['m.crf', 'in.jsonl', 'out'].map(disk.path);
  succeed(['train', disk.path('train.conll'), '-o', model]);
  execFileSync(
    join(prefix, 'bin/python'),
    [join(ROOT, 'examples/spark/tag.py'), model, input, output, `"${process.execPath}" "${CLI}"`],
    {
      cwd: disk.folder,
      env: {
        ...process.env,
        PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter),
        JAVA_HOME: join(prefix, 'lib/jvm'),
        SPARK_LOCAL_IP: '127.0.0.1',
        SPARK_LOCAL_HOSTNAME: 'localhost',
        PYSPARK_SUBMIT_ARGS: '--master local[2] --conf spark.ui.enabled=false pyspark-shell',
      },
      stdio: 'pipe',
    },
  );
  const parts = readdirSync(output)
    .filter((name) => name.startsWith('part-'))
    .sort();
  expect(parts.length).toBeGreaterThan(1);
  const expected = succeed(['tag', '-m', model, input]);
  expect(JSON.parse(expected.split('\n')[0]).spans).toHaveLength(2);
  expect(parts.map((name) => disk.read(`out/${name}`)).join('')).toBe(expected);
});
