// Takes the README's screenshot: the top of the example beside a hover further down.
import { join } from 'node:path';
import { ROOT } from '../../scripts/editor/programs';
import { EXAMPLE, Workbench } from './workbench';

async function main() {
  const workbench = await Workbench.open(EXAMPLE, 'news.conll');
  const { page } = workbench;
  try {
    await workbench.status.filter({ hasText: 'sentences' }).waitFor();
    await page.setViewportSize({ width: 1280, height: 700 });
    workbench.setSetting('breadcrumbs.enabled', false);
    workbench.setSetting('editor.lightbulb.enabled', 'off');
    workbench.setSetting('editor.hover.above', false);
    await workbench.setTheme('dark');
    await workbench.palette('View: Toggle Primary Side Bar Visibility');
    await workbench.palette('View: Split Editor Right');
    await page.locator('.editor-group-container').nth(1).waitFor();
    await workbench.palette('Increase Editor Width');
    await workbench.palette('Increase Editor Width');
    await workbench.palette('Increase Editor Width');
    // Over the empty part of the activity bar, the mouse raises no tooltip.
    await page.mouse.move(24, 450);
    await workbench.goTo(50);
    await (await workbench.hover(39)).getByRole('table').waitFor();
    await page.screenshot({ path: join(ROOT, 'docs/images/columns.png'), animations: 'disabled' });
  } finally {
    await workbench.close();
  }
}

void main();
