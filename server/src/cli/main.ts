#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { FORMATS, INPUT_FORMATS } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { TOKENIZERS } from '../corpus/running/tokenizer';
import { SCHEMES } from '../corpus/schemes';
import { OFFSET_UNITS } from '../exchange/offsets';
import { withAddressSpace } from '../host/address-space';
import { OPTION_ADVICE } from './advice';
import { say } from './terminal';

function wholeNumber(least: number, most: number = 999_999_999): (text: string) => number {
  return (text) => {
    if (!/^\d{1,9}$/.test(text) || Number(text) < least || Number(text) > most)
      throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
    return Number(text);
  };
}

const threadCount = wholeNumber(1, 256);

function amount(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!(value >= 0 && value <= 1e9)) throw new InvalidArgumentError('It must be a number from 0, such as 0.1.');
  return value;
}

function minConfidenceOption(): Option {
  return new Option('--min-confidence <x>', 'leave out guesses with a lower score, from 0 to 1').argParser((text) => {
    if (text.trim() === '' || !(Number(text) >= 0 && Number(text) <= 1))
      throw new InvalidArgumentError('It must be a number from 0 to 1, such as 0.8.');
    return Number(text);
  });
}

function shares(text: string): number[] {
  const values = text.split(/[,/:]/).map(amount);
  if (values.length < 2 || values.length > 3 || values[0] === 0)
    throw new InvalidArgumentError('It must be two or three shares, such as 80,10,10.');
  return values;
}

function schemeOption(description: string): Option {
  return new Option('--scheme <name>', description).choices(SCHEMES).argParser((text) => {
    const name = { BIO: 'IOB2', IOB: 'IOB2', IOBES: 'BIOES', BILUO: 'BILOU' }[text.toUpperCase()] ?? text.toUpperCase();
    if (!SCHEMES.some((scheme) => scheme === name))
      throw new InvalidArgumentError(`It must be one of ${SCHEMES.join(', ')}.`);
    return name;
  });
}

// Each command's code is loaded when it runs, which keeps start-up short.
const program = new Command('marginalia')
  .description('Train, run and score linear-chain CRF taggers. A file named - is standard input.')
  .version(version)
  .configureOutput({ outputError: (message) => say(message.trimEnd()) })
  .showSuggestionAfterError(false);

function corpusCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .optionsGroup('Input:')
    .addOption(
      new Option('--from <format>', 'the input format (default: by extension, else conll)').choices([
        ...INPUT_FORMATS,
        'crfsuite',
      ]),
    )
    .option('--encoding <name>', 'the input encoding (default: utf-8)')
    .option('--text-field <name,...>', 'where a row or a record holds its text (default: text)', (text) =>
      text.split(','),
    )
    .option('--id-field <name>', 'where it holds its id (default: id)')
    .option('--token-column <n>', 'the column that holds the token, from 1', wholeNumber(1))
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
    .option('--assume-reviewed', 'count records that may be untouched as reviewed')
    .addOption(
      new Option('--offsets <unit>', "what character offsets count (default: the format's own unit)").choices(
        OFFSET_UNITS,
      ),
    )
    .optionsGroup('Options:');
}

function trainingCommand(name: string, description: string): Command {
  return corpusCommand(name, description)
    .option('--template <file>', 'a CRF++ or Wapiti feature template (default: built-in features)')
    .option('--vectors <file>', 'word vectors (word2vec or GloVe text) to use as features')
    .option('--clusters <file>', 'Brown clusters to use as features')
    .addOption(
      new Option('--algorithm <name>', 'the optimiser (default: adagrad, or lbfgs with --c1)').choices([
        'adagrad',
        'lbfgs',
      ]),
    )
    .option(
      '--max-iterations <n>',
      'passes over the data (default: by corpus size, or until L-BFGS converges)',
      wholeNumber(1),
    )
    .option('--min-count <n>', 'leave out features that occur fewer times', wholeNumber(1))
    .option('--no-start-stop', 'give the ends of a sentence no weights, as other toolkits do')
    .option('--threads <n>', 'threads for L-BFGS (default: every core)', threadCount)
    .option('--seed <n>', 'the seed for shuffling (default: 1)', wholeNumber(0))
    .option('--json', 'print the result as JSON');
}

function withPenalties(command: Command): Command {
  return command
    .option('--c1 <x>', 'the L1 penalty (default: 0)', amount)
    .option('--c2 <x>', 'the L2 penalty (default: 0.1)', amount);
}

withPenalties(trainingCommand('train', 'learn a model from fully or partly labelled files'))
  .argument('<files...>')
  .requiredOption('-o, --output <model>', 'the model file to write')
  .option('--init <model>', 'start from this model')
  .option('--dev <file>', 'stop early by F1 on this file, and keep the best weights')
  .option('--patience <n>', 'iterations to wait for a better F1 (default: 3, or 10 for L-BFGS)', wholeNumber(1))
  .action(async (files, options) => (await import('./train')).runTrain(files, options));

trainingCommand('tune', 'cross-validate, for each pair of penalties')
  .argument('<files...>')
  .option('--c1 <x,...>', 'the L1 penalties to try', (text) => text.split(',').map(amount), [0])
  .option('--c2 <x,...>', 'the L2 penalties to try', (text) => text.split(',').map(amount), [0.01, 0.1, 1])
  .option('--folds <n>', 'the number of folds', wholeNumber(2), 5)
  .action(async (files, options) => (await import('./experiments')).runTune(files, options));

withPenalties(trainingCommand('compare', 'score the CRF beside an MEMM, an HMM and a maximum-entropy classifier'))
  .argument('<train>')
  .argument('<test>')
  .action(async (training, test, options) => (await import('./experiments')).runCompare(training, test, options));

program
  .command('inspect')
  .description("show a model's labels, transitions, top features and size")
  .argument('<model>')
  .option('--json', 'print it as JSON')
  .action(async (model, options) => (await import('./inspect')).runInspect(model, options));

corpusCommand('tag', 'label a file with a model')
  .argument('<file>')
  .requiredOption('-m, --model <model>', 'the model to use')
  .addOption(new Option('--to <format>', 'the output format (default: as the input)').choices(FORMATS))
  .option('--marginals', "add each guess's probability")
  .option('--nbest <n>', 'print the n best readings of each sentence, with their probabilities', wholeNumber(1, 1000))
  .option('--threads <n>', 'threads for columns and CoNLL-U (default: 1)', threadCount)
  .option('--keep-labels', 'keep the labels in the input and decode around them')
  .addOption(new Option('--ignore-labels', 'guess even where the input has labels').conflicts('keepLabels'))
  .addOption(minConfidenceOption().conflicts(['marginals', 'nbest', 'threads']))
  .option('--mark-guesses', 'mark guesses in plain columns too, so that they are never mistaken for labels')
  .action(async (files, options) => (await import('./tag')).runTag(files, options));

corpusCommand('eval', 'score a model, or a file whose last two columns are gold and guess')
  .argument('<file>')
  .option('-m, --model <model>', 'the model to score')
  .option('--strict', 'without a model, ignore spans whose tags break the scheme')
  .addOption(schemeOption('the scheme that --strict holds the tags to'))
  .option('--json', 'print the scores as JSON')
  .action(async (files, options) => (await import('./eval')).runEval(files, options));

corpusCommand('audit', 'list the labels that are probably wrong, the likeliest first')
  .argument('<files...>')
  .option('--json', 'print the list as JSON')
  .action(async (files, options) => (await import('./audit')).runAudit(files, options));

corpusCommand('convert', 'write corpora in another format')
  .argument('<files...>')
  .addOption(new Option('--to <format>', 'the output format').choices(FORMATS).makeOptionMandatory())
  .option('-o, --output <file>', 'where to write; for brat, a new folder (default: standard output)')
  .addOption(schemeOption('the scheme for span tags'))
  .addOption(new Option('--to-offsets <unit>', 'what the offsets of a doccano export count').choices(OFFSET_UNITS))
  .option('--include-unreviewed', 'write unreviewed sentences too')
  .addOption(new Option('--as-guesses', "read every label as another model's guess").conflicts('assumeReviewed'))
  .addOption(minConfidenceOption())
  .option('--split <shares>', 'write train, dev and test files by document, such as 80,10,10', shares)
  .option('--seed <n>', 'the seed for --split (default: 1)', wholeNumber(0))
  .option('--list-all', 'list everything that was left out, not just examples')
  .action(async (files, options) => (await import('./convert')).runConvert(files, options));

corpusCommand('prelabel', "add another model's guesses to a working file, matched by document id; labels stay")
  .argument('<work.tags>')
  .argument('<predictions>')
  .addOption(minConfidenceOption())
  .option('--source <name>', "whose guesses these are (default: the predictions' file name)")
  .action(async (work, predictions, options) => (await import('./prelabel')).runPrelabel(work, predictions, options));

program
  .command('lsp')
  .description('run the language server')
  .option('--stdio', 'talk over standard input and output (the default)')
  .option('--clientProcessId <id>', 'exit when this process does')
  // A bundle of its own, so that the other commands start without loading it.
  .action(() => void createRequire(__filename)('./server.js'));

// A reader such as `head` may close the pipe early, which is no failure. Windows may report that as EOF.
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE' || code === 'EOF') process.exit(0);
  say(`<stdout>: ${message}`);
  process.exit(1);
});
// Messages that nobody reads are no reason to stop the work.
process.stderr.on('error', () => {});

withAddressSpace(() => program.parseAsync()).catch((error: unknown) => {
  const shown = error instanceof InputError ? error.withAdvice(OPTION_ADVICE) : error;
  say(shown instanceof Error ? shown.message : String(shown));
  process.exitCode = 1;
});
