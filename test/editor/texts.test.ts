// Starting on texts as they arrive, from the packaged extension.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratch } from '../support/files';
import { Workbench } from './workbench';

let workbench: Workbench;
const source = scratch({
  'tickets.csv':
    'Ticket ID,subject,body\r\n007,Late,"Ada went to Oslo. She was late.\nBob waited."\r\n008,None,\r\n009,Lost,Eva lost a bag in Lima.\r\n',
  'notes/trip.md':
    '---\ntitle: Trip\n---\n# A trip\n\nAda went to [Oslo](https://example.org) with **Bob**. Run `make` first.\n\n```\nBob = 1\n```\n',
  'notes/more/home.md': 'Eva stayed.\n',
  'notes/photo.png': 'x',
});

beforeAll(async () => void (workbench = await Workbench.open(source.folder, 'tickets.csv')));
afterAll(async () => {
  await workbench?.close();
  source.remove();
});

test('starts on a table with ids', async () => {
  await workbench.palette('Marginalia: Start Annotating');
  await workbench.answer('What do you want to mark?');
  await workbench.answer('Which labels?');
  await workbench.picker.getByText('Eva lost a bag').waitFor();
  await workbench.screenshot('texts-text-field');
  await workbench.answer('Which field holds the text?');
  await workbench.answer('Which field holds the id?');
  await workbench.annotating();
  expect(workbench.onDisk('tickets.tags').match(/^%% document.*/gm)).toEqual(['%% document: 007', '%% document: 009']);
  await workbench.page.locator('.monaco-breadcrumbs').getByText('007').waitFor();
  await workbench.palette('Explorer: Focus on Outline View');
  await workbench.page.locator('.outline-element', { hasText: '009' }).waitFor();
  await workbench.screenshot('texts-table');
  // VS Code shows no toast for a message that follows several others quickly.
  await workbench.palette('Notifications: Show Notifications');
  await workbench.page.locator('.notifications-center').getByText('they have no text: 1').waitFor();
  await workbench.press('Escape');
});

test('starts on a folder of Markdown, and labels only its prose', async () => {
  await workbench.page.locator('.explorer-item', { hasText: 'notes' }).click({ button: 'right' });
  await workbench.page.getByRole('menuitem', { name: 'Start Annotating' }).hover();
  await workbench.press('Enter');
  await workbench.answer('What do you want to mark?');
  await workbench.answer('Which labels?');
  await workbench.showing('home.tags');
  expect(workbench.onDisk('notes/more/home.tags')).toBe('%% document: more/home.md\nEva stayed.\n\n');
  await workbench.openFile('notes/trip.tags');
  await workbench.page.locator('.monaco-breadcrumbs').getByText('trip.md').waitFor();
  await workbench.screenshot('texts-markdown');
  expect(workbench.onDisk('notes/trip.tags')).toContain('Run \\{`make`\\} first.');
});
