/** English words that carry grammar, not a subject. */
export const stopWords: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by
  can cannot could did do does doing done during each either for from had has have having he her here hers him his
  how i if in into is it its itself just many may me might more most much must my no nor not of on once one only
  onto or other our ours own per same shall she should so some such than that the their theirs them then there these
  they this those through to too until upon us very via was we were what when where whether which while who
  whom whose why will with within would you your yours
  aren't can't couldn't didn't doesn't don't hasn't haven't i'd i'll i'm i've isn't shouldn't wasn't we're we've
  weren't won't wouldn't you're`.split(/\s+/),
);
