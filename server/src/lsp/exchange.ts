// What import and export share: the conversion's notes and errors, put in the editor's terms.
import { URI } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import { SETTING_ADVICE } from '../corpus/project-files';
import { Notes } from '../exchange/codec';
import { convert, type Conversion } from '../host/conversion';
import type { ConversionResult } from '../protocol/exchange';

const MOST_EXAMPLES = 10_000;

export function createNotes(): Notes {
  return new Notes(MOST_EXAMPLES, SETTING_ADVICE);
}

export async function runConversion(conversion: Conversion): Promise<ConversionResult> {
  const { files, summary } = await convert(conversion);
  return { files: files.map((path) => URI.file(path).toString()), summary, notes: conversion.reading.notes.lines };
}

export function rethrowForEditor(error: unknown): never {
  throw error instanceof InputError ? error.withAdvice(SETTING_ADVICE) : error;
}
