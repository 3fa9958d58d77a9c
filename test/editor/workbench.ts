// Drives the packaged extension in code-server as a user would. Lines and columns count from 1, as on screen.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { launchBrowser } from '../../scripts/editor/browser';
import { startCodeServer } from '../../scripts/editor/code-server';
import { ROOT, VSIX } from '../../scripts/editor/programs';

export const EXAMPLE = join(ROOT, 'examples/entities');
export const OUTPUT = join(ROOT, 'test/output');

export const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Default High Contrast', className: 'hc-black' },
  'high-contrast-light': { name: 'Default High Contrast Light', className: 'hc-light' },
};

export interface Row {
  line: number;
  /** The line's text, with one space between its cells. */
  text: string;
  /** What is drawn in the line but is not in the file. */
  captions: string[];
  squiggle: boolean;
}

export class Workbench {
  private readonly settings: Record<string, unknown> = {};

  private constructor(
    readonly page: Page,
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {}

  /** Opens `file` in a scratch copy of `source`, in a new editor with only the .vsix installed. */
  static async open(source: string, file: string): Promise<Workbench> {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'marginalia-')));
    const folder = join(scratch, basename(source));
    const profile = join(scratch, 'profile');
    cpSync(source, folder, { recursive: true });
    const browser = await launchBrowser();
    const server = await startCodeServer({ profile, vsix: VSIX, auth: 'none' });
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    const workbench = new Workbench(page, folder, async () => {
      await browser.close();
      await server.stop();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    });
    mkdirSync(join(folder, '.vscode'), { recursive: true });
    workbench.setSetting('files.exclude', { '.vscode': true });
    try {
      await page.goto(server.url(folder, { openFile: join(folder, file) }));
      await workbench.editor.locator('.view-line').first().waitFor({ timeout: 90_000 });
    } catch (error) {
      await workbench.close();
      throw error;
    }
    page.setDefaultTimeout(15_000);
    return workbench;
  }

  get editor(): Locator {
    return this.page.locator('.editor-group-container.active .editor-instance > .monaco-editor');
  }

  get picker(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id="marginalia.marginalia.status"]');
  }

  get notifications(): Locator {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text: string): Promise<void> {
    return this.page.keyboard.type(text);
  }

  /** Runs the command with exactly this title from the palette. */
  async palette(title: string): Promise<void> {
    await this.quickOpen(`>${title}`);
    await this.picker.locator('.label-name').getByText(title, { exact: true }).first().click();
  }

  /** Opens a file of the workspace, after writing it if its text is given. */
  async openFile(name: string, text?: string): Promise<void> {
    const path = join(this.folder, name);
    if (text !== undefined) writeFileSync(path, text);
    await this.quickOpen(path);
    await this.picker.locator('.label-name').getByText(basename(name), { exact: true }).first().click();
    await this.editor.and(this.page.locator(`[data-uri$="/${encodeURIComponent(basename(name))}"]`)).waitFor();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`);
    await this.picker.locator('.monaco-list-row', { hasText: `line ${line}` }).waitFor();
    await this.press('Enter');
    await this.picker.waitFor({ state: 'hidden' });
  }

  /** Shows the hover for the start of a line. */
  async hover(line: number): Promise<Locator> {
    await this.goTo(line, 2);
    await this.press('ControlOrMeta+k', 'ControlOrMeta+i');
    return this.editor.locator('.monaco-hover:visible');
  }

  /** Saves the active file, which is called `name`, and returns what is then on disk. */
  async save(name: string): Promise<string> {
    await this.press('ControlOrMeta+s');
    await this.page.locator('.tab.active:not(.dirty)').waitFor();
    return readFileSync(join(this.folder, name), 'utf8');
  }

  /** The lines on screen, from the top. */
  rows(): Promise<Row[]> {
    return this.editor.evaluate((editor) => {
      const numbers = [...editor.querySelectorAll<HTMLElement>('.margin-view-overlays .line-numbers')];
      const lineAt = new Map(numbers.map((number) => [number.parentElement!.style.top, Number(number.textContent)]));
      const squiggles = [...editor.querySelectorAll('.view-overlays [class*="squiggly-"]')];
      return [...editor.querySelectorAll<HTMLElement>('.view-lines > .view-line')]
        .map((row) => ({
          line: lineAt.get(row.style.top)!,
          text: row.textContent!.replace(/\s+/g, ' ').trim(),
          captions: [...row.querySelectorAll('span')]
            .map((span) => getComputedStyle(span, '::after').content)
            .filter((content) => content.startsWith('"'))
            .map((content) => content.slice(1, -1).replace(/\\(.)/g, '$1')),
          squiggle: squiggles.some((squiggle) => squiggle.parentElement!.style.top === row.style.top),
        }))
        .sort((a, b) => a.line - b.line);
    });
  }

  /** Lines as they look, with captions in angle brackets: `Lagos _ ‹B-LOC›`. */
  async read(first: number, last = first): Promise<string[]> {
    return (await this.rows())
      .filter(({ line }) => first <= line && line <= last)
      .map(({ text, captions }) => [text, ...captions.map((caption) => `‹${caption}›`)].join(' '));
  }

  /** How the first such token on screen is drawn: its font style and weight, and its WCAG contrast with the page. */
  look(token: string): Promise<{ font: string; contrast: number }> {
    const span = this.editor.locator('.view-line').getByText(token, { exact: true }).first();
    return span.evaluate((element) => {
      const { color, fontStyle, fontWeight } = getComputedStyle(element);
      const canvas = document.createElement('canvas').getContext('2d')!;
      const [text, page] = [color, getComputedStyle(element.closest('.monaco-editor')!).backgroundColor].map((fill) => {
        canvas.fillStyle = fill;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(
          (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
      });
      return { font: `${fontStyle} ${fontWeight}`, contrast: Math.max(text / page, page / text) };
    });
  }

  /** Sets it for the workspace, since code-server does not watch the user's settings. `undefined` removes it. */
  setSetting(name: string, value: unknown): void {
    this.settings[name] = value;
    writeFileSync(join(this.folder, '.vscode/settings.json'), JSON.stringify(this.settings));
  }

  async setTheme(theme: keyof typeof THEMES): Promise<void> {
    this.setSetting('workbench.colorTheme', THEMES[theme].name);
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(OUTPUT, `${name}.png`) });
  }

  private async quickOpen(text: string): Promise<void> {
    await this.press('F1');
    await this.picker.locator('input[type="text"]').fill(text);
  }
}
