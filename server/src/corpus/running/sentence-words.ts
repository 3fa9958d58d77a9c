// The words that tell a sentence's edges from its middle. All are in lower case, with no final dot.

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Titles. With a capital and a dot, they lead into a name. */
export const BEFORE_A_NAME = setOf(`
  mr mrs ms mx messrs dr drs prof st sts mt ft gen sen rep gov rev hon pres capt cpt lt col sgt maj cmdr adm brig pvt
  supt insp det fr hr frl mme mlle mm mgr sra srta dra dña sig dott ing avv dhr mevr ir ste проф акад св
`);

/** Abbreviations that always lead into more. */
export const BEFORE_MORE = setOf(`
  e.g i.e eg ie cf vs v viz approx incl excl esp resp attn a.k.a w.r.t z.b d.h bzw vgl ggf evtl inkl sog p.ex bijv
  np tzw např т.е т.к напр ул им см ср тов डॉ प्रो
`);

/** Abbreviations that lead into a number. Many are also words that can end a sentence. */
export const BEFORE_A_NUMBER = setOf(`
  no nos nr núm fig figs tab tbl eq eqs eqn sec sect ch chap art para p pp pg pt vol vols ref refs ex ext tel ph op ver
  ca est min max apt rm rs abs abb bd kap pág jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur
  thurs fri sat sun рис стр табл
`);

/** Abbreviations that may close a sentence, or stand in its middle. */
export const ANYWHERE = setOf(`
  al etc inc corp ltd co cos bros jr sr esq dept univ assn assoc inst natl intl govt ave blvd rd hwy ed eds ibid cit
  trans suppl proc conf int res sci med biol chem phys natl acad soc sp spp var subsp misc lb lbs oz hrs mins yr yrs mo
  sq calif fla jan feb apr aug sept oct nov dec usw гг др руб тыс млн млрд
`);

/** Common words that have a capital only where they open a sentence or a line of verse. */
export const OPENERS = setOf(`
  the a an this that these those there here it its he she we they you his her our their my your what which who when
  where why how if but and or nor so yet then thus however also although though because while since after before as at
  in on for from to with by of not no all some many most both each one do does did is are was were can please thanks
  thank let now der das ein eine er sie es wir ich und aber les il elle nous je mais los las
`);

/** Words that hardly ever close a sentence. */
export const LEADERS = setOf(`
  the a an of and or but to in on at for from with by as that than into is are was were has have had be been will would
  their his its our your my which who whose if der die das den dem und von mit le la les de du des et el los las del y
  que di il и в на
`);

/** What comes before an ordinal that is written with a dot, as in "am 3. Oktober". */
export const BEFORE_AN_ORDINAL = setOf(
  'am im vom zum zur beim der die das dem den des seit bis ab seinem seiner ihrem',
);
