#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { LINE_FORMATS } from '../corpus/formats';
import { runAudit } from './audit';
import { runEval } from './eval';
import { runTag } from './tag';
import { say } from './terminal';
import { runTrain } from './train';
import { TOKENIZERS } from '../corpus/tokenizer';

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d{1,9}$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`It must be a whole number from ${least}.`);
    return Number(text);
  };
}

function amount(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!(value >= 0 && value <= 1e9)) throw new InvalidArgumentError('It must be a number from 0, such as 0.1.');
  return value;
}

const program = new Command('marginalia')
  .description('Train, run and score linear-chain CRF taggers. A file named - is standard input.')
  .version(version)
  .showSuggestionAfterError(false);

function corpusCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .optionsGroup('Input:')
    .addOption(
      new Option('--from <format>', 'the input format (default: by extension, else conll)').choices(LINE_FORMATS),
    )
    .option('--encoding <name>', 'the input encoding (default: utf-8)')
    .option('--label-column <n>', 'the column that holds the label, from 1', wholeNumber(1))
    .option('--feature-columns <n,...>', 'CoNLL-U columns to use besides FORM', (text) =>
      text.split(',').map(wholeNumber(1)),
    )
    .addOption(
      new Option('--task <task>', 'what the labels mark (default: told from the data)').choices([
        'spans',
        'tags',
        'segment',
      ]),
    )
    .addOption(new Option('--tokenizer <name>', 'how running text is split (default: auto)').choices(TOKENIZERS))
    .optionsGroup('Options:');
}

corpusCommand('train', 'learn a model from fully or partly labelled files')
  .argument('<files...>')
  .requiredOption('-o, --output <model>', 'the model file to write')
  .option('--template <file>', 'a CRF++ feature template (default: built-in features)')
  .option('--vectors <file>', 'word vectors (word2vec or GloVe text) to use as features')
  .option('--clusters <file>', 'Brown clusters to use as features')
  .addOption(new Option('--algorithm <name>', 'the optimiser').choices(['adagrad']).default('adagrad'))
  .option('--c2 <x>', 'the L2 penalty (default: 0.1)', amount)
  .option('--max-iterations <n>', 'passes over the data (default: by corpus size)', wholeNumber(1))
  .option('--seed <n>', 'the seed for shuffling (default: 1)', wholeNumber(0))
  .option('--init <model>', 'start from this model')
  .option('--json', 'print a summary as JSON')
  .action(runTrain);

corpusCommand('tag', 'label a file with a model')
  .argument('<file>')
  .requiredOption('-m, --model <model>', 'the model to use')
  .option('--marginals', "add each guess's probability")
  .option('--keep-labels', 'keep the labels in the input and decode around them')
  .option('--mark-guesses', 'mark guesses, so that they are never mistaken for labels')
  .action(runTag);

corpusCommand('eval', 'score a model, or a file whose last two columns are gold and guess')
  .argument('<file>')
  .option('-m, --model <model>', 'the model to score')
  .option('--json', 'print the scores as JSON')
  .action(runEval);

corpusCommand('audit', 'list the labels that are probably wrong, the likeliest first')
  .argument('<files...>')
  .option('--json', 'print the list as JSON')
  .action(runAudit);

program
  .command('lsp')
  .description('run the language server')
  .option('--stdio', 'talk over standard input and output (the default)')
  .option('--clientProcessId <id>', 'exit when this process does')
  // A bundle of its own, so that the other commands start without loading it.
  .action(() => void createRequire(__filename)('./server.js'));

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') say(`<stdout>: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

program.parseAsync().catch((error: unknown) => {
  say(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
});
