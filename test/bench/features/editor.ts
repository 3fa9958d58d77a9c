import { execSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { dirname } from 'node:path';
import { Workbench } from '../../editor/workbench';
import { ROOT } from '../../support/files';
import { serversBelow, takePeakMemory } from '../../support/processes';
import { measureIdle } from './idle';
import { timeKeys } from '../keys';
import { percentile, timed } from '../tools';

const PATIENCE_MS = 300_000;

/** Looks less often as the wait grows, since each look takes a share of the two cores. */
async function until(probe) {
  for (const started = Date.now(); !(await probe()); await sleep(Math.max(10, (Date.now() - started) / 50)))
    if (Date.now() - started > PATIENCE_MS) throw new Error(`Timed out waiting for ${probe}`);
}

/** Each time runs from the last key of a command until its result is on screen. The memory is the server's. */
export async function throughEditor({ disk }, record) {
  execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
  const firstOpenLine = (name) => disk.read(`project/${name}`).match(/✓/g).length + 1;
  const workbench = await Workbench.open(disk.path('project'), 'marginalia.json');
  const { page, picker } = workbench;
  const server = () => serversBelow(dirname(workbench.folder))[0];
  const measure = async (feature, work) => record(feature, await timed(work), takePeakMemory(server()));
  const appears = (locator) => until(() => locator.first().isVisible());
  const told = (text) => appears(page.locator('.notification-list-item, .statusbar-item').filter({ hasText: text }));
  const enter = (feature, done) => measure(feature, async () => (await workbench.press('Enter'), done()));
  async function choose(title) {
    await workbench.palette('Notifications: Clear All Notifications');
    await workbench.press('F1');
    await picker.locator('input[type="text"]').fill(`>Marginalia: ${title}`);
    await picker.locator('.monaco-list-row.focused', { hasText: title }).waitFor();
  }
  const trained = () =>
    until(async () => (await page.waitForTimeout(1500), /sentences/.test(await workbench.status.textContent())));
  const hasSuggestions = () =>
    until(async () => (await workbench.rows()).some(({ drawn }) => drawn.includes('‹') && !drawn.includes('✓')));

  try {
    await workbench.press('F1');
    await picker.locator('input[type="text"]').fill(`${workbench.folder}/1.tags:${firstOpenLine('1.tags')}`);
    await picker.locator('.monaco-list-row.focused', { hasText: '1.tags' }).waitFor();
    await enter('open', hasSuggestions);
    await trained();
    await choose('Retrain from Scratch');
    await enter('train', () => told('Retraining finished'));

    await workbench.palette('View: Show Marginalia');
    const times = [];
    for (const name of ['2.tags', '3.tags', '4.tags']) {
      await workbench.openFile(name);
      await workbench.goTo(firstOpenLine(name));
      await workbench.press('Alt+a');
      await workbench.annotating();
      times.push(...(await timeKeys(workbench, 60)));
    }
    const peak = takePeakMemory(server());
    record('key', percentile(times, 0.95), peak);
    record('slowestKey', percentile(times, 1), peak);
    await workbench.press('Escape');
    await workbench.palette('File: Save All Files');
    await trained();

    await choose('Label All Occurrences');
    await enter('occurrences', () => appears(picker.getByPlaceholder(/label|Untick/i)));
    await workbench.press('Escape');
    await choose('Explain Sentence');
    await enter('inspect', () => appears(workbench.webview.locator('.cell.best')));
    await workbench.palette('View: Close All Editors');
    await workbench.openFile('5.tags');
    await choose('Show Dashboard');
    await enter('score', () => appears(workbench.webview.getByText('cross-validation')));
    await workbench.palette('View: Close All Editors');
    await workbench.openFile('5.tags');
    await choose('Find Likely Mistakes');
    await enter('audit', () => appears(workbench.mistakes));

    // The first finding opens by itself, which would close the palette.
    await page.waitForTimeout(2000);
    await choose('Export');
    await workbench.press('Enter');
    await picker.getByPlaceholder('Which format').fill('Hugging Face');
    await enter('export', () => told('Wrote'));
    await choose('Rename or Merge Label');
    await workbench.press('Enter');
    await workbench.answer('The label to rename', 'ADVP');
    await picker.getByText('The new name').waitFor();
    await picker.locator('input[type="text"]').fill('ADVERB');
    await enter('rename', () => told('Changed'));

    await trained();
    await measureIdle(server(), record);
  } catch (error) {
    await workbench.screenshot('bench-failure');
    throw error;
  } finally {
    await workbench.close();
  }
}
