import { afterEach, expect, it } from 'vitest';
import { succeed } from '../support/cli';
import { scratch } from '../support/files';
import { Client, at, lines } from '../support/lsp-client';

const PEOPLE = ['김철수', '이영희', '박민수', '최지우', '정수아', '강민호', '조은서', '윤도하'];
const PLACES = ['서울', '부산', '대구', '인천', '광주', '대전', '울산', '수원'];
const visit = (person, place) => `✓ [${person}](PER)는 어제 [${place}](LOC)에 갔다.\n`;
const meeting = (person, place) => `✓ 우리는 [${place}](LOC)에서 [${person}](PER)를 만났다.\n`;
const TRAINING = PEOPLE.flatMap((person, k) => [visit(person, PLACES[k]), meeting(person, PLACES[7 - k])]).join('');
const UNSEEN = ['한지수', '오세나', '임태리']
  .flatMap((person, k) => [visit, meeting].map((say) => say(person, ['제주', '전주', '강릉'][k])))
  .join('');
const plain = (text) => text.replace(/✓ |\[|\]\(\w+\)/g, '');

let client;
afterEach(async () => {
  await client?.stop();
  client = undefined;
});

function onCommandLine(files, work) {
  const disk = scratch(files);
  try {
    const run = (line) => succeed(line.split(' '), { cwd: disk.folder });
    run('train train.tags -o m.crf');
    return work(run);
  } finally {
    disk.remove();
  }
}

it('tags names that end before a particle, and scores them', () => {
  onCommandLine({ 'train.tags': TRAINING, 'test.tags': UNSEEN, 'test.txt': plain(UNSEEN) }, (run) => {
    expect(run('tag -m m.crf test.txt --from text')).toBe(UNSEEN.replaceAll('✓ ', '').replaceAll(')', '?)'));
    expect(JSON.parse(run('eval -m m.crf test.tags --json'))).toMatchObject({ gold: 12, correct: 12 });
  });
});

it('gives no credit for a cut that only the gold label makes', () => {
  const test = visit('김철수', '서울').replace('는', '께선').replace('에', '로');
  onCommandLine({ 'train.tags': TRAINING, 'test.tags': test }, (run) => {
    expect(run('tag -m m.crf test.tags')).not.toMatch(/\)(께선|로)/);
    expect(JSON.parse(run('eval -m m.crf test.tags --json'))).toMatchObject({ gold: 2, correct: 0 });
  });
});

it('gives no credit for tags on the parts of a word that tag leaves whole', () => {
  const text = '%% task: tags\n✓ [서울](NOUN)[에](ADP) [갔다](VERB)\n';
  onCommandLine({ 'train.tags': text }, (run) =>
    expect(JSON.parse(run('eval -m m.crf train.tags --json'))).toMatchObject({ gold: 3, correct: 1 }),
  );
});

it('suggests a listed word that ends like a particle', async () => {
  client = await Client.start({
    'marginalia.json': '{"train": "*.tags", "wordLists": [{"path": "drugs.txt", "label": "DRUG"}]}',
    'drugs.txt': '알로에\n',
  });
  const file = client.open('a.tags', `${TRAINING}알로에 좋다.\n`);
  expect(await file.suggested()).toEqual(['알로에:DRUG']);
});

it('cuts a clitic off the front', () => {
  const places = ['Italie', 'Espagne', 'Irlande', 'Autriche', 'Inde', 'Islande'];
  const train = places.map((place) => `✓ Elle visite l'[${place}](LOC) avec l'équipe.\n`).join('');
  onCommandLine({ 'train.tags': train, 'a.txt': "Elle visite l'Ukraine avec l'école.\n" }, (run) =>
    expect(run('tag -m m.crf a.txt --from text')).toBe("Elle visite l'[Ukraine](LOC?) avec l'école.\n"),
  );
});

it('leaves words whole after a stray cut', () => {
  const train = '✓ They went [Google](ORG)ing in [Oslo](LOC).\n✓ [Ada](PER) went home.\n';
  onCommandLine({ 'train.tags': train, 'a.txt': 'Sailing is boring.\n' }, (run) =>
    expect(run('tag -m m.crf a.txt --from text --to conll')).toMatch(/^Sailing\t.*\nis\t.*\nboring\t/),
  );
});

it('suggests inside words in every file of a project, exports those tokens, and stops when the labels go', async () => {
  client = await Client.start({ 'marginalia.json': '{"train": "*.tags"}', 'a.tags': '', 'b.tags': plain(UNSEEN) });
  const [labelled, open] = [client.open('a.tags'), client.open('b.tags')];
  await open.suggestions();
  labelled.change({ range: { start: at(0), end: at(0) }, text: TRAINING });
  await client.execute({ command: 'marginalia.refit', arguments: [{ uri: open.uri }] });
  expect(await open.suggested(lines(0, 1))).toEqual(['한지수:PER', '제주:LOC', '제주:LOC', '한지수:PER']);
  await open.accept(lines(0, 0), 'sentence');
  expect(open.line(0)).toBe(visit('한지수', '제주').trim());

  // An unlabelled word is cut as a labelled one is, or the tokens would give the labels away.
  await client.connection.sendRequest('marginalia/export', {
    uri: labelled.uri,
    to: 'hf',
    target: client.uri('a.jsonl'),
  });
  expect(JSON.parse(client.disk.read('a.jsonl').split('\n')[1]).tokens.slice(0, 2)).toEqual(['우리', '는']);

  open.setLine(0, plain(open.line(0)));
  labelled.change({ text: '✓ [한지수는](PER) 어제 갔다.\n' });
  expect(await open.suggested(lines(0, 0))).toContain('한지수는:PER');
});

it('scores a project by the cuts that each fold could have learned', async () => {
  // No two sentences share an ending, so no held-out name can be found.
  const endings = [...'가나다라마바사아자차카타파하거너'];
  const text = endings.map((ending, k) => `✓ [김철수](PER)${ending} 어제 ${k} 갔다.\n`).join('');
  client = await Client.start();
  const { evaluation } = await client.connection.sendRequest('marginalia/report', {
    uri: client.open('a.tags', text).uri,
  });
  expect(evaluation).toMatchObject({ sentences: 16, f1: 0 });
});
