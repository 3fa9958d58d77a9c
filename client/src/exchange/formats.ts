import type { QuickPickItem } from 'vscode';
import { FORMATS, FORMAT_INFO, type FormatName } from '../../../server/src/protocol';

/** `likely` comes first, so that Enter takes it. */
export function formatItems(
  likely: FormatName,
  formats: FormatName[] = FORMATS,
): (QuickPickItem & { format: FormatName })[] {
  return [...new Set([likely, ...formats])].map((format) => ({
    format,
    label: FORMAT_INFO[format].title,
    description: FORMAT_INFO[format].description,
  }));
}
