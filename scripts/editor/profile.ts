// A profile is a folder with an editor's settings and extensions, apart from the user's own.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.editorLargeFileConfirmation': 1024,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** Creates the profile if it is new, and returns the arguments that make an editor use it. */
export function prepareProfile(profile: string): string[] {
  if (!existsSync(settingsFile(profile))) {
    mkdirSync(dirname(settingsFile(profile)), { recursive: true });
    writeFileSync(settingsFile(profile), JSON.stringify(QUIET_SETTINGS, null, 2));
  }
  return [`--user-data-dir=${join(profile, 'user')}`, `--extensions-dir=${join(profile, 'extensions')}`];
}

/** A running editor picks the change up. `undefined` restores the default. */
export function changeSetting(profile: string, name: string, value: unknown): void {
  const text = readFileSync(settingsFile(profile), 'utf8');
  writeFileSync(settingsFile(profile), applyEdits(text, modify(text, [name], value, {})));
}

function settingsFile(profile: string): string {
  return join(profile, 'user/User/settings.json');
}
