// Label Studio imports an export with its labelling configuration, and its own exports come back with the same work.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { scratch } from '../support/files';
import { labelStudio } from './environments';
import { HOST, formWith, service } from './service';
import { NUMBERED, REVIEWED, UNFINISHED, workIn } from './work';

const TOKEN = 'only-for-this-test';
// Label Studio looks for Redis on its usual port, where the developer may have one, and no variable turns that off.
const SETTINGS = `
from core.settings.base import *
for queue in RQ_QUEUES:
    RQ_QUEUES[queue] = {"UNIX_SOCKET_PATH": os.path.join(BASE_DATA_DIR, "no-redis"), "DB": 0}
from core.settings.label_studio import *
`;

const disk = scratch({ 'without_redis.py': SETTINGS });
let studio;

beforeAll(async () => {
  studio = await service(labelStudio(), disk.folder, {
    PYTHONPATH: disk.folder,
    DJANGO_SETTINGS_MODULE: 'without_redis',
    LABEL_STUDIO_BASE_DATA_DIR: disk.path('data'),
    LABEL_STUDIO_USERNAME: 'test@example.com',
    LABEL_STUDIO_PASSWORD: TOKEN,
    LABEL_STUDIO_USER_TOKEN: TOKEN,
    COLLECT_ANALYTICS: 'false',
    LATEST_VERSION_CHECK: 'false',
    FEATURE_FLAGS_OFFLINE: 'true',
    SENTRY_DSN: '',
    FRONTEND_SENTRY_DSN: '',
  });
  const address = ['--internal-host', HOST, '--port', String(studio.port)];
  studio.start('label-studio', 'start', '--no-browser', '--enable-legacy-api-token', ...address);
  studio.headers.Authorization = `Token ${TOKEN}`;
  await studio.listening('/health');
});
afterAll(async () => {
  await studio?.stop();
  disk.remove();
});

/** Makes a project from an export of the source, and gives its number. */
async function handOver(source, name) {
  succeed(['convert', source, '--to', 'label-studio', '--include-unreviewed', '-o', disk.path(`${name}.json`)]);
  const label_config = disk.read(`${name}.labeling-config.xml`);
  const { id } = await studio.json('/api/projects', { title: name, label_config });
  await studio.json(`/api/projects/${id}/import`, formWith('file', `${name}.json`, disk.read(`${name}.json`)));
  return id;
}

async function takeBack(project, type = 'JSON') {
  const response = await studio.request(`/api/projects/${project}/export?exportType=${type}&download_all_tasks=true`);
  return disk.write(`${project}-${type}.json`, await response.text());
}

describe('Label Studio', () => {
  it.each([
    ['reviewed.tags', REVIEWED],
    ['unfinished.tags', REVIEWED + UNFINISHED],
    ['numbered.jsonl', NUMBERED],
  ])('gives back the labels and ids of %s', async (name, text) => {
    const source = disk.write(name, text);
    expect(workIn(await takeBack(await handOver(source, name)))).toEqual(workIn(source));
  });

  // In this format Label Studio writes its own number over the id.
  it('gives back the labels in JSON-MIN', async () => {
    const source = disk.write('short.tags', REVIEWED + UNFINISHED);
    const back = await takeBack(await handOver(source, 'short'), 'JSON_MIN');
    const withoutIds = (path) => workIn(path).map((line) => line.replace(/^(%% document:).*/, '$1'));
    expect(withoutIds(back)).toEqual(withoutIds(source));
  });

  it('finds every label in the configuration', async () => {
    const { parsed_label_config } = await studio.json(
      `/api/projects/${await handOver(disk.write('labels.tags', REVIEWED), 'labels')}`,
    );
    expect(parsed_label_config.label.labels).toEqual(['LOC', 'PER', 'R&D', 'WORK-OF-ART', '地点']);
  });

  it('takes guesses as predictions, which never come back as labels', async () => {
    const project = await handOver(disk.write('guessed.tags', '%% document: a\n😀 [Oslo](LOC?) is calm.\n'), 'guessed');
    const [{ result }] = await studio.json(`/api/predictions?project=${project}`);
    expect(result.map(({ value }) => value)).toEqual([{ start: 2, end: 6, text: 'Oslo', labels: ['LOC'] }]);
    expect(workIn(await takeBack(project)).at(-1)).toMatch(/^😀 (Oslo|\[Oslo\]\(LOC\?\)) is calm\.$/);
  });

  it('imports work that came from it, after a label was changed', async () => {
    const first = await takeBack(await handOver(disk.write('first.tags', REVIEWED), 'first'));
    const edited = succeed(['convert', first, '--to', 'tags']).replace('[Eva](PER)', '[Eva](LOC)');
    const source = disk.write('edited.tags', edited);
    const label_config = disk.read('first.labeling-config.xml');
    const { id } = await studio.json('/api/projects', { title: 'second', label_config });
    const tasks = succeed(['convert', source, '--to', 'label-studio']);
    await studio.json(`/api/projects/${id}/import`, formWith('file', 'second.json', tasks));
    expect(workIn(await takeBack(id))).toEqual(workIn(source));
  });
});
