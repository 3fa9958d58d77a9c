import { execSync } from 'node:child_process';
import { readCorpus, ROOT, scratch } from '../support/files';
import { Workbench } from '../editor/workbench';
import { percentile, report } from './tools';

const SAMPLES = 200;
const PAUSE_MS = 150;

/** From a key press to the frame that shows the new suggestions, in code-server and Chromium. */
export async function keys() {
  execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
  const disk = scratch({ 'marginalia.json': '{"unlabelled": "*.tags"}', 'a.tags': largeTagsFile() });
  const workbench = await Workbench.open(disk.folder, 'a.tags');
  try {
    await workbench.status.filter({ hasText: 'sentences' }).waitFor({ timeout: 60_000 });
    await workbench.goTo(25_000);
    await workbench.press('Alt+a');
    await workbench.annotating();
    const times = await timeKeys(workbench, SAMPLES);
    const ms = (share) => percentile(times, share).toFixed(0);
    report(
      'key to repainted suggestions in the editor, 50,000 sentences, 95th percentile',
      `${ms(0.95)} ms (median ${ms(0.5)}, worst ${ms(1)} ms)`,
      '100 ms',
    );
  } finally {
    await workbench.close();
    disk.remove();
  }
}

/** Labels a token and accepts the sentence, over and over. */
export async function timeKeys(workbench, count) {
  const times = [];
  for (let sample = 0; sample < count; sample++) {
    await workbench.page.waitForTimeout(PAUSE_MS);
    const watch = await workbench.editor.evaluateHandle(watchNextKey);
    await workbench.press(sample % 2 ? 'Enter' : '1');
    times.push(await watch.evaluate(({ time }) => time));
  }
  return times;
}

/** WikiGold's sentences, over and over. The first time round they are reviewed. */
function largeTagsFile() {
  const sentences = readCorpus('wikigold/wikigold.conll.txt')
    .split('\n\n')
    .filter((rows) => rows.trim() && !rows.includes('-DOCSTART-'));
  const line = (rows, isReviewed) => {
    const cells = rows
      .trim()
      .split('\n')
      .map((row) => row.split(' '));
    const words = cells.map(([token, tag], k) => {
      const word = token.replace(/[\\[\]]/g, '\\$&');
      if (!isReviewed || tag === 'O') return word;
      return (cells[k - 1]?.[1] === tag ? '' : '[') + word + (cells[k + 1]?.[1] === tag ? '' : `](${tag.slice(2)})`);
    });
    return (isReviewed ? '✓ ' : '') + words.join(' ');
  };
  return Array.from({ length: 50_000 }, (_, k) => line(sentences[k % sentences.length], k < sentences.length)).join(
    '\n',
  );
}

/**
 * Runs in the page. Each key writes markup, which turns quiet in the same paint that draws the suggestions. So the clock
 * stops at the first frame in which a line has changed and none of the markup on screen is still loud.
 */
function watchNextKey(editor: HTMLElement) {
  const lines = editor.querySelector('.view-lines')!;
  const before = new Set([...lines.children].map((line) => line.textContent));
  const time = new Promise<number>((resolve, reject) => {
    let pressed = 0;
    window.addEventListener('keydown', (event) => (pressed = event.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      const markup = [...lines.querySelectorAll('span > span')].filter((span) => /✓|\]\(/.test(span.textContent!));
      const isWritten = markup.some((span) => !before.has(span.closest('.view-line')!.textContent));
      if (!isWritten || markup.some((span) => getComputedStyle(span).opacity === '1')) return;
      observer.disconnect();
      // The editor draws in an animation frame, and a task queued from there runs when the frame has been painted.
      setTimeout(() => resolve(performance.now() - pressed));
    });
    observer.observe(lines, { childList: true, subtree: true });
    setTimeout(() => reject(new Error('A key was not followed by a repaint.')), 10_000);
  });
  return { time };
}
