import { Disposable, type Memento } from 'vscode';
import type { ConversionResult } from '../../../server/src/protocol';
import { register } from '../commands/register';
import type { Server } from '../connection/server';
import type { SideBar } from '../views/side-bar';
import { exportCorpus } from './export';
import { importCorpus } from './import';
import { Outcome } from './outcome';
import { addGuesses } from './prelabel';

export function registerExchangeCommands(server: Server, sideBar: SideBar, memory: Memento): Disposable {
  const outcome = new Outcome();
  const report = (result: ConversionResult | undefined): void => void (result && outcome.show(result));
  return Disposable.from(
    outcome,
    register('marginalia.import', (target) => importCorpus(server, target).then(report)),
    register('marginalia.importGuesses', (target) => importCorpus(server, target, { asGuesses: true }).then(report)),
    register('marginalia.prelabel', (target) => addGuesses(server, sideBar, target).then(report)),
    register('marginalia.export', (target) => exportCorpus(server, sideBar, memory, target).then(report)),
  );
}
