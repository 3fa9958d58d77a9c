// doccano imports an export, and its own export comes back with the same work.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { columns, scratch, visits } from '../support/files';
import { doccano } from './environments';
import { HOST, formWith, service } from './service';
import { NUMBERED, REVIEWED, UNFINISHED, workIn } from './work';

const USER = { username: 'admin', password: 'only-for-this-test' };
const TASK = 'SequenceLabeling';
// Uploads would otherwise wait in doccano's own folder.
const SETTINGS = `
from config.settings.production import *
DJANGO_DRF_FILEPOND_UPLOAD_TMP = path.join(MEDIA_ROOT, "uploads")
DJANGO_DRF_FILEPOND_ALLOW_EXTERNAL_UPLOAD_DIR = True
`;

const disk = scratch({ 'in_scratch.py': SETTINGS });
let server;

// doccano has no telemetry, version check or error reporting to turn off.
beforeAll(async () => {
  const prefix = doccano();
  const packages = join(prefix, 'lib/python3.11/site-packages');
  server = await service(prefix, disk.folder, {
    DOCCANO_HOME: disk.folder,
    DATABASE_URL: `sqlite:///${disk.path('db.sqlite3')}`,
    CELERY_BROKER_URL: `sqla+sqlite:///${disk.path('queue.sqlite3')}`,
    MEDIA_ROOT: disk.path('media'),
    PYTHONPATH: [disk.folder, join(packages, 'backend')].join(':'),
    DJANGO_SETTINGS_MODULE: 'in_scratch',
  });
  await server.run('doccano', 'init');
  await server.run('doccano', 'createuser', '--username', USER.username, '--password', USER.password);
  // `doccano webserver` runs the same application, but listens on every address.
  server.start('gunicorn', '--bind', `${HOST}:${server.port}`, '--timeout', '300', 'config.wsgi');
  server.start('doccano', 'task', '--concurrency', '1');
  await server.listening('/api-auth/login/');
  const { key } = await server.json('/v1/auth/login/', USER);
  server.headers.Authorization = `Token ${key}`;
});
afterAll(async () => {
  await server?.stop();
  disk.remove();
});

async function resultOf(path, body) {
  const { task_id } = await server.json(path, body);
  const { result, error } = await server.until(90, async () => {
    const status = await server.json(`/v1/tasks/status/${task_id}`);
    return status.ready && status;
  });
  expect(error).toBeNull();
  return result;
}

/** Makes a project with these records, and gives its address. */
async function upload(records) {
  const { id } = await server.json('/v1/projects', {
    name: 'Work',
    description: 'Work',
    project_type: TASK,
    resourcetype: `${TASK}Project`,
  });
  const file = await server.request('/v1/fp/process/', formWith('filepond', 'work.jsonl', records));
  // The import page sends this encoding unless another is chosen.
  const request = { format: 'JSONL', task: TASK, encoding: 'utf_8', uploadIds: [await file.text()] };
  expect(await resultOf(`/v1/projects/${id}/upload`, request)).toEqual({ error: [] });
  return `/v1/projects/${id}`;
}

function handOver(source) {
  succeed(['convert', source, '--to', 'doccano', '--include-unreviewed', '-o', disk.path('export.jsonl')]);
  return upload(disk.read('export.jsonl'));
}

async function takeBack(project) {
  const archive = await resultOf(`${project}/download`, { format: 'JSONL' });
  await server.run('python', '-m', 'zipfile', '--extract', archive, disk.path(project));
  return disk.path(`${project}/${USER.username}.jsonl`);
}

describe('doccano', () => {
  it.each([
    ['reviewed.tags', REVIEWED],
    ['unfinished.tags', REVIEWED + UNFINISHED],
    ['numbered.jsonl', NUMBERED],
  ])('gives back the labels and ids of %s', async (name, text) => {
    const source = disk.write(name, text);
    expect(workIn(await takeBack(await handOver(source)))).toEqual(workIn(source));
  });

  it("gives back a model's guesses as guesses", async () => {
    const [model, texts] = [disk.path('visits.crf'), disk.write('texts.txt', 'Ada went to Oslo today .\ntoday .\n')];
    succeed(['train', disk.write('visits.conll', columns(...visits())), '-o', model]);
    const guessed = succeed(['tag', texts, '--from', 'text', '-m', model, '--to', 'doccano']);
    expect(workIn(await takeBack(await upload(guessed))).filter((line) => !line.startsWith('%%'))).toEqual([
      '[Ada](PER?) went to [Oslo](LOC?) today .',
      'today .',
    ]);
  });

  it('imports work that came from it, after a label was changed', async () => {
    const first = await takeBack(await handOver(disk.write('first.tags', REVIEWED)));
    const edited = succeed(['convert', first, '--to', 'tags']).replace('[Eva](PER)', '[Eva](LOC)');
    const source = disk.write('edited.tags', edited);
    expect(workIn(await takeBack(await handOver(source)))).toEqual(workIn(source));
  });
});
