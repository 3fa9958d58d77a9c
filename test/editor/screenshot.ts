// Takes the README's screenshots, and leaves running text in both themes in test/output to be looked at.
import { join } from 'node:path';
import { ROOT } from '../../scripts/editor/programs';
import { EXAMPLES, Workbench } from './workbench';

/** Over the empty part of the activity bar, the mouse raises no tooltip. */
const NOWHERE = [24, 480] as const;

async function annotating(workbench: Workbench) {
  const { page } = workbench;
  await workbench.palette('View: Show Marginalia');
  for (const [file, line, moves] of [
    ['chinese-words/city.tags', 7, 3],
    ['running-text/harbour.tags', 6, 2],
  ] as const) {
    await workbench.palette('View: Close All Editors');
    await workbench.openFile(file);
    await workbench.status.filter({ hasText: 'sentences' }).waitFor();
    await workbench.goTo(line);
    await workbench.press('Alt+a');
    await workbench.annotating();
    await workbench.press(...Array(moves).fill('ControlOrMeta+ArrowRight'));
    await page.mouse.move(...NOWHERE);
    for (const theme of ['light', 'dark'] as const) {
      await workbench.setTheme(theme);
      await page.waitForTimeout(1000);
      await workbench.screenshot(`${file.split('/')[0]}-${theme}`);
    }
  }
  await page.screenshot({ path: join(ROOT, 'docs/images/annotating.png'), animations: 'disabled' });
}

/** The top of the example beside a hover further down. */
async function columns(workbench: Workbench) {
  const { page } = workbench;
  await workbench.palette('View: Close All Editors');
  await workbench.openFile('entities/news.conll');
  await workbench.status.filter({ hasText: 'sentences' }).waitFor();
  await workbench.palette('View: Toggle Primary Side Bar Visibility');
  await workbench.palette('View: Split Editor Right');
  await page.locator('.editor-group-container').nth(1).waitFor();
  await workbench.palette('Increase Editor Width');
  await workbench.palette('Increase Editor Width');
  await workbench.palette('Increase Editor Width');
  await page.mouse.move(...NOWHERE);
  await workbench.goTo(50);
  await (await workbench.hover(39)).getByRole('table').waitFor();
  await page.screenshot({ path: join(ROOT, 'docs/images/columns.png'), animations: 'disabled' });
}

/** The example has no mistakes, so some are put in. */
async function mistakes(workbench: Workbench) {
  const { page } = workbench;
  const slips = [
    ['Oslo\tB-LOC', 'Oslo\tB-PER'],
    ['Solvane\tB-ORG', 'Solvane\tB-LOC'],
    ['Bank\tI-ORG', 'Bank\tO'],
  ];
  const text = slips.reduce(
    (all, [right, wrong]) => all.replace(right, wrong),
    workbench.onDisk('entities/archive.conll'),
  );
  await workbench.palette('View: Close All Editors');
  await page.setViewportSize({ width: 1100, height: 640 });
  await workbench.openFile('entities/archive.conll', text);
  await workbench.status.filter({ hasText: 'sentences' }).waitFor();
  await workbench.palette('Marginalia: Find Likely Mistakes');
  await page.mouse.move(...NOWHERE);
  await workbench.mistakes.first().waitFor();
  await page.waitForTimeout(2000);
  await page.screenshot({ path: join(ROOT, 'docs/images/mistakes.png'), animations: 'disabled' });
}

async function dashboard(workbench: Workbench) {
  const { page } = workbench;
  await workbench.palette('View: Close All Editors');
  await workbench.openFile('entities/news.conll');
  await page.setViewportSize({ width: 1100, height: 860 });
  await workbench.palette('Marginalia: Show Dashboard');
  await page.mouse.move(...NOWHERE);
  await workbench.webview.getByRole('region', { name: 'Confusion' }).waitFor();
  await workbench.notifications.waitFor({ state: 'hidden' });
  await page.screenshot({ path: join(ROOT, 'docs/images/dashboard.png'), animations: 'disabled' });
}

async function main() {
  const workbench = await Workbench.open(EXAMPLES, 'entities/marginalia.json');
  try {
    await workbench.page.setViewportSize({ width: 1280, height: 700 });
    workbench.setSetting('breadcrumbs.enabled', false);
    workbench.setSetting('editor.lightbulb.enabled', 'off');
    workbench.setSetting('editor.hover.above', false);
    await annotating(workbench);
    await columns(workbench);
    await dashboard(workbench);
    await mistakes(workbench);
  } finally {
    await workbench.close();
  }
}

void main();
