import { commands, type Disposable } from 'vscode';
import { showError } from '../views/text';

const WARM_UP = 'marginalia.warmUp';

const contexts = new Map<string, unknown>();

/** Registers a command whose failure is shown as plain text. */
export function register<Arguments extends unknown[]>(
  command: string,
  run: (...args: Arguments) => unknown,
): Disposable {
  return commands.registerCommand(command, async (...args: Arguments) => {
    try {
      if (args[0] !== WARM_UP) await run(...args);
    } catch (error) {
      showError(error);
    }
  });
}

/** Sets a `when` context. That is a round trip to the window, so it is made only for a change. */
export async function setContext(name: string, value: string | boolean): Promise<void> {
  if (contexts.get(name) === value) return;
  contexts.set(name, value);
  await commands.executeCommand('setContext', name, value);
}

/**
 * For commands that are bound to keys. VS Code holds back a command's first run for an activation round trip, during
 * which later keys overtake it. An empty run now makes every real one immediate.
 */
export function registerKey<Arguments extends unknown[]>(
  command: string,
  run: (...args: Arguments) => unknown,
): Disposable {
  const registration = register(command, run);
  void commands.executeCommand(command, WARM_UP);
  return registration;
}
