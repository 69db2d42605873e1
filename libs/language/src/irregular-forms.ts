/**
 * Forms that no stemmer can trace to their word: "How long do we keep logs?" is answered by "Logs are kept…".
 * Those that are also another word, such as "left", "saw" and "ground", are left out.
 */
export const irregularForms: ReadonlyMap<string, string> = new Map(
  `become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
  child children, choose chose chosen, come came, draw drew drawn, drive drove driven, fall fell fallen, feed fed,
  find found, freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown, hide hid hidden,
  hold held, index indices, keep kept, know knew known, lose lost, make made, man men, meet met, mouse mice, pay paid,
  rebuild rebuilt, rise risen, run ran, see seen, sell sold, send sent, show shown, speak spoken, spend spent,
  stand stood, steal stole stolen, take took taken, teach taught, tell told, throw threw thrown, win won, woman women,
  write wrote written`
    .split(',')
    .flatMap((group) => {
      const [word = '', ...forms] = group.trim().split(' ');
      return forms.map((form) => [form, word] as const);
    }),
);
