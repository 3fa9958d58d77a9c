// Drives the packaged extension in code-server as a user would. Lines and columns count from 1, as on screen.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { launchBrowser } from '../../scripts/editor/browser';
import { startCodeServer } from '../../scripts/editor/code-server';
import { ROOT, VSIX } from '../../scripts/editor/programs';

export const EXAMPLES = join(ROOT, 'examples');
export const EXAMPLE = join(ROOT, 'examples/entities');
export const OUTPUT = join(ROOT, 'test/output');

export const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Default High Contrast', className: 'hc-black' },
  'high-contrast-light': { name: 'Default High Contrast Light', className: 'hc-light' },
};

/** The keys that macOS spells otherwise, beyond Cmd for Ctrl. */
const MAC_KEYS: Record<string, string> = {
  'Alt+a': 'Control+Alt+a',
  'Alt+l': 'Control+l',
  'Alt+m': 'Control+Alt+m',
  'Alt+q': 'Control+Alt+q',
  'Alt+Backspace': 'Control+Backspace',
  'ControlOrMeta+End': 'Meta+ArrowDown',
  'ControlOrMeta+Home': 'Meta+ArrowUp',
};

export interface Row {
  line: number;
  /** The line's text, with one space between its cells. */
  text: string;
  /** What is drawn in the line but is not in the file. */
  captions: string[];
  /** The text with the suggestions that are drawn over running text. */
  drawn: string;
  quiet: string;
  squiggle: boolean;
  isCurrent: boolean;
}

export class Workbench {
  private readonly settings: Record<string, unknown> = {};

  private constructor(
    readonly page: Page,
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {}

  /** Opens `file` in a scratch copy of the folder `source`, in a new editor with only the .vsix installed. */
  static async open(source: string, file: string, isRestricted = false): Promise<Workbench> {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'marginalia-')));
    const folder = join(scratch, basename(source));
    const profile = join(scratch, 'profile');
    cpSync(source, folder, { recursive: true });
    const browser = await launchBrowser();
    const server = await startCodeServer({ profile, vsix: VSIX, auth: 'none', isRestricted });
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

  get mode(): Locator {
    return this.page.locator('.statusbar-item[id="marginalia.marginalia.mode"]');
  }

  get notifications(): Locator {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  get mistakes(): Locator {
    return this.page.locator('.part.panel .monaco-list-row');
  }

  /** The page of the webview that is in view. */
  get webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  }

  /** The rows of the side bar's view with this name. */
  listed(view: string): Locator {
    const header = this.page.locator('.pane-header', { hasText: view });
    return this.page.locator('.sidebar .pane', { has: header }).locator('.monaco-list-row');
  }

  async press(...keys: string[]): Promise<void> {
    // A picker that has closed still takes the arrows, Home and End until a timer has run.
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    for (const key of keys) await this.page.keyboard.press((process.platform === 'darwin' && MAC_KEYS[key]) || key);
  }

  /** Sends the keys without waiting for the editor to take each one. */
  async burst(...keys: string[]): Promise<void> {
    const { keyboard } = this.page;
    const sent = keys.flatMap((key) => {
      const parts = key.split('+');
      return [...parts.map((part) => keyboard.down(part)), ...parts.toReversed().map((part) => keyboard.up(part))];
    });
    await Promise.all(sent);
  }

  /** Answers the picker or input box that shows this prompt. */
  async answer(prompt: string, typed = ''): Promise<void> {
    await this.picker.getByPlaceholder(prompt).or(this.picker.getByText(prompt)).first().waitFor();
    if (typed) await this.picker.locator('input[type="text"]').fill(typed);
    await this.press('Enter');
  }

  /** Waits until annotation mode is on and has marked a sentence. */
  async annotating(): Promise<void> {
    await this.mode.getByText('Annotating').waitFor();
    for (const deadline = Date.now() + 15_000; (await this.currentLine()) === undefined;) {
      if (Date.now() > deadline) throw new Error('No sentence is marked.');
      await this.page.waitForTimeout(20);
    }
  }

  /** The first line of the sentence that annotation mode has marked. */
  async currentLine(): Promise<number | undefined> {
    return (await this.rows()).find((row) => row.isCurrent)?.line;
  }

  /** A line of running text as it looks: `‹PER Bob› drank`, or `南京市¦长江`. */
  async drawn(line: number): Promise<string | undefined> {
    return (await this.rows()).find((row) => row.line === line)?.drawn;
  }

  /** The characters of a line that are drawn quietly. They are painted together with its suggestions. */
  async quietMarkup(line: number): Promise<string | undefined> {
    return (await this.rows()).find((row) => row.line === line)?.quiet;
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
    if (text !== undefined) this.write(name, text);
    await this.quickOpen(path);
    await this.picker.locator('.label-name').getByText(basename(name), { exact: true }).first().click();
    await this.showing(name);
  }

  showing(name: string): Promise<void> {
    return this.editor.and(this.page.locator(`[data-uri$="/${encodeURIComponent(basename(name))}"]`)).waitFor();
  }

  write(name: string, text: string | Uint8Array): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  onDisk(name: string): string {
    return readFileSync(join(this.folder, name), 'utf8');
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
    return this.onDisk(name);
  }

  /** The lines on screen, from the top. */
  rows(): Promise<Row[]> {
    return this.editor.evaluate((editor) => {
      const numbers = [...editor.querySelectorAll<HTMLElement>('.margin-view-overlays .line-numbers')];
      const lineAt = new Map(numbers.map((number) => [number.parentElement!.style.top, Number(number.textContent)]));
      const squiggles = [...editor.querySelectorAll('.view-overlays [class*="squiggly-"]')];
      const bands = [...editor.querySelectorAll('.view-overlays .cdr')].filter((band) =>
        getComputedStyle(band).backgroundColor.endsWith('/ 0.09)'),
      );
      return [...editor.querySelectorAll<HTMLElement>('.view-lines > .view-line')]
        .map((row) => ({
          line: lineAt.get(row.style.top)!,
          text: row.textContent!.replace(/\s+/g, ' ').trim(),
          captions: [...row.querySelectorAll('span')]
            .map((span) => getComputedStyle(span, '::after').content)
            .filter((content) => content.startsWith('"'))
            .map((content) => content.slice(1, -1).replace(/\\(.)/g, '$1')),
          drawn: [...row.querySelectorAll('span > span')]
            .map((span) => {
              const { content } = getComputedStyle(span, '::before');
              const before = content === '""' ? '¦' : /^"\w/.test(content) ? `‹${content.slice(1, -1)} ›` : '';
              return (
                before + (getComputedStyle(span).boxShadow === 'none' ? span.textContent : `‹${span.textContent}›`)
              );
            })
            .join('')
            .replace(/›‹(?![A-Z]+ ›)/g, '')
            .replace(/\s/g, ' ')
            .trim(),
          quiet: [...row.querySelectorAll('span > span')]
            .filter((span) => getComputedStyle(span).opacity !== '1')
            .map((span) => span.textContent)
            .join(''),
          isCurrent: bands.some((band) => band.parentElement!.style.top === row.style.top),
          squiggle: squiggles.some((squiggle) => squiggle.parentElement!.style.top === row.style.top),
        }))
        .filter(({ line }) => line > 0)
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
