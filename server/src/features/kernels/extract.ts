// Applies rules to tokens. A token's row holds the address of its word's record in each column, and rows lie end to
// end, so a macro's cell is a fixed shift from the token's own row. ../extractor.ts writes the rules and steps.
import { MISSING, PIECE_BYTES, find, findAll, sizeOf } from './table';

// The byte offsets of a rule's fields: the hash of its first text, its steps, and for a rule that reads one cell, that
// cell's shift and where its record caches the attribute. Other rules have 0 for the last.
const BEFORE: usize = 0;
const FIRST_STEP: usize = 16;
const STEPS_END: usize = 20;
const CACHE_SHIFT: usize = 24;
const CACHE: usize = 28;
const RULE_BYTES: usize = 32;

// A step is a macro and the text after it: that text's hash, the cell's shift, and where its record has the view.
const AFTER: usize = 0;
const SHIFT: usize = 16;
const VIEW: usize = 20;
const STEP_BYTES: usize = 24;

// In a cache, 0 is "not looked up", number + 1 is an attribute, and -2 - size is "missing while the table has that size".
const NEVER_APPLIES: i32 = -1;

/**
 * Writes the attributes of `count` tokens, whose rows `places` lists, and for each token `first` plus the number
 * written so far. `keys` is scratch for a piece for each token and rule. Returns the number written.
 */
export function extract(
  table: usize,
  rules: usize,
  ruleCount: i32,
  places: usize,
  count: i32,
  add: bool,
  keys: usize,
  attributes: usize,
  tokenEnds: usize,
  first: i32,
): i32 {
  const rulesEnd = rules + <usize>ruleCount * RULE_BYTES;
  const tokenBytes = (<usize>count) << 2;
  let key = keys;
  for (let rule = rules; rule < rulesEnd; rule += RULE_BYTES) {
    if (load<usize>(rule, CACHE) != 0) continue;
    for (let token: usize = 0; token < tokenBytes; token += 4, key += PIECE_BYTES) {
      v128.store(key, inline.always(keyOf(rule, load<usize>(places + token))));
    }
  }
  findAll(table, keys, <i32>((key - keys) / PIECE_BYTES), add);

  const missing = add ? NEVER_APPLIES : -2 - sizeOf(table);
  let written = 0;
  for (let token: usize = 0; token < tokenBytes; token += 4) {
    const row = load<usize>(places + token);
    key = keys + token * (PIECE_BYTES / 4);
    for (let rule = rules; rule < rulesEnd; rule += RULE_BYTES) {
      let attribute: i32;
      if (load<usize>(rule, CACHE) == 0) {
        attribute = load<i32>(key);
        key += <usize>count * PIECE_BYTES;
      } else {
        attribute = inline.always(cachedAttribute(table, rule, row, add, missing));
      }
      // A missing attribute is negative, and the next one overwrites it.
      store<i32>(attributes + ((<usize>written) << 2), attribute);
      written += ~attribute >>> 31;
    }
    store<i32>(tokenEnds + token, first + written);
  }
  return written;
}

function cachedAttribute(table: usize, rule: usize, row: usize, add: bool, missing: i32): i32 {
  const cache = load<usize>(row + load<usize>(rule, CACHE_SHIFT)) + load<usize>(rule, CACHE);
  let cached = load<i32>(cache);
  // One branch that is rarely taken, in place of three that cannot be predicted.
  if ((<i32>(cached <= 0)) & (<i32>(cached != missing)) & (<i32>(cached != NEVER_APPLIES))) {
    const key = keyOf(rule, row);
    cached = NEVER_APPLIES;
    if (i32x4.extract_lane(key, 2) != 0) {
      const attribute = find(table, i32x4.extract_lane(key, 0), i32x4.extract_lane(key, 1), add);
      cached = attribute == MISSING ? missing : attribute + 1;
    }
    store<i32>(cache, cached);
  }
  return cached - 1;
}

function keyOf(rule: usize, row: usize): v128 {
  let key = v128.load(rule, BEFORE);
  for (let step = load<usize>(rule, FIRST_STEP), end = load<usize>(rule, STEPS_END); step < end; step += STEP_BYTES) {
    const record = load<usize>(row + load<usize>(step, SHIFT));
    key = inline.always(append(key, v128.load(record + load<usize>(step, VIEW))));
    key = inline.always(append(key, v128.load(step, AFTER)));
  }
  return key;
}

/**
 * hash(ab) = hash(a) * power(b) + hash(b), and power(ab) = power(a) * power(b). Powers are odd, so the result's are
 * zero only if a view did not apply.
 */
function append(first: v128, second: v128): v128 {
  const powers = i32x4.shuffle(second, second, 2, 3, 2, 3);
  return i32x4.add(i32x4.mul(first, powers), v128.and(second, i32x4(-1, -1, 0, 0)));
}
